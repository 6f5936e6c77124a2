/** Removes keys from what a server sends. Other text stays whole, since a tool's result may need any id or token. @module */
import { isObject, type Json, type JsonObject } from "../home/json_value.ts";
import { occurrences, REDACTED, replaceSpans } from "../home/redaction/span.ts";

/** A text without these secrets. */
export function scrubText(text: string, secrets: string[]): string {
  return replaceSpans(text, secrets.flatMap((secret) => occurrences(text, secret)), REDACTED);
}

/** A resource's base64, with its bytes redacted if they hold a secret. */
function scrubBlob(blob: string, secrets: string[]): string {
  if (!/^[A-Za-z\d+/]*={0,2}$/.test(blob) || blob.length % 4 !== 0) return scrubText(blob, secrets);
  const text = new TextDecoder().decode(Uint8Array.fromBase64(blob));
  const scrubbed = scrubText(text, secrets);
  return scrubbed === text ? blob : new TextEncoder().encode(scrubbed).toBase64();
}

function scrubValue(value: Json, secrets: string[]): Json {
  if (typeof value === "string") return scrubText(value, secrets);
  if (typeof value === "number") return value > 99_999 && secrets.includes(String(value)) ? REDACTED : value;
  if (Array.isArray(value)) return value.map((item) => scrubValue(item, secrets));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      scrubText(key, secrets),
      key === "blob" && typeof item === "string" ? scrubBlob(item, secrets) : scrubValue(item, secrets),
    ]),
  );
}

/** A JSON-RPC message without these secrets. */
export function scrubMessage(message: JsonObject, secrets: string[]): JsonObject {
  const { id, ...rest } = message;
  return { ...scrubValue(rest, secrets) as JsonObject, ...id !== undefined && { id } };
}
