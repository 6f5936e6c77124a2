/** Loopback servers in place of providers and exporters, and a scope to search in from this process. @module */
import { redactShapes } from "../../../home/redaction/mod.ts";
import { checkRequest } from "../../../packs/search/request.ts";
import type { WebSearchScope } from "../../../packs/search/scope.ts";
import { searchWeb } from "../../../packs/search/search.ts";
import { readRecords } from "../../../packs/search/trace/log.ts";
import { traceScrubber } from "../../../packs/search/trace/scrub.ts";

// deno-lint-ignore no-explicit-any
export type Any = any;

export interface ReceivedRequest {
  path: string;
  query: Record<string, string>;
  headers: Record<string, string>;
  body: Any;
}

/** Serves `answer`, which a test may replace. A plain value is sent as JSON, and `undefined` never answers. */
export function serve(answer: (sentRequest: ReceivedRequest) => Any) {
  const closed = Promise.withResolvers<Response>();
  const server: Deno.HttpServer<Deno.NetAddr> = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    async (request) => {
      const [{ pathname, searchParams }, text] = [new URL(request.url), await request.text()];
      const [query, headers] = [Object.fromEntries(searchParams), Object.fromEntries(request.headers)];
      const sentRequest = { path: pathname, query, headers, body: text && JSON.parse(text) };
      mock.received.push(sentRequest);
      const reply: Any = await mock.answer(sentRequest);
      return reply === undefined ? closed.promise : reply instanceof Response ? reply : Response.json(reply);
    },
  );
  const mock = {
    url: `http://127.0.0.1:${server.addr.port}`,
    received: [] as ReceivedRequest[],
    answer,
    [Symbol.asyncDispose]: () => (closed.resolve(new Response()), server.shutdown()),
  };
  return mock;
}

/** A JSON reply with a status. */
export const reply = (status: number, body: Any, headers = {}) => Response.json(body, { status, headers });

/** Each provider's documented reply, with these addresses in it. */
export const REPLIES = {
  searxng: (urls: string[]) => ({
    results: urls.map((url) => ({ url, title: `On ${url}`, content: "From SearXNG", publishedDate: null })),
    unresponsive_engines: [],
  }),
  brave: (urls: string[]) => ({
    type: "search",
    query: { original: "q" },
    web: {
      results: urls.map((url) => ({
        url,
        title: `On ${url}`,
        description: "From Brave",
        page_age: "2026-01-02T03:04:05",
      })),
    },
  }),
  tavily: (urls: string[]) => ({
    request_id: "t1",
    results: urls.map((url) => ({ url, title: `On ${url}`, content: "From Tavily", score: 0.5 })),
  }),
  jevlin: (urls: string[]) => ({
    request_id: "j1",
    merged: urls.map((url, at) => ({
      url,
      title: `On ${url}`,
      excerpt: "From Jevlin",
      published: null,
      best_rank: at + 1,
    })),
    indexes: { by_provider: [{ provider: "exa", status: "ok", results: urls.length, latency_ms: 4 }] },
    usage: { cost_micros: 9 },
  }),
};

/** The spans that an OTLP endpoint got, with their attributes as plain values. */
export function spansIn(requests: ReceivedRequest[]): Any[] {
  return requests.flatMap(({ body }) => body.resourceSpans[0].scopeSpans[0].spans).map((span) => ({
    ...span,
    attributes: Object.fromEntries(span.attributes.map(({ key, value }: Any) => [key, Object.values(value)[0]])),
  }));
}

/** The settings and keys for providers at these addresses. */
export function providerConfig(providers: Record<string, string>, more = "") {
  const keyed = Object.entries(providers).filter(([name]) => name !== "searxng");
  return {
    toml: `${more}\n${
      Object.entries(providers).map(([name, url]) => `[providers.${name}]\nurl = "${url}"\n`).join("")
    }`,
    keys: new Map(keyed.flatMap(([name, url]) => [
      [`${name.toUpperCase()}_API_KEY`, `key-of-${name}`],
      [`${name.toUpperCase()}_ORIGIN`, url],
    ])),
  };
}

/** A scope in a temporary folder, for Ada on the machine `adas-laptop`. */
export function scratchScope(providers: Record<string, string>, more = "") {
  const folder = Deno.makeTempDirSync();
  const { toml, keys } = providerConfig(providers, more);
  const scope: WebSearchScope = {
    places: {
      settings: `${folder}/search.toml`,
      preferences: `${folder}/preferences.json`,
      traces: `${folder}/traces`,
      keyAdvice: (name) => `as ${name}`,
    },
    readKeys: () => keys,
    loadScrubber: () => Promise.resolve(traceScrubber(redactShapes, { home: "/home/ada", hostname: "adas-laptop" })),
  };
  Deno.writeTextFileSync(scope.places.settings, toml);
  return {
    ...scope,
    folder,
    keys,
    search: (fields: object = {}, ticket?: string): Promise<Any> =>
      searchWeb(scope, checkRequest({ version: 1, query: "basil", ...fields }), { harness: "cli", ticket }),
    records: (): Any[] => readRecords(scope.places.traces, "", 1000),
    [Symbol.dispose]: () => Deno.removeSync(folder, { recursive: true }),
  };
}
