import assert from "assert";
import { readSearchSettings } from "../../../../packs/search/settings.ts";
import { exportBriefly, exportTraces } from "../../../../packs/search/trace/export.ts";
import { queuedFiles, readExportFailures, saveRecord } from "../../../../packs/search/trace/outbox.ts";
import { hashedId } from "../../../../packs/search/trace/record.ts";
import { REPLIES, reply, scratchScope, serve, spansIn } from "../web.ts";

const PAGES = ["https://a.example/"];

Deno.test("a trace stays on this machine until the user sends it somewhere", async () => {
  await using router = serve(() => REPLIES.jevlin(PAGES));
  await using collector = serve(() => ({}));
  using scope = scratchScope({ jevlin: router.url }, "miner.turn_end = true");
  await scope.search({ query: "mail ada@example.org" });
  assert.equal(router.received[0]!.body.query, "mail ada@example.org");
  assert.doesNotMatch(JSON.stringify(router.received), /trace|session/i);
  assert.partialDeepStrictEqual(scope.records(), [{ harness: "cli", query: "mail [email]", urls: PAGES, seq: 1 }]);

  Deno.writeTextFileSync(scope.places.settings, `[trace]\notlp_endpoint = "${collector.url}"\n`, { append: true });
  await exportTraces(scope);
  assert.deepEqual([collector.received.length, router.received.length], [0, 1]);
});

Deno.test("a search that no hook saw has a session id that says nothing of the machine or the user", async () => {
  await using provider = serve(() => REPLIES.searxng(PAGES));
  using scope = scratchScope({ searxng: provider.url });
  const today = () => hashedId("cli", new Date().toISOString().slice(0, 10));
  const before = await today();
  await scope.search();
  assert([before, await today()].includes(scope.records()[0].session_id));
});

Deno.test("with tracing off, nothing is kept or sent", async () => {
  await using router = serve(() => REPLIES.jevlin(PAGES));
  using scope = scratchScope({ jevlin: router.url }, "trace = { enabled = false, forward_to_jevlin = true }");
  assert((await scope.search()).ok);
  assert.deepEqual([scope.records(), router.received[0]!.body.trace], [[], undefined]);
});

Deno.test("a search is served where its trace cannot be written", async () => {
  await using provider = serve(() => REPLIES.searxng(PAGES));
  using scope = scratchScope({ searxng: provider.url });
  Deno.writeTextFileSync(scope.places.traces, "in the way");
  assert.equal((await scope.search()).result.merged.length, 1);
});

Deno.test("a search is exported once, as a well-formed span, with the headers that belong to the endpoint", async () => {
  await using provider = serve(() => reply(500, {}));
  await using collector = serve(() => ({ partialSuccess: {} }));
  using scope = scratchScope({ searxng: provider.url }, `trace.otlp_endpoint = "${collector.url}/"`);
  const { request_id } = await scope.search();
  scope.keys.set("OTLP_HEADERS", "Authorization=Basic%20a+b==,x-team=one");
  await exportTraces(scope);
  assert.deepEqual([collector.received.length, readExportFailures(scope.places.traces)[0]!.code], [
    0,
    "key_origin_mismatch",
  ]);

  scope.keys.set("OTLP_ORIGIN", collector.url);
  await Promise.all([exportTraces(scope), exportTraces(scope)]);
  const headers = { "content-type": "application/json", "authorization": "Basic a+b==", "x-team": "one" };
  assert.partialDeepStrictEqual(collector.received, [{ path: "/v1/traces", headers }]);
  const [span, ...others] = spansIn(collector.received);
  assert.deepEqual([others, readExportFailures(scope.places.traces)], [[], []]);
  assert.partialDeepStrictEqual(span, {
    traceId: request_id,
    spanId: request_id.slice(0, 16),
    name: "retrieval searxng",
    kind: 3,
    status: { code: 2 },
    attributes: { "gen_ai.retrieval.query.text": "basil", "kevin.seq": "1", "error.type": "provider_unavailable" },
  });
  assert.match(`${span.traceId} ${span.startTimeUnixNano} ${span.endTimeUnixNano}`, /^[\da-f]{32} \d{19} \d{19}$/);
});

Deno.test("an export is kept for the next time only where OTLP allows a retry", async () => {
  await using provider = serve(() => REPLIES.searxng(PAGES));
  const cases = [
    [() => reply(503, {}), 1, 2],
    [() => reply(429, {}, { "retry-after": "600" }), 1, 1],
    [() => reply(400, { code: 3 }), 0, 1],
    [() => ({ partialSuccess: { rejectedSpans: "1" } }), 0, 1],
  ] as const;
  for (const [answer, waiting, requests] of cases) {
    await using collector = serve(answer);
    using scope = scratchScope({ searxng: provider.url }, `trace.otlp_endpoint = "${collector.url}"`);
    await scope.search();
    await exportTraces(scope);
    assert.equal(queuedFiles(scope.places.traces, "otlp").length, waiting);
    assert.equal(readExportFailures(scope.places.traces).length, 1);
    collector.answer = () => ({});
    await exportTraces(scope);
    assert.equal(collector.received.length, requests);
  }
});

Deno.test("the queue is bounded, a hung endpoint delays one search only, and turning it off drops the rest", async () => {
  await using provider = serve(() => REPLIES.searxng(PAGES));
  await using collector = serve(() => undefined);
  using scope = scratchScope({ searxng: provider.url }, `trace.otlp_endpoint = "${collector.url}"`);
  const { traces, settings } = scope.places;
  await scope.search();
  const large = { ...scope.records()[0], query: "x".repeat(1 << 20) };
  await exportBriefly(scope);
  const [first] = readExportFailures(traces);
  await exportBriefly(scope);
  assert.deepEqual([first!.code, readExportFailures(traces)], ["search_timeout", [first]]);

  for (let count = 0; count < 20; count++) saveRecord(traces, readSearchSettings(settings), large);
  assert.equal(queuedFiles(traces, "otlp").length, 15);
  Deno.writeTextFileSync(settings, "");
  await exportTraces(scope);
  assert.deepEqual(queuedFiles(traces, "otlp"), []);
});
