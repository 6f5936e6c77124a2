import assert from "assert";
import { readRefusals } from "../../policy/guard/refusal_log.ts";
import { guardedHome } from "../policy/guard/guarded_home.ts";
import { filesHolding } from "../support/home.ts";

Deno.test("the guard hook", async (t) => {
  await using home = await guardedHome({
    deny: ["Read(/private/**)", "mcp__my-mail__send", "Edit(/knowledge/**/*.lock)"],
    ask: ["mcp__bank", "Edit(/reports/**)"],
  });
  home.write("private/a.md", "x");
  const hook = async (host: string, stdin: string) => {
    const { code, stdout, stderr } = await home.kevin(["guard", `--hook-protocol=${host}`, `--home=${home.root}`], {
      stdin,
    });
    assert.deepEqual([code, stderr], [0, ""]);
    if (stdout === "") return { decision: "pass", reason: "" };
    const { hookSpecificOutput, ...others } = JSON.parse(stdout);
    const { hookEventName, permissionDecision, permissionDecisionReason, ...more } = hookSpecificOutput;
    assert.deepEqual([hookEventName, more, others], ["PreToolUse", {}, {}]);
    return { decision: permissionDecision, reason: permissionDecisionReason };
  };
  const call = (host: string, tool_name: string, tool_input: object, cwd = home.root) =>
    hook(host, JSON.stringify({ hook_event_name: "PreToolUse", cwd, tool_name, tool_input }));
  const decisions = async (host: string, calls: [expected: string, tool: string, input: object, cwd?: string][]) => {
    for (const [expected, ...rest] of calls) {
      assert.equal((await call(host, ...rest)).decision, expected, JSON.stringify(rest));
    }
  };

  await t.step("logs a refusal by rule and program, never by its arguments, and logs no pass", async () => {
    await call("claude", "Bash", { command: "grep hunter2 .env" });
    await call("codex", "Bash", { command: "env git push hunter2" });
    await call("claude", "Bash", { command: "'hunter2 hunter2' .env" });
    await call("claude", "Bash", { command: "ls" });
    assert.deepEqual(readRefusals(home.open()).map(({ at: _, ...refusal }) => refusal), [
      { host: "claude", decision: "deny", rule: "Read(**/.env)", program: "grep" },
      { host: "codex", decision: "deny", rule: "Bash(git push *)", program: "git" },
      { host: "claude", decision: "deny", rule: "Read(**/.env)", program: "shell" },
    ]);
    assert.deepEqual(filesHolding(home.root, "hunter2"), []);
  });

  await t.step("judges Claude Code's tools", () =>
    decisions("claude", [
      ["ask", "Bash", { command: "git -C . push" }],
      ["ask", "Bash", { command: "ls", dangerouslyDisableSandbox: true }],
      ["deny", "Bash", { command: "cat .env", dangerouslyDisableSandbox: true }],
      ["deny", "Bash", { command: "cat secrets/token.txt" }, `${home.root}/.state`],
      ["deny", "Monitor", { command: "tail -f .env" }],
      ["deny", "PowerShell", { command: "Get-Content .state\\secrets\\token.txt | Out-Host" }],
      ["deny", "Read", { file_path: `${home.root}/links/store/token.txt` }],
      ["pass", "Read", { file_path: `${home.root}/.claude/settings.json` }],
      ["deny", "Write", { file_path: "~/.local/state/kevin/homes/a/guard.flags", content: "" }],
      ["deny", "Edit", { file_path: `${home.root}/.codex/config.toml` }],
      ["deny", "NotebookEdit", { notebook_path: `${home.root}/.claude/a.ipynb` }],
      ["ask", "Edit", { file_path: `${home.root}/SOUL.md` }],
      ["pass", "Edit", { file_path: `${home.root}/knowledge/notes.md` }],
      ["deny", "Grep", { pattern: "KEY", path: ".state/secrets" }],
      ["deny", "Grep", { pattern: "KEY", glob: ".env*" }],
      ["pass", "Grep", { pattern: "KEY", glob: "*.md" }],
      ["pass", "WebFetch", { url: "x" }],
    ]));

  await t.step("judges Codex's patches and other servers' tools, and never answers it with ask", () => {
    const patch = (...lines: string[]) => ({ command: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") });
    return decisions("codex", [
      ["deny", "apply_patch", patch("*** Add File: a.md", "+x", "*** Update File: .claude/settings.json", "@@", "+x")],
      ["deny", "apply_patch", patch("*** Update File: a.md\r", "*** Move to: links/wiring/settings.json\r")],
      ["deny", "apply_patch", patch("  *** Delete File: .state/home.json")],
      ["deny", "apply_patch", patch("*** Add File: knowledge/a/b.lock")],
      ["deny", "apply_patch", patch("*** Add File: knowledge/a.md"), `${home.machine.userHome}/repo`],
      ["pass", "apply_patch", patch("*** Add File: knowledge/a.md", "+*** Delete File: .env")],
      ["pass", "apply_patch", patch("*** Add File: reports/a.md")],
      ["deny", "mcp__my_mail__send", {}],
      ["deny", "mcp__bank__pay", {}],
      ["pass", "mcp__my_mail__list", {}],
      ["pass", "mcp__kevin__ping", {}],
    ]);
  });

  await t.step("agrees with `policy check`, which runs with wider permissions", async () => {
    const commands = {
      "cat .state/secrets/t*": "deny",
      "cat links/store/*.txt": "deny",
      "cat priv*/*": "deny",
      "grep -r x private": "deny",
      "find . -name '*.md' -exec cat {} +": "deny",
      "ls .state/secrets/* private/* /proc/self/*; cat links/loop": "pass",
      "git -C . push": "ask",
    };
    for (const [command, decision] of Object.entries(commands)) {
      const checked = await home.json(["policy", "check", command]);
      assert.equal(checked.decision, decision, command);
      assert.deepEqual(
        await call("claude", "Bash", { command }),
        decision === "pass" ? { decision, reason: "" } : checked,
      );
    }
    assert.equal((await home.json(["policy", "check", "git -C . push", "--host", "codex"])).decision, "deny");
    assert.equal((await home.json(["policy", "check", "cat secrets/x", "--cwd", ".state"])).decision, "deny");
    assert.match((await home.kevin(["policy", "check", "ls"])).stdout, /^pass: /);
  });

  await t.step("blocks what it cannot read, and says why", async () => {
    const payloads: [string, RegExp][] = [
      ["", /empty/],
      ["{oops", /not one JSON object/],
      ['{"tool_name":"Bash","tool_input":{"command":["ls"]}}', /tool_input\.command/],
      [
        JSON.stringify({ tool_name: "Bash", tool_input: { command: "x".repeat(1_000_001) } }),
        /limit of 1000000 characters/,
      ],
    ];
    for (const [payload, why] of payloads) {
      const { decision, reason } = await hook("codex", payload);
      assert.equal(decision, "deny");
      assert.match(reason, why);
    }
    const unknownHost = await home.kevin(["guard", "--hook-protocol=other"], { stdin: "{}" });
    assert.equal(unknownHost.code, 2);
    assert.match(unknownHost.stderr, /blocked.*Unknown host/);
  });

  await t.step("keeps its verdict when the log cannot be written", async () => {
    Deno.removeSync(`${home.root}/.state/logs`, { recursive: true });
    home.write(".state/logs", "");
    assert.equal((await call("claude", "Bash", { command: "git push" })).decision, "ask");
  });

  await t.step("blocks everything while the policy does not parse, and names the line", async () => {
    home.write(".claude/settings.json", '{\n"permissions": oops }');
    for (
      const verdict of [await call("claude", "Bash", { command: "ls" }), await home.json(["policy", "check", "ls"])]
    ) {
      assert.equal(verdict.decision, "deny");
      assert.match(verdict.reason, /settings\.json: line 2/);
    }
  });
});
