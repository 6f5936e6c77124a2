/** Reads `search.toml`. The path always comes from `SearchPlaces`, never from the working directory. @module */
import { readFile } from "../../home/disk.ts";
import { KevinError, messageOf } from "../../home/error.ts";
import { isObject, type Json, type JsonObject } from "../../home/json.ts";
import { parseToml } from "../../home/merge/toml_text.ts";
import { grantFor } from "../host_list.ts";
import { CATALOGUE, type ProviderName } from "./catalogue.ts";
import { SearchFailure } from "./failure.ts";
import type { SearchPlaces } from "./places.ts";
import { type Tier, TIER_NAMES } from "./request.ts";

/** A provider that the user has set up. */
export interface ProviderSettings {
  name: ProviderName;
  /** The base URL, without a trailing `/`. */
  url: string;
}

export interface SearchSettings {
  /** In the file's order, which is the order in which they are asked. */
  providers: ProviderSettings[];
  tier?: Tier;
  timeoutSeconds?: number;
  isTraced: boolean;
  /** The URL to which spans are posted. */
  otlp?: string;
  /** The Jevlin provider, if the user forwards traces and turn reports to it. */
  forwardTo?: ProviderSettings;
  reportsTurns: boolean;
}

function refuse(problem: string): never {
  throw new KevinError(problem);
}

/** Unknown keys are refused, because a misspelt one would silently leave a default in force. */
function table(value: Json | undefined, name: string, keys: string[]): JsonObject {
  if (value === undefined) return {};
  if (!isObject(value)) return refuse(`${name} must be a table, written [${name}]`);
  const unknown = Object.keys(value).find((key) => !keys.includes(key));
  if (unknown === undefined) return value;
  const hint = /key|token/i.test(unknown) ? ", and keys belong in the .env file" : "";
  return refuse(`${name && `${name}.`}${unknown} is not a setting; use ${keys.join(", ")}${hint}`);
}

function flag(value: Json | undefined, name: string): boolean | undefined {
  return value === undefined || typeof value === "boolean" ? value : refuse(`${name} must be true or false`);
}

function baseUrl(value: Json | undefined, name: string): string {
  const url = typeof value === "string" ? URL.parse(value) : null;
  if (!url || !/^https?:$/.test(url.protocol) || !/^(?:[\w.-]+|\[[\da-f:]+\])$/.test(url.hostname)) {
    return refuse(`${name} must be a URL in quotes that starts with http:// or https://`);
  }
  if (url.username || url.password || url.search) refuse(`${name} must have no password or ?query in it`);
  return url.origin + url.pathname.replace(/\/+$/, "");
}

function interpret(file: JsonObject): SearchSettings {
  const top = table(file, "", ["tier", "timeout_seconds", "providers", "trace", "miner"]);
  const trace = table(top.trace, "trace", ["enabled", "otlp_endpoint", "forward_to_jevlin"]);
  const miner = table(top.miner, "miner", ["turn_end"]);
  const providers = Object.entries(table(top.providers, "providers", Object.keys(CATALOGUE))).map(([key, value]) => {
    const name = key as ProviderName;
    const { url = CATALOGUE[name].url } = table(value, `providers.${name}`, ["url"]);
    return { name, url: baseUrl(url, `providers.${name}.url`) };
  });
  const tier = TIER_NAMES.find((name) => name === top.tier);
  if (tier !== top.tier) refuse(`tier must be one of ${TIER_NAMES.join(", ")}`);
  const timeoutSeconds = top.timeout_seconds;
  if (
    timeoutSeconds !== undefined && !(typeof timeoutSeconds === "number" && timeoutSeconds > 0 && timeoutSeconds <= 60)
  ) {
    return refuse("timeout_seconds must be a number above 0, and at most 60");
  }
  const isTraced = flag(trace.enabled, "trace.enabled") ?? true;
  const otlp = trace.otlp_endpoint === undefined ? undefined : baseUrl(trace.otlp_endpoint, "trace.otlp_endpoint");
  const forwardTo = flag(trace.forward_to_jevlin, "trace.forward_to_jevlin")
    ? providers.find(({ name }) => name === "jevlin") ?? refuse("trace.forward_to_jevlin needs [providers.jevlin]")
    : undefined;
  return {
    providers,
    tier,
    timeoutSeconds,
    isTraced,
    otlp: isTraced ? otlp?.replace(/(?:\/v1\/traces)?$/, "/v1/traces") : undefined,
    forwardTo: isTraced ? forwardTo : undefined,
    reportsTurns: (flag(miner.turn_end, "miner.turn_end") ?? false) && isTraced,
  };
}

/** Reads a settings file. A missing file means that no provider is set up. */
export function readSearchSettings(path: string): SearchSettings {
  try {
    return interpret(parseToml(readFile(path) ?? "", path));
  } catch (error) {
    const reason = messageOf(error);
    throw new SearchFailure(
      "config_unreadable",
      reason.startsWith("Cannot") ? reason : `Cannot use ${path}: ${reason}.`,
    );
  }
}

/** The `host:port` grants for the URLs in a settings file. An unreadable file grants none. */
export function networkGrantsIn(path: string): string[] {
  try {
    const { providers, otlp } = readSearchSettings(path);
    return [...providers.map(({ url }) => url), ...otlp ? [otlp] : []].map((url) => grantFor(new URL(url)));
  } catch (error) {
    if (error instanceof SearchFailure) return [];
    throw error;
  }
}

/** What to do when there is no provider. */
export function setupAdvice({ settings, keyAdvice }: SearchPlaces): string {
  return `No search provider is set up, so the host's own search stays the default. Add one to ${settings}:

  [providers.searxng]   # your own SearXNG, which needs no key
  url = "http://127.0.0.1:8888"

Or add [providers.brave], and store its key ${keyAdvice("BRAVE_API_KEY")}. Likewise for tavily and jevlin.`;
}
