import assert from "assert";
import { providerKey } from "../../../packs/search/keys.ts";
import { type Any, REPLIES, reply, scratchScope, serve } from "./web.ts";

const NAMES = ["searxng", "brave", "tavily", "jevlin"] as const;
const PAGE = "https://deno.com/a";

Deno.test("each provider gets its own request format, and its reply becomes the same page", async () => {
  const filters = {
    query: 'a&b="成"',
    recency: "week",
    domain_filter: ["deno.com"],
    max_results: 25,
    tier: "balanced",
  };
  const expected = {
    searxng: {
      path: "/search",
      query: { q: 'a&b="成" site:deno.com', format: "json", pageno: "1", time_range: "week" },
      body: "",
    },
    brave: {
      path: "/res/v1/web/search",
      body: "",
      query: {
        q: 'a&b="成"',
        count: "20",
        text_decorations: "false",
        result_filter: "web",
        extra_snippets: "true",
        freshness: "pw",
        goggles: "$discard\n$site=deno.com",
      },
    },
    tavily: {
      path: "/search",
      query: {},
      body: {
        query: 'a&b="成"',
        max_results: 20,
        search_depth: "basic",
        time_range: "week",
        include_domains: ["deno.com"],
      },
    },
    jevlin: { path: "/v1/search", query: {}, body: { ...filters, view: "merged" } },
  };
  for (const name of NAMES) {
    await using provider = serve(() => REPLIES[name]([PAGE, "https://notdeno.com/"]));
    using scope = scratchScope({ [name]: provider.url });
    const { result } = await scope.search(filters);
    const { headers, ...sent } = provider.received[0]!;
    assert.deepEqual(sent, expected[name]);
    const key = name === "searxng" ? undefined : `${name === "brave" ? "" : "Bearer "}key-of-${name}`;
    assert.equal(headers["x-subscription-token"] ?? headers.authorization, key);
    assert.deepEqual(result.merged.map(({ url, title, found_by }: Any) => [url, title, found_by]), [[
      PAGE,
      `On ${PAGE}`,
      [name],
    ]]);
    assert.match(result.merged[0].snippet, new RegExp(`From ${name}`, "i"));
    assert.equal(result.merged[0].published, name === "brave" ? "2026-01-02T03:04:05" : undefined);
    assert.deepEqual(result.usage, name === "jevlin" ? { cost_micros: 9 } : undefined);
  }
});

Deno.test("each documented error gets the right code, even where the status alone would mislead", async () => {
  const braveError = (status: number, code: string, headers = {}) =>
    reply(status, { type: "ErrorResponse", error: { status, code, detail: "Brave says no" } }, headers);
  const tavilyError = (status: number) => reply(status, { detail: { error: "Tavily says no" } });
  const page = (status: number) => new Response("<html>Gateway</html>", { status });
  const windows = {
    "x-ratelimit-limit": "1, 15000",
    "x-ratelimit-remaining": "0, 900",
    "x-ratelimit-reset": "1, 99999",
  };
  const cases: [typeof NAMES[number], Any, number, string, string, RegExp?, number?][] = [
    ["searxng", page(403), 3, "forbidden", "check_access", /search\.formats/],
    ["searxng", page(429), 3, "rate_limited", "retry", /limiter/],
    ["searxng", reply(400, { error: "Invalid value" }), 3, "invalid_request", "fix_input", /Invalid value/],
    ["searxng", reply(500, { error: "search error" }), 4, "provider_unavailable", "retry"],
    ["searxng", { results: [], unresponsive_engines: [["google", "CAPTCHA"]] }, 4, "provider_unavailable", "retry"],
    ["searxng", page(200), 4, "unusable_reply", "report"],
    ["searxng", page(404), 3, "refused", "report"],
    ["brave", braveError(422, "SUBSCRIPTION_TOKEN_INVALID"), 3, "unauthorized", "login", /Brave says no/],
    ["brave", braveError(422, "VALIDATION"), 3, "invalid_request", "fix_input"],
    ["brave", braveError(429, "RATE_LIMITED", windows), 3, "rate_limited", "retry", /429/, 1000],
    ["brave", braveError(429, "QUOTA_LIMITED"), 3, "quota_exhausted", "report"],
    ["brave", page(502), 4, "provider_unavailable", "retry"],
    ["brave", page(200), 4, "unusable_reply", "report"],
    ["tavily", tavilyError(400), 3, "invalid_request", "fix_input", /Tavily says no/],
    ["tavily", tavilyError(401), 3, "unauthorized", "login"],
    ["tavily", tavilyError(403), 3, "forbidden", "check_access"],
    ["tavily", reply(429, {}, { "retry-after": "7" }), 3, "rate_limited", "retry", /429/, 7000],
    ["tavily", tavilyError(432), 3, "quota_exhausted", "report"],
    ["tavily", tavilyError(433), 3, "quota_exhausted", "report"],
    ["tavily", new Response(new Uint8Array(33 << 20)), 4, "unusable_reply", "report", /32 MiB/],
    [
      "jevlin",
      reply(402, { code: "credits_exhausted", error: "No credit" }),
      3,
      "quota_exhausted",
      "report",
      /No credit/,
    ],
    ["jevlin", reply(429, {}, { "retry-after": new Date(0).toUTCString() }), 3, "rate_limited", "retry", /429/, 0],
    ["jevlin", { merged: [] }, 4, "unusable_reply", "report", /request id/],
    [
      "jevlin",
      { request_id: "1", merged: [], indexes: { by_provider: [{ status: "error" }] } },
      4,
      "provider_unavailable",
      "retry",
    ],
  ];
  for (const [name, answer, exit_code, code, action, message = /./, wait] of cases) {
    await using provider = serve(() => answer);
    using scope = scratchScope({ [name]: provider.url });
    const envelope = await scope.search();
    assert.partialDeepStrictEqual(envelope, { ok: false, exit_code, code, action, retryable: action === "retry" });
    assert.match(envelope.error.message, message);
    assert.equal(envelope.retry_after_ms, wait);
    if (answer instanceof Response) assert.equal(envelope.http_status, answer.status);
  }
});

Deno.test("a reply with no pages is a successful search, for every provider", async () => {
  for (const name of NAMES) {
    await using provider = serve(() => name === "brave" ? { type: "search" } : REPLIES[name]([]));
    using scope = scratchScope({ [name]: provider.url });
    const { ok, result } = await scope.search();
    assert.deepEqual([ok, result.merged, result.degraded], [true, [], false]);
  }
});

Deno.test("a key follows no redirect, and does not come back in an error", async () => {
  await using elsewhere = serve(() => ({}));
  for (const name of ["brave", "tavily", "jevlin"]) {
    await using provider = serve(() => Response.redirect(elsewhere.url, 307));
    using scope = scratchScope({ [name]: provider.url });
    assert.equal((await scope.search()).code, "unusable_reply");
    const echo = `Bad key key-of-${name}`;
    provider.answer = () => reply(401, { error: name === "brave" ? { detail: echo } : echo, detail: { error: echo } });
    assert.match((await scope.search()).error.message, /Bad key \[redacted\]/);
  }
  assert.deepEqual(elsewhere.received, []);
});

Deno.test("settings alone cannot send a key to another origin, or in the clear", async () => {
  await using other = serve(() => REPLIES.brave([PAGE]));
  using scope = scratchScope({ brave: other.url });
  scope.keys.delete("BRAVE_ORIGIN");
  assert.partialDeepStrictEqual(await scope.search(), {
    code: "key_origin_mismatch",
    exit_code: 2,
    action: "fix_input",
  });
  scope.keys.set("BRAVE_ORIGIN", other.url.replace("127.0.0.1", "localhost"));
  assert.equal((await scope.search()).code, "key_origin_mismatch");
  scope.keys.delete("BRAVE_API_KEY");
  assert.partialDeepStrictEqual(await scope.search(), { code: "not_connected", exit_code: 3, action: "connect" });
  assert.deepEqual(other.received, []);
  const plainHttp = { name: "brave", url: "http://search.example" } as const;
  const keys = new Map([["BRAVE_API_KEY", "k"], ["BRAVE_ORIGIN", plainHttp.url]]);
  assert.throws(() => providerKey(plainHttp, keys, scope.places), /not https/);
});

Deno.test("SearXNG's commands in a query are sent as words", async () => {
  await using provider = serve(() => REPLIES.searxng([]));
  using scope = scratchScope({ searxng: provider.url });
  await scope.search({ query: "!!g css !important :hover <3 a < b c! <div> ::before" });
  assert.equal(provider.received[0]!.query.q, '"!!g" css "!important" ":hover" "<3" a < b c! <div> ::before');
});

Deno.test("a Jevlin request is retried once without the fields that it does not support", async () => {
  await using router = serve(({ body }) =>
    body.trace ? reply(400, { code: "trace_unsupported" }) : REPLIES.jevlin([PAGE])
  );
  using scope = scratchScope({ jevlin: router.url }, "trace.forward_to_jevlin = true");
  assert((await scope.search()).ok);
  router.answer = ({ body }) => body.objective ? reply(400, { code: "malformed_json" }) : REPLIES.jevlin([PAGE]);
  assert((await scope.search({ objective: "learn" })).ok);
  router.answer = () => reply(400, { code: "trace_unsupported" });
  assert.equal((await scope.search()).code, "invalid_request");
  assert.equal(router.received.length, 6);
});

Deno.test("Brave is asked again without extra excerpts when the plan lacks them, and then no more for them", async () => {
  const error = { status: 400, code: "OPTION_NOT_IN_PLAN", detail: "The option is not subscribed in the plan." };
  await using brave = serve(({ query }) =>
    query.extra_snippets || query.goggles ? reply(400, { type: "ErrorResponse", error }) : REPLIES.brave([PAGE])
  );
  using scope = scratchScope({ brave: brave.url });
  scope.keys.set("BRAVE_API_KEY", "key-of-a-plain-plan");
  assert.equal((await scope.search({ tier: "max", domain_filter: ["deno.com"] })).code, "forbidden");
  for (const tier of ["balanced", "max"]) assert.equal((await scope.search({ tier })).result.merged[0].url, PAGE);
  assert.deepEqual(brave.received.map(({ query }) => "extra_snippets" in query), [true, false, true, false, false]);
});
