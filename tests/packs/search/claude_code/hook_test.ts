import assert from "assert";
import { eventually } from "../../../support/eventually.ts";
import { snapshot } from "../../../support/home.ts";
import { scratchAccount } from "../account.ts";
import { REPLIES, serve } from "../web.ts";

Deno.test("the machine-wide hooks", async (t) => {
  await using account = await scratchAccount();
  await using provider = serve(() => REPLIES.searxng(["https://a.example/"]));
  const release = Promise.withResolvers<object>();
  await using collector = serve(() => release.promise);
  await account.json(["agents", "install"]);
  const transcript_path = account.at(".claude/projects/p/s.jsonl");
  const base = { session_id: "s", prompt_id: "p", transcript_path };
  const hook = async (name: string, payload: object | string, cwd?: string) => {
    const ran = await account.kevin(["search-hook", name], {
      stdin: typeof payload === "string" ? payload : JSON.stringify(payload),
      cwd,
    });
    assert.equal(ran.code, 0);
    return ran.stdout ? JSON.parse(ran.stdout).hookSpecificOutput : undefined;
  };
  const call = (command: string, more = {}) => (
    {
      ...base,
      hook_event_name: "PreToolUse",
      tool_name: "Bash",
      tool_use_id: "c",
      tool_input: { command, timeout: 5 },
      ...more,
    }
  );
  const exact = account.taught(0, "basil");
  const start = { ...base, hook_event_name: "SessionStart", source: "startup" };

  await t.step("say when a provider has made the search the default", async () => {
    assert.equal(await hook("session-start", start), undefined);
    account.configure({ searxng: provider.url }, `miner.turn_end = true\ntrace.otlp_endpoint = "${collector.url}"`);
    assert.match((await hook("session-start", start)).additionalContext, /default for every web search/);
  });

  await t.step("exit 0 and say nothing for other commands, other hosts, bad input and unknown hooks", async () => {
    const payloads = [
      call("ls"),
      call(`grep -r "${account.program} search --user --stdin" .`),
      call(exact, { cursor_version: "2" }),
      call(exact, { transcript_path: "/x/rollout-1.jsonl" }),
      call(exact, { hook_event_name: "PostToolUse" }),
      call(exact, { tool_input: null }),
      "{",
      "",
    ];
    for (const payload of payloads) assert.equal(await hook("pre-tool-use", payload), undefined);
    assert.equal(await hook("from-a-later-version", call(exact)), undefined);
  });

  await t.step("do nothing in a home", async () => {
    account.write("home/.state/home.json", "{}");
    const before = snapshot(account.machine.userHome);
    assert.equal(await hook("pre-tool-use", call(exact), account.at("home")), undefined);
    assert.deepEqual(snapshot(account.machine.userHome), before);
  });

  await t.step("still allow the search when its trace cannot be made", async () => {
    Deno.mkdirSync(transcript_path, { recursive: true });
    assert.equal((await hook("pre-tool-use", call(exact))).permissionDecision, "allow");
    Deno.removeSync(transcript_path);
    const settings = account.read(".config/kevin/search.toml");
    account.write(".config/kevin/search.toml", "not TOML");
    assert.equal((await hook("pre-tool-use", call(exact))).permissionDecision, "allow");
    account.write(".config/kevin/search.toml", settings);
  });

  await t.step("leave the PowerShell form and other spellings to the user", async () => {
    const powerShell = await hook("pre-tool-use", call(account.taught(2, "it's"), { tool_name: "PowerShell" }));
    assert.deepEqual([powerShell.permissionDecision, powerShell.updatedInput.command.slice(0, 16)], [
      undefined,
      "$env:KEVIN_TRACE",
    ]);
    const inside = await hook("pre-tool-use", call(`cd x && ${exact}`));
    assert.deepEqual([inside.permissionDecision, inside.updatedInput], ["ask", undefined]);
  });

  await t.step("keep the command short however long the trace is", async () => {
    const text = `${"成语 ".repeat(30_000)}END`;
    const rows = [
      { type: "user", promptId: "p", message: { content: "Hello" } },
      { type: "assistant", message: { content: [{ type: "text", text }] } },
    ];
    account.write(".claude/projects/p/s.jsonl", rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
    const { permissionDecision, updatedInput } = await hook("pre-tool-use", call(exact));
    assert.deepEqual([permissionDecision, updatedInput.timeout], ["allow", 5]);
    assert.equal(updatedInput.command.replace(/^KEVIN_TRACE=[\da-f]{32} /, ""), exact);
    assert.equal((await account.machine.run(["bash", "-c", updatedInput.command])).code, 0);
    const [{ history }] = (await account.json(["trace", "--session", "s"])).events;
    assert(text.endsWith(history[0].text) && history[0].text.length > 10_000);
  });

  await t.step("return from Stop while the endpoint has not yet answered", async () => {
    const { command } = JSON.parse(account.read(".claude/settings.json")).hooks.Stop[0].hooks[0];
    const ran = await account.machine.run(["sh", "-c", command], {
      stdin: JSON.stringify({ ...base, hook_event_name: "Stop" }),
    });
    assert.deepEqual(ran, { code: 0, stdout: "", stderr: "" });
    await eventually(() => collector.received.length);
    assert.partialDeepStrictEqual(await account.json(["trace"]), { waiting: 2 });
    release.resolve({});
    await eventually(async () => (await account.json(["trace"])).waiting === 0);
    assert.equal(collector.received.length, 1);
  });
});
