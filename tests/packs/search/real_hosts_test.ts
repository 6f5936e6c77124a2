import assert from "assert";
import { hashedId } from "../../../packs/search/trace/record.ts";
import { eventually } from "../../support/eventually.ts";
import { filesHolding, scratchHome } from "../../support/home.ts";
import { claude, MAIN_HOSTS, toolJson } from "../../support/hosts.ts";
import { SANDBOX, testNeeding } from "../../support/needs.ts";
import { scratchAccount } from "./account.ts";
import { SEARX, startSearx } from "./searx.ts";
import { type Any, providerConfig, REPLIES, serve, spansIn } from "./web.ts";

const settingsFor = (url: string) => `timeout_seconds = 60\nminer.turn_end = true\ntrace.otlp_endpoint = "${url}"`;

testNeeding(
  SEARX,
  "headless Claude Code searches through searx with no prompt, and refuses a tampered command",
  async () => {
    await using account = await scratchAccount("it's (my) $data");
    await using searx = await startSearx(account.machine);
    await using collector = serve(() => ({}));
    account.configure({ searxng: searx.url }, settingsFor(collector.url));
    await account.json(["agents", "install", "--client", "claude"]);
    account.write("project/notes/basil.txt", "TOOL-OUTPUT");
    const { taught, machine } = account;
    const home = account.at("project");
    const queries = ['"成语" $HOME $(touch ran) `touch ran` \\ wow!', "it's\nJSON\n'; touch ran; ' {a,b} != $PATH"];
    const exact = taught(0, "basil");
    const tampered = [
      `${exact}; touch ran`,
      `${exact}; echo x`,
      exact.replace(" <<<", "  <<<"),
      `cd notes && ${exact}`,
      taught(0, "'; touch ran; '"),
    ];
    const session = await claude.run(machine, {
      home,
      prompt: "Tell me about basil.",
      script: [
        { shell: taught(0, queries[0]!) },
        { shell: taught(1, queries[1]!) },
        ...tampered.map((shell) => ({ shell })),
        { shell: "cat notes/basil.txt" },
        { compact: true },
        { subagent: "Look into thyme.", script: [{ shell: taught(0, "!!g thyme") }] },
        { say: "Basil likes sun." },
      ],
    });
    assert.equal(session.code, 0, session.stderr);
    assert.match(session.seen, /search: Search the web with Kevin\. It is the default/);
    for (const result of session.results.slice(0, 2)) {
      assert.equal(
        toolJson(result).result.merged[0].snippet,
        "Basil likes sun.",
      );
    }
    assert.deepEqual(tampered.filter((_, at) => session.results[2 + at]!.includes("exit_code")), []);
    assert.equal(session.results[7], "TOOL-OUTPUT");
    assert.deepEqual(searx.engine.received.map(({ query }) => query.q!.replace(/\s/g, " ")), [
      queries[0],
      queries[1]!.replaceAll("\n", " ").replace("!=", '"!="'),
      '"!!g" thyme',
    ]);
    assert.deepEqual([...Deno.readDirSync(home)].map(({ name }) => name), ["notes"]);

    const [first, second, subagent, turn, ...others] = (await account.json(["trace"])).events;
    const session_id = await hashedId(session.sessionId);
    assert.deepEqual([first.query, second.query, others], [...queries, []]);
    assert.partialDeepStrictEqual(first, { session_id, turn_id: turn.turn_id, window: "none", harness: "claude-code" });
    assert.partialDeepStrictEqual(subagent, { parent_session_id: session_id, turn_id: turn.turn_id });
    assert.partialDeepStrictEqual(turn, {
      user_text: "Tell me about basil.",
      final_text: "Basil likes sun.",
      model: "scripted",
    });
    assert.deepEqual(turn.steps.map(({ kind, name, ok }: Any) => name ? `${name} ${ok}` : kind), [
      ...["search", "search", ...Array(5).fill("Bash false"), "Bash true", "Bash true", "Agent true", "search"],
    ]);
    // The host has exited, but the export that its Stop hook started still finishes.
    await eventually(() => spansIn(collector.received).some(({ name }) => name === "invoke_agent claude-code"));
    assert.deepEqual(filesHolding(account.at(".local/state"), "TOOL-OUTPUT"), []);

    // With hooks off, the rules pass each one-line spelling, and no rule passes a here-document.
    const rest = exact.slice(exact.indexOf(" search "));
    const spellings = [exact, `"${account.program.replace("$", "\\$")}"${rest}`, taught(1, "basil")];
    const args = ["--settings", '{"disableAllHooks":true}'];
    const unhooked = await claude.run(machine, { home, args, script: spellings.map((shell) => ({ shell })) });
    assert.deepEqual(
      unhooked.results.map((result) => result.includes('"ok":true')),
      [true, true, false],
      unhooked.results.join("\n"),
    );
  },
);

for (const host of MAIN_HOSTS) {
  testNeeding(
    SANDBOX,
    `${host.name}: web_search works in a home with no prompt, and the server exports its trace`,
    async () => {
      await using home = await scratchHome();
      await using tavily = serve(() => REPLIES.tavily(["https://herbs.example/basil"]));
      await using collector = serve(() => ({}));
      const { toml, keys } = providerConfig({ tavily: tavily.url }, settingsFor(collector.url));
      home.write(".state/search.toml", toml);
      home.write(".state/secrets/.env", [...keys].map((pair) => `${pair.join("=")}\n`).join(""));
      await home.json(["pack", "enable", "search"]);
      const { machine, root } = home;
      const session = await host.run(machine, {
        home: root,
        prompt: "Tell me about basil, key-of-tavily.",
        script: [
          { tool: "web_search", input: { query: "basil" } },
          { shell: "kevin search basil" },
          { compact: true },
          { tool: "web_search", input: { query: "basil again" } },
          { subagent: "Look into thyme.", script: [{ tool: "web_search", input: { query: "thyme" } }] },
          { tool: "web_search_preferences", input: { default: "off", tier: "balanced" } },
          { say: "Basil likes sun." },
        ],
      });
      assert.equal(session.code, 0, session.stderr);
      assert.match(session.requests.find(({ kind }) => kind === "turn")!.text, /default for every web search/);
      assert.equal(toolJson(session.results[0]).result.merged[0].snippet, "From Tavily");
      assert.match(session.results[1]!, /search with the `web_search` tool/);

      const [first, second, subagent, turn, ...others] = (await home.json(["trace"])).events;
      const session_id = await hashedId(session.sessionId);
      const harness = host.name === "claude" ? "claude-code" : "codex";
      assert.partialDeepStrictEqual([first, second, subagent, others], [
        { harness, session_id, turn_id: turn.turn_id, window: "none", seq: 1 },
        { harness, session_id, turn_id: turn.turn_id, window: "1", seq: 2 },
        { harness, parent_session_id: session_id, turn_id: turn.turn_id, query: "thyme" },
        [],
      ]);
      assert.partialDeepStrictEqual(turn, {
        user_text: "Tell me about basil, [redacted].",
        final_text: "Basil likes sun.",
      });
      assert.deepEqual(
        turn.steps.flatMap(({ call_id }: Any) => call_id ?? []),
        [first, second, subagent].map(({ call_id }) => call_id),
      );
      assert(
        turn.model && turn.usage.output_tokens >= 70 && turn.steps.some(({ ok }: Any) => ok === false),
        JSON.stringify(turn),
      );

      // With the default off, an explicit search still works. The new server also exports what the last one left.
      const isExported = () => spansIn(collector.received).some(({ spanId }) => spanId === turn.turn_id.slice(16));
      const script = [async () => void await eventually(isExported), { tool: "web_search", input: { query: "mint" } }];
      const next = await host.run(machine, { home: root, prompt: host.skillPrompt("search"), script });
      assert.match(next.seen, /only when the user asks for it by name/);
      assert.partialDeepStrictEqual(toolJson(next.results[0]), {
        ok: true,
        result: { decision: { tier: "balanced" } },
      });
      await eventually(() =>
        spansIn(collector.received).some(({ attributes }) => attributes["gen_ai.retrieval.query.text"] === "basil")
      );
      assert.throws(() => Deno.statSync(`${machine.userHome}/.local/state/kevin/search`), Deno.errors.NotFound);

      await home.json(["forget", session.sessionId, "--yes"]);
      assert.deepEqual((await home.json(["trace"])).events.flatMap(({ query }: Any) => query ?? []), ["mint"]);
    },
  );
}
