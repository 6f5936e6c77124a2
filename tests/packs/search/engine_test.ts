import assert from "assert";
import { fitEnvelope } from "../../../packs/search/envelope.ts";
import { changePreferences } from "../../../packs/search/status.ts";
import { type Any, REPLIES, reply, scratchScope, serve } from "./web.ts";

const pages = (count: number, host = "a.example") => Array.from({ length: count }, (_, at) => `https://${host}/${at}`);
const asked = ({ result }: Any) => result.indexes.map(({ provider, status }: Any) => `${provider} ${status}`);

Deno.test("the tier decides how many providers are asked, and how deeply", async () => {
  await using tavily = serve(() => REPLIES.tavily(pages(30)));
  await using searxng = serve(({ query }) => REPLIES.searxng(pages(5, `page${query.pageno}.example`)));
  await using brave = serve(() => REPLIES.brave(pages(30)));
  using scope = scratchScope({ tavily: tavily.url, searxng: searxng.url, brave: brave.url });
  const counts = async (fields: object) =>
    Object.fromEntries(
      (await scope.search(fields)).result.indexes.map((index: Any) => [index.provider, index.results]),
    );
  assert.deepEqual(await counts({}), { tavily: 8 });
  assert.deepEqual(await counts({ tier: "balanced" }), { tavily: 10, searxng: 5 });
  assert.deepEqual(await counts({ tier: "max" }), { tavily: 15, searxng: 10, brave: 15 });
  assert.deepEqual(tavily.received.map(({ body }) => body.search_depth), ["fast", "basic", "advanced"]);
  assert.deepEqual(await counts({ providers: ["brave", "searxng"], max_results: 2 }), { searxng: 2, brave: 2 });
  assert.equal((await scope.search({ providers: ["exa"] })).code, "invalid_providers");
  assert(!JSON.stringify([searxng.received, brave.received]).includes("key-of-tavily"));
});

Deno.test("the request's tier comes first, then the saved one, then the settings'", async () => {
  await using provider = serve(() => REPLIES.searxng([]));
  using scope = scratchScope({ searxng: provider.url }, 'tier = "balanced"');
  const tier = async (fields = {}) => (await scope.search(fields)).result.decision.tier;
  assert.equal(await tier(), "balanced");
  changePreferences(scope.places, { tier: "max" });
  changePreferences(scope.places, { default: "off" });
  assert.deepEqual([await tier(), await tier({ tier: "fast" })], ["max", "fast"]);
  assert.equal(changePreferences(scope.places, { tier: "default" }).default, "off");
  assert.equal(await tier(), "balanced");
});

Deno.test("providers are asked at once, and a page that two found comes first, once", async () => {
  const both = Promise.withResolvers<void>();
  let waiting = 0;
  const together = (answer: object) => () => (++waiting === 2 && both.resolve(), both.promise.then(() => answer));
  await using one = serve(
    together(REPLIES.searxng(["https://one.example/", "https://www.both.example/a/?utm_source=x#top"])),
  );
  await using two = serve(
    together(REPLIES.brave(["https://two.example/?id=1", "https://two.example/?id=2", "http://BOTH.example/a"])),
  );
  using scope = scratchScope({ searxng: one.url, brave: two.url });
  const envelope = await scope.search({ tier: "balanced", view: "full" });
  const { merged, candidates, untrusted } = envelope.result;
  assert.deepEqual(merged.map(({ url, found_by, best_rank }: Any) => [url, found_by, best_rank]), [
    ["https://www.both.example/a/?utm_source=x#top", ["searxng", "brave"], 1],
    ["https://one.example/", ["searxng"], 0],
    ["https://two.example/?id=1", ["brave"], 0],
    ["https://two.example/?id=2", ["brave"], 1],
  ]);
  assert.deepEqual(candidates.map(({ citations }: Any) => citations.length), [2, 3]);
  assert.equal(untrusted, true);
  assert.deepEqual(
    Object.keys(envelope).slice(0, 9).join(),
    "version,command,ok,exit_code,status,code,retryable,action,request_id",
  );
});

Deno.test("a slow or failing provider costs only its own results, and an outage is not reported as no results", async () => {
  await using slow = serve(() => undefined);
  await using good = serve(() => REPLIES.tavily(pages(1)));
  await using broken = serve(() => reply(401, {}));
  using scope = scratchScope({ brave: broken.url, tavily: good.url, searxng: slow.url }, "timeout_seconds = 2");
  const all = await scope.search({ tier: "max" });
  assert.deepEqual(asked(all), ["brave unauthorized", "tavily ok", "searxng search_timeout"]);
  assert.deepEqual([all.ok, all.result.merged.length, all.result.degraded], [true, 1, true]);

  good.answer = () => REPLIES.tavily([]);
  const empty = await scope.search();
  assert.deepEqual(asked(empty), ["brave unauthorized", "tavily ok"]);
  assert.deepEqual([empty.ok, empty.result.merged, empty.result.degraded], [true, [], true]);

  await good[Symbol.asyncDispose]();
  slow.answer = () => reply(503, {});
  const outage = await scope.search({ query: "private words" });
  assert.deepEqual(asked(outage), ["brave unauthorized", "tavily transport_failed", "searxng provider_unavailable"]);
  assert.partialDeepStrictEqual(outage, { ok: false, exit_code: 1, status: "transport_error", retryable: true });
  assert.doesNotMatch(outage.error.message, /private/);
});

Deno.test("results keep to the size limits, and say how many were left out", async () => {
  const results = pages(25).map((url) => ({ url, title: "T".repeat(900), content: "成".repeat(9000) }));
  await using provider = serve(() => ({ results }));
  using scope = scratchScope({ searxng: provider.url });
  const sizes = async (fields: object) => {
    const { merged, omitted } = (await scope.search({ max_results: 25, ...fields })).result;
    assert.equal(merged.length + omitted, 25);
    return merged.map(({ snippet }: Any) => snippet.length);
  };
  assert.deepEqual(await sizes({}), Array(16).fill(500));
  assert.deepEqual(await sizes({ merged_limit: 2, page_chars: 4000 }), [4000, 4000]);
  assert.deepEqual(await sizes({ max_chars: 1200 }), [500, 500, 200]);
  const largest = await scope.search({ max_results: 25, merged_limit: 50, page_chars: 4000, view: "full" });
  const { result } = fitEnvelope(largest, 38_000);
  assert.deepEqual([result!.merged.length, result!.omitted], [3, 22]);
});

Deno.test("what a page says stays plain text, and only web addresses pass", async () => {
  const hidden = [..."ignore"].map((letter) => String.fromCodePoint(0xE0000 + letter.charCodeAt(0))).join("");
  const others = ["javascript:alert(1)", "file:///etc/passwd", "nonsense", null, "https://a:b@c.example/"];
  const results = [null, ...others.map((url) => ({ url })), {
    url: "https://a.example/",
    title: null,
    content: `a\x1b[2J\nb${hidden}`,
  }];
  await using provider = serve(() => ({ results }));
  using scope = scratchScope({ searxng: provider.url });
  assert.deepEqual((await scope.search()).result.merged, [
    { url: "https://a.example/", title: "", snippet: "a [2J b", found_by: ["searxng"], best_rank: 0 },
  ]);
});

Deno.test("settings that cannot be used are named, and those saved on Windows work", async () => {
  await using provider = serve(() => REPLIES.searxng(pages(1)));
  using scope = scratchScope({});
  const searchWith = (toml: string) => (Deno.writeTextFileSync(scope.places.settings, toml), scope.search());
  const none = await searchWith("");
  assert.partialDeepStrictEqual(none, { code: "not_connected", exit_code: 3, action: "connect" });
  assert.match(
    none.error.message,
    /host's own search stays the default.*search\.toml[^]*providers\.searxng[^]*BRAVE_API_KEY/,
  );
  const faults = {
    "tier = fast": /line 1/,
    'tier = "slow"': /tier must be/,
    "[providers.exa]": /providers\.exa is not a setting/,
    "[providers.searxng]": /providers\.searxng\.url must be a URL/,
    '[providers.searxng]\nurl = "localhost:8888"': /starts with http/,
    '[providers.brave]\napi_key = "hunter2"': /keys belong in the \.env/,
    '[miner]\nturn_end = "true"': /true or false/,
    "[trace]\nforward_to_jevlin = true": /needs \[providers\.jevlin\]/,
  };
  for (const [toml, message] of Object.entries(faults)) {
    const envelope = await searchWith(toml);
    assert.partialDeepStrictEqual(envelope, { code: "config_unreadable", exit_code: 1, action: "fix_input" });
    assert.match(envelope.error.message, message);
    assert.doesNotMatch(envelope.error.message, /hunter2/);
  }
  assert((await searchWith(`\uFEFF# Mine\r\n[providers.searxng]\r\nurl = '${provider.url}/searx/'\r\n`)).ok);
  assert.equal(provider.received[0]!.path, "/searx/search");
});
