/**
 * Gemini's searches know no deny rules, so the guard filters their results. Where a search may open a protected file,
 * the result's form, count and cut-off would tell whether that file matched, and so its text could be guessed. Gemini is
 * then asked for plain matches, and the guard writes the result from the other files alone.
 * @module
 */
import { dirname, resolve } from "path";
import { ifAccessible, realPath, stat } from "../../home/disk.ts";
import { isObject, type JsonObject, textIn } from "../../home/json_value.ts";
import { requiredText, workingDirectory } from "../common/hook_protocol.ts";
import type { FileVerdict, SearchResult } from "../hooks.ts";
import { readingsOf } from "./path_readings.ts";
import { STAMP_FIELD } from "./stamp.ts";

/** The name of Gemini's tool that searches the text of files. */
export const GREP = "grep_search";

/** The input field that keeps what the model asked of a result that the guard is to write. */
const WANTED_FIELD = `${STAMP_FIELD}_wanted`;

/** Gemini's own default. */
const DEFAULT_MATCHES = 100;

/** How many more matches Gemini is asked for, so that those in protected files displace no others. */
const SPARE_MATCHES = 10_000;

/**
 * Without ripgrep, Gemini gives the pattern to `git grep` as a bare argument, where a leading dash would make it an
 * option that can run a program. A newline would be repeated in the result's heading, and could pass for a match.
 */
function safePattern({ pattern, fixed_strings }: JsonObject): JsonObject {
  if (typeof pattern !== "string" || !/^-|\n/.test(pattern)) return {};
  const expression = fixed_strings ? pattern.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") : pattern;
  return { pattern: expression.replace(/^-/, "[-]").replaceAll("\n", "\\n"), fixed_strings: false };
}

/** The changes to the input of a `grep_search` of `folder`. */
export function searchInput(input: JsonObject, folder: string, mayFind: FileVerdict["mayFindProtected"]): JsonObject {
  const glob = textIn(input.include_pattern)?.replaceAll("\n", "?");
  const changes = { ...safePattern(input), ...glob && { include_pattern: glob } };
  if (!mayFind(folder, glob)) return changes;
  const limit = Math.min(Number(input.total_max_matches) || DEFAULT_MATCHES, SPARE_MATCHES);
  return {
    ...changes,
    [WANTED_FIELD]: { limit, namesOnly: input.names_only === true },
    total_max_matches: limit + SPARE_MATCHES,
    names_only: false,
    // Otherwise Gemini chooses the amount of context by the number of matches.
    context: input.context ?? 0,
  };
}

/** A file in a result, and the lines that are shown of it. */
interface Found {
  path: string;
  lines: string[];
}

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

/** Gemini passes on a path as `git grep` prints it: in quotes and with escaped bytes, unless it is plain ASCII. */
function unquoted(path: string): string {
  if (!/^".*"$/.test(path)) return path;
  const bytes = path.slice(1, -1).replace(
    /\\([0-7]{3})|\\(.)/g,
    (_, octal, letter) => octal ? String.fromCharCode(parseInt(octal, 8)) : ESCAPES[letter] ?? letter,
  );
  return new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
}

function foundIn(text: string, hasLines: boolean): Found[] {
  if (!hasLines) return text.split("\n").slice(1).map((path) => ({ path: unquoted(path), lines: [] }));
  return [...text.matchAll(/(?<=\n)File: ([^\n]*)((?:\nL\d+[:-][^\n]*)*)/g)]
    .map(([, path, lines]) => ({ path: unquoted(path!), lines: lines!.split("\n").slice(1) }));
}

/** The result that shows these files, up to a number of matches. */
function resultText(files: Found[], limit: number, namesOnly: boolean): string {
  const shown: string[] = [];
  let matches = 0;
  for (const { path, lines } of files) {
    shown.push(namesOnly || lines.length === 0 ? path : `File: ${path}`);
    for (const line of lines) {
      if (/^L\d+:/.test(line)) matches++;
      if (matches <= limit && !namesOnly) shown.push(line);
    }
    if (matches >= limit) {
      shown.push(`Only the first ${limit} matches are shown.`);
      break;
    }
  }
  return `The search ran, without protected files. ${
    shown.length ? `It found:\n${shown.join("\n")}` : "It found nothing."
  }`;
}

/** The result of `grep_search` or `glob` in an AfterTool payload. A hook can replace a result only by blocking it. */
export function readSearchResult(payload: JsonObject, home: string): SearchResult | undefined {
  if (payload.hook_event_name !== "AfterTool") return undefined;
  const input = isObject(payload.tool_input) ? payload.tool_input : {};
  const folder = resolve(workingDirectory(payload, home), textIn(input.dir_path) ?? "");
  const searched = realPath(readingsOf(folder, "/").at(-1)!);
  const cwd = stat(searched)?.isFile ? dirname(searched) : searched;
  const text = requiredText(payload, "tool_response", "llmContent").replace(/\n?<\/?untrusted_context[^>]*>\n?/g, "");
  const files = foundIn(text, payload.tool_name === GREP && !input.names_only);
  const wanted = input[WANTED_FIELD];
  return {
    cwd,
    paths: files.map(({ path }) => path),
    reply(hidden): JsonObject {
      const isWanted = isObject(wanted) && /^(Found|No matches)/.test(text);
      if (!isWanted && hidden.size === 0) return {};
      // A path that leads nowhere has been misread, and so has not been judged.
      const shown = files.filter(({ path }) => !hidden.has(path) && ifAccessible(() => stat(resolve(cwd, path))));
      const [limit, namesOnly] = isWanted ? [Number(wanted.limit), wanted.namesOnly === true] : [Infinity, false];
      return { decision: "deny", reason: resultText(shown, limit, namesOnly) };
    },
  };
}
