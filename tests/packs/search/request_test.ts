import assert from "assert";
import { parseRequest } from "../../../packs/search/request.ts";

const bytes = (text: string) => new TextEncoder().encode(text);
const withField = (fields: object) => JSON.stringify({ version: 1, query: "q", ...fields });

Deno.test("a request is taken as it is, with a byte order mark or a line end", () => {
  const request = {
    version: 1,
    query: '  "成语" $HOME\n',
    tier: "max",
    recency: "week",
    domain_filter: ["deno.com", "例え.jp"],
    providers: ["brave"],
    max_results: 25,
    merged_limit: 50,
    page_chars: 200,
    max_chars: 1,
    objective: "learn",
    search_queries: ["a"],
    view: "full",
    cache: "refresh",
  };
  assert.deepEqual(parseRequest(bytes(`\uFEFF${JSON.stringify(request, null, 2)}\r\n`)), request);
});

Deno.test("each mistake in a request has its own code, and is a usage error", () => {
  const mistakes: [string | Uint8Array, string][] = [
    [withField({ query: "x".repeat(1 << 20) }), "input_too_large"],
    [new Uint8Array([0x7B, 0xFF, 0x7D]), "invalid_utf8"],
    ...["", "[]", "null", "{", `${withField({})} {}`].map((text): [string, string] => [text, "invalid_json"]),
    ['{"query":"q"}', "unsupported_version"],
    [withField({ version: "1" }), "unsupported_version"],
    [withField({ version: 2, novelty: 1 }), "unsupported_version"],
    ['{"version":1,"Query":"q"}', "unknown_field"],
    [withField({ trace: { session_id: "mine" } }), "unknown_field"],
    [withField({ constructor: 1 }), "unknown_field"],
    ['{"version":1}', "missing_query"],
    [withField({ query: " \n" }), "empty_query"],
    [withField({ query: 7 }), "invalid_query"],
    [withField({ tier: "fast", providers: ["brave"] }), "invalid_providers"],
    ...Object.entries({
      tier: [null, "FAST"],
      recency: ["hour"],
      domain_filter: [[], "a.com", ["https://a.com"], ["a.com/x"], ["a.com\n$discard"], Array(17).fill("a.com")],
      providers: [[]],
      max_results: [0, 26, 1.5, "5"],
      merged_limit: [51],
      page_chars: [199, 4001],
      max_chars: [0],
      objective: ["成".repeat(1366)],
      search_queries: [["a", "b", "c", "d", "e"]],
      view: ["raw"],
      cache: [true],
    }).flatMap(([key, values]) =>
      values.map((value): [string, string] => [withField({ [key]: value }), `invalid_${key}`])
    ),
  ];
  for (const [input, code] of mistakes) {
    const given = typeof input === "string" ? bytes(input) : input;
    assert.throws(
      () => parseRequest(given),
      { code, status: "usage_error", action: "fix_input" },
      `${input}`.slice(0, 80),
    );
  }
});
