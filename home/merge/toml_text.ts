import { parse, stringify } from "toml";
import { KevinError, messageOf } from "../error.ts";
import type { JsonObject } from "../json.ts";
import { canonicalJson } from "./entries.ts";

/** Reads TOML that a person may have edited. `name` is for errors. */
export function parseToml(text: string, name: string): JsonObject {
  try {
    return parse(text.replace(/^\uFEFF/, "")) as JsonObject;
  } catch (error) {
    // The rest of the parser's message quotes the file, which may hold a key.
    const line = (error as { line?: number }).line;
    const reason = messageOf(error).split("\n")[0];
    throw new KevinError(`Cannot read ${name}: line ${line}: ${reason}. Nothing was changed; fix that line.`);
  }
}

/** Valid TOML text changed to hold `wanted`, with its comments and layout kept. */
export async function editToml(text: string, wanted: JsonObject, name: string): Promise<string> {
  const present = parseToml(text, name);
  if (canonicalJson(present) === canonicalJson(wanted)) return text;
  if (text.trim() === stringify(present).trim()) return `${stringify(wanted).trim()}\n`;
  const { patch } = await import("@decimalturn/toml-patch");
  const patched = patch(text, wanted, { inlineTableStart: Number.MAX_SAFE_INTEGER });
  if (canonicalJson(parseToml(patched, name)) === canonicalJson(wanted)) return patched;
  throw new KevinError(`Cannot update ${name} and keep its layout. Nothing was changed; move it aside and try again.`);
}
