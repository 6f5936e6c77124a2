/** Reads the options that `bin/kevin` passes to a hook, and the payload that the host sends. @module */
import { readStdin } from "../home/bounded_read.ts";
import { KevinError } from "../home/error.ts";
import { isObject, type JsonObject, parseJson } from "../home/json_value.ts";

// Deno reports each missing file with an error, and collecting its stack costs more than the call. No hook shows a stack.
Error.stackTraceLimit = 0;

/**
 * The value of `--name=value` or `--name value`. `bin/kevin` ends the arguments with the home's real path, and in a
 * linked folder adds `--project`.
 */
export function option(name: string): string | undefined {
  const at = Deno.args.findLastIndex((arg) => arg === `--${name}` || arg.startsWith(`--${name}=`));
  if (at < 0) return undefined;
  return Deno.args[at] === `--${name}` ? Deno.args[at + 1] : Deno.args[at]!.slice(name.length + 3);
}

/** The JSON object on standard input. */
export function readPayload(maxBytes = 32 * 1024 * 1024): JsonObject {
  const { bytes, isCut } = readStdin(maxBytes);
  if (isCut) throw new KevinError(`The host's payload is over ${maxBytes >> 20} MiB.`);
  const text = new TextDecoder().decode(bytes);
  if (text.trim() === "") throw new KevinError("The host's payload is empty: expected one JSON object on stdin.");
  const payload = parseJson(text);
  if (isObject(payload)) return payload;
  throw new KevinError("The host's payload is not one JSON object.");
}
