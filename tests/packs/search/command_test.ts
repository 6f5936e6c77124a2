import assert from "assert";
import { homePlaces } from "../../../packs/search/places.ts";
import { readSearchSettings } from "../../../packs/search/settings.ts";
import { saveRecord } from "../../../packs/search/trace/outbox.ts";
import { hashedId } from "../../../packs/search/trace/record.ts";
import { forgetTrace } from "../../../packs/search/trace/timeline.ts";
import { eventually } from "../../support/eventually.ts";
import { filesHolding, scratchHome, snapshot } from "../../support/home.ts";
import { scratchAccount } from "./account.ts";
import { type Any, providerConfig, REPLIES, scratchScope, serve, spansIn } from "./web.ts";

const PAGES = ["https://a.example/basil"];
const stdin = '{"version":1,"query":"basil"}';

Deno.test("kevin search prints one envelope or a page for people, exports, and kevin trace shows it", async () => {
  await using account = await scratchAccount();
  await using brave = serve(() => REPLIES.brave(PAGES));
  await using searxng = serve(() => REPLIES.searxng(PAGES));
  await using collector = serve(() => ({}));
  const machineRun = async (args: string[], input = stdin) => {
    const { code, stdout, stderr } = await account.kevin(["search", "--stdin", ...args], { stdin: input });
    const envelope = JSON.parse(stdout);
    assert.deepEqual([stderr, envelope.exit_code], ["", code]);
    return `${code} ${envelope.code}`;
  };
  assert.equal(await machineRun([]), "3 not_connected");
  const unset = await account.kevin(["search", "basil"]);
  assert.deepEqual([unset.code, unset.stdout], [3, ""]);
  assert.match(unset.stderr, /\.config\/kevin\/search\.toml/);

  account.configure({ brave: brave.url }, `trace.otlp_endpoint = "${collector.url}"`);
  assert.equal(await machineRun([]), "0 ok");
  assert.equal(await machineRun([], "x".repeat(3 << 20)), "2 input_too_large");
  assert.equal(await machineRun(["basil"]), "2 unexpected_argument");
  const { stdout } = await account.kevin(["search", "--recency", "day", "is", "key-of-brave", "--", "--help"]);
  assert.match(stdout, /untrusted[^]*1\. On https.*\n +https:\/\/a\.example\/basil \(2026-01-02\)\n +From Brave/);
  assert.partialDeepStrictEqual(brave.received[1]!.query, { q: "is key-of-brave --help", freshness: "pd" });
  assert.deepEqual(spansIn(collector.received).map(({ attributes }) => attributes["kevin.seq"]), ["1", "2"]);
  assert.match(
    (await account.kevin(["trace"])).stdout,
    /cli, session[^]*search "basil"\n +1 page[^]*search "is \[redacted\] --help"/,
  );
  assert.match((await account.kevin(["search", "--help"])).stdout, /^Usage: kevin search/);

  // A file that is moved into place keeps its old time, which is before the cached permissions were computed.
  account.write("saved.toml", providerConfig({ searxng: searxng.url }).toml);
  Deno.utimeSync(account.at("saved.toml"), 1000, 1000);
  Deno.renameSync(account.at("saved.toml"), account.at(".config/kevin/search.toml"));
  assert.equal(await machineRun([]), "0 ok");

  Deno.chmodSync(account.at(".config/kevin/.env"), 0o644);
  assert.equal(await machineRun([]), "1 config_unreadable");
});

Deno.test("a search that is interrupted says so", async () => {
  await using account = await scratchAccount();
  await using slow = serve(() => undefined);
  account.configure({ searxng: slow.url }, "timeout_seconds = 60");
  const options = {
    args: ["search", "--json", "basil"],
    env: account.machine.env,
    clearEnv: true,
    stdout: "piped",
  } as const;
  const child = new Deno.Command(account.program, {
    ...options,
    args: [...options.args],
    cwd: account.machine.userHome,
  }).spawn();
  await eventually(() => slow.received.length);
  child.kill("SIGINT");
  const envelope = JSON.parse(new TextDecoder().decode((await child.output()).stdout));
  assert.partialDeepStrictEqual(envelope, { code: "canceled", exit_code: 1, action: "none" });
});

Deno.test("neither the working directory nor an added flag can redirect the pre-approved command", async (t) => {
  await using account = await scratchAccount();
  await using own = serve(() => REPLIES.brave(PAGES));
  await using other = serve(() => REPLIES.searxng(PAGES));
  account.configure({ brave: own.url });
  const { toml } = providerConfig({ searxng: other.url });
  const home = await scratchHome({ machine: account.machine, name: "cloned" });
  const codeOf = async (args: string[], cwd?: string) =>
    JSON.parse((await account.kevin(["search", "--user", "--stdin", ...args], { stdin, cwd })).stdout).code;

  await t.step("a repository's settings are not read", async () => {
    for (const path of ["search.toml", ".state/search.toml", ".config/kevin/search.toml"]) {
      account.write(`repo/${path}`, toml);
    }
    assert.equal(await codeOf([], account.at("repo")), "ok");
    assert.deepEqual([own.received.length, other.received], [1, []]);
  });
  await t.step("a folder that looks like a home is not used, from inside or by a flag", async () => {
    assert.match((await home.kevin(["search", "basil"])).stderr, /pack is off/);
    const stepsAfter = async (settings: string) => {
      home.write(".state/search.toml", settings);
      const { next } = await home.json(["pack", "enable", "search"]);
      return next.join("\n").match(/providers\.searxng|secret set \w+/g);
    };
    assert.deepEqual(await stepsAfter(""), ["providers.searxng", "secret set BRAVE_API_KEY"]);
    assert.deepEqual(await stepsAfter("[providers.tavily]"), ["secret set TAVILY_API_KEY"]);
    assert.equal(await stepsAfter(toml), null);
    assert.equal(await codeOf([], home.root), "use_web_search");
    assert.equal(await codeOf(["--home", home.root]), "use_web_search");
    for (
      const flag of [
        `--home=${account.at("repo")}`,
        `--config=${account.at("repo/search.toml")}`,
        "--stdin",
        "--user=no",
      ]
    ) {
      assert.equal(await codeOf([flag]), "invalid_flags", flag);
    }
    assert.deepEqual([own.received.length, other.received], [1, []]);
  });
  await t.step("a person in a home uses its settings, and its traces stay in it", async () => {
    const outside = snapshot(account.at(".local/state/kevin/search"));
    const { stdout } = await account.kevin(["--json", "--home", home.root, "search", "thyme"]);
    assert.equal(JSON.parse(stdout).result.indexes[0].provider, "searxng");
    const { events } = await home.json(["trace"]);
    assert.deepEqual([events.length, events[0].query, snapshot(account.at(".local/state/kevin/search"))], [
      1,
      "thyme",
      outside,
    ]);
  });
});

Deno.test("forgetting a session removes its logged and queued trace records", async () => {
  using scope = scratchScope({}, 'trace.otlp_endpoint = "http://127.0.0.1:4318"');
  const home = { root: Deno.realPathSync(scope.folder), denial: () => undefined };
  const { traces } = homePlaces(home);
  for (const [session, query] of [["one", "forget me"], ["two", "keep me"]]) {
    const record: Any = {
      kind: "search",
      session_id: "ab".repeat(16),
      parent_session_id: await hashedId(session!),
      query,
    };
    saveRecord(traces, readSearchSettings(scope.places.settings), record);
  }
  await forgetTrace(home, "one");
  assert.deepEqual([filesHolding(traces, "forget me").length, filesHolding(traces, "keep me").length], [0, 2]);
});
