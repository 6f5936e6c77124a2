/** Validates a search request by hand, because loading zod would slow every search. @module */
import { utf8Bytes } from "../../home/byte_budget.ts";
import { isObject, type Json } from "../../home/json.ts";
import { clip } from "../../home/text.ts";
import { SearchFailure } from "./failure.ts";

/** The tiers, from the least effort to the most. */
export const TIER_NAMES = ["fast", "balanced", "max"] as const;

export type Tier = typeof TIER_NAMES[number];

export const RECENCIES = ["day", "week", "month", "year"] as const;

export const MAX_REQUEST_BYTES = 1024 * 1024;

export interface SearchRequest {
  version: 1;
  query: string;
  tier?: Tier;
  recency?: typeof RECENCIES[number];
  domain_filter?: string[];
  providers?: string[];
  max_results?: number;
  merged_limit?: number;
  page_chars?: number;
  max_chars?: number;
  objective?: string;
  search_queries?: string[];
  view?: "merged" | "full";
  cache?: "default" | "refresh";
}

type Rule = [wanted: string, isValid: (value: Json) => boolean];

const oneOf = (...names: string[]): Rule => [`one of ${names.join(", ")}`, (value) => names.some((n) => n === value)];

const integerIn = (least: number, most: number): Rule => [
  most === Infinity ? `a whole number from ${least}` : `a whole number from ${least} to ${most}`,
  (value) => typeof value === "number" && Number.isInteger(value) && value >= least && value <= most,
];

const listOf = (most: number, [wanted, isValid]: Rule): Rule => [
  `a list of 1 to ${most} items, each ${wanted}`,
  (value) => Array.isArray(value) && value.length > 0 && value.length <= most && value.every(isValid),
];

const SHORT_TEXT: Rule = [
  "text of at most 4096 bytes",
  (value) => typeof value === "string" && /\S/.test(value) && utf8Bytes(value) <= 4096,
];

const HOSTNAME: Rule = [
  "a bare hostname such as example.com",
  (value) =>
    typeof value === "string" && value.length <= 253 &&
    /^[\w\u00C0-\uD7FF-]+(?:\.[\w\u00C0-\uD7FF-]+)*$/.test(value) &&
    URL.canParse(`https://${value}`),
];

const OPTIONS: Record<string, Rule> = {
  tier: oneOf(...TIER_NAMES),
  recency: oneOf(...RECENCIES),
  domain_filter: listOf(16, HOSTNAME),
  providers: listOf(16, ["a provider's name", (value) => typeof value === "string" && /^[\w-]{1,64}$/.test(value)]),
  max_results: integerIn(1, 25),
  merged_limit: integerIn(1, 50),
  page_chars: integerIn(200, 4000),
  max_chars: integerIn(1, Infinity),
  objective: SHORT_TEXT,
  search_queries: listOf(4, SHORT_TEXT),
  view: oneOf("merged", "full"),
  cache: oneOf("default", "refresh"),
};

/** Validates a request. Throws a `SearchFailure` that names the invalid field. */
export function checkRequest(value: unknown): SearchRequest {
  if (!isObject(value)) throw new SearchFailure("invalid_json", "The request must be one JSON object.");
  const { version, query, ...options } = value;
  // For another version, report the version and not its unknown fields.
  const unknown = (version ?? 1) === 1 ? Object.keys(options).find((key) => !Object.hasOwn(OPTIONS, key)) : undefined;
  if (unknown !== undefined) {
    const known = ["version", "query", ...Object.keys(OPTIONS)].join(", ");
    throw new SearchFailure("unknown_field", `The request has no field "${clip(unknown, 60)}". It takes ${known}.`);
  }
  if (version !== 1) throw new SearchFailure("unsupported_version", 'The request must have "version": 1.');
  if (query === undefined || query === null) throw new SearchFailure("missing_query", "The request has no query.");
  if (typeof query !== "string") throw new SearchFailure("invalid_query", "query must be a string.");
  if (query.trim() === "") throw new SearchFailure("empty_query", "The query is blank. Say what to search for.");
  for (const [key, option] of Object.entries(options)) {
    const [wanted, isValid] = OPTIONS[key]!;
    if (!isValid(option)) throw new SearchFailure(`invalid_${key}`, `${key} must be ${wanted}, or be left out.`);
  }
  if (options.providers && options.tier === "fast") {
    throw new SearchFailure("invalid_providers", "The fast tier picks its own provider. Leave out tier or providers.");
  }
  return value as unknown as SearchRequest;
}

/** Parses and validates a request from standard input. */
export function parseRequest(bytes: Uint8Array): SearchRequest {
  if (bytes.length > MAX_REQUEST_BYTES) throw new SearchFailure("input_too_large", "The request is over 1 MiB.");
  try {
    return checkRequest(JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes)));
  } catch (error) {
    if (error instanceof TypeError) throw new SearchFailure("invalid_utf8", "The request is not UTF-8 text.");
    if (!(error instanceof SyntaxError)) throw error;
    const example = '{"version":1,"query":"…"}';
    throw new SearchFailure("invalid_json", `The request must be one JSON object and nothing else: ${example}.`);
  }
}
