/**
 * Sends each key only to its provider's origin. Settings can be shared, pulled or mistyped, so a different origin must
 * also be stored beside the key, as in `BRAVE_ORIGIN`.
 * @module
 */
import { readFile, stat } from "../../home/disk.ts";
import { parseDotenv } from "../../home/dotenv.ts";
import { isTlsOrLoopback } from "../host_list.ts";
import { CATALOGUE, OTLP_HEADERS } from "./catalogue.ts";
import { SearchFailure } from "./failure.ts";
import { machineKeysFile, type SearchPlaces } from "./places.ts";
import type { ProviderSettings } from "./settings.ts";

/** Secrets by name. */
export type Keys = ReadonlyMap<string, string>;

const HEADER_VALUE = /^[\x20-\x7E]+$/;

/** The keys for searches outside a home. */
export function readMachineKeys(): Keys {
  const path = machineKeysFile();
  if (((stat(path)?.mode ?? 0) & 0o077) !== 0) {
    throw new SearchFailure("config_unreadable", `Other users can open ${path}. Run \`chmod 600\` on it.`);
  }
  return parseDotenv(readFile(path) ?? "");
}

function requireOrigin(secret: string, url: string, own: string | undefined, keys: Keys, places: SearchPlaces): void {
  const binding = secret.replace(/_.*/, "_ORIGIN");
  const { origin } = new URL(url);
  if (!isTlsOrLoopback(new URL(url))) {
    throw new SearchFailure("key_origin_mismatch", `${secret} is not sent to ${origin}, which is not https.`);
  }
  if (URL.parse(keys.get(binding) || own || "")?.origin === origin) return;
  throw new SearchFailure(
    "key_origin_mismatch",
    `${secret} does not belong to ${origin}, so it was not sent. ` +
      `If that address is right, the user can store the address ${places.keyAdvice(binding)}.`,
  );
}

/** The key to send to a provider, or `""` for one that needs none. */
export function providerKey({ name, url }: ProviderSettings, keys: Keys, places: SearchPlaces): string {
  const { title, key: secret, url: own } = CATALOGUE[name];
  if (!secret) return "";
  const key = keys.get(secret)?.trim();
  if (!key) throw new SearchFailure("not_connected", `${title} has no key. Store it ${places.keyAdvice(secret)}.`);
  if (!HEADER_VALUE.test(key)) {
    throw new SearchFailure(
      "not_connected",
      `${secret} has a line break or a character that no key has. Store it again.`,
    );
  }
  requireOrigin(secret, url, own, keys, places);
  return key;
}

/** The headers to send to the OTLP endpoint, written as in `OTEL_EXPORTER_OTLP_HEADERS`. */
export function otlpHeaders(url: string, keys: Keys, places: SearchPlaces): Record<string, string> {
  const text = keys.get(OTLP_HEADERS)?.trim();
  if (!text) return {};
  requireOrigin(OTLP_HEADERS, url, undefined, keys, places);
  const pairs = [...new URLSearchParams(text.replace(/[+&]/g, encodeURIComponent).replaceAll(",", "&"))]
    .map(([name, value]) => [name.trim(), value.trim()] as const);
  if (pairs.every(([name, value]) => /^[\w-]+$/.test(name) && HEADER_VALUE.test(value))) {
    return Object.fromEntries(pairs);
  }
  throw new SearchFailure("config_unreadable", `${OTLP_HEADERS} must be written as name=value,name=value.`);
}
