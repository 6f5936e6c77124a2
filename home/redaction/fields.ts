/** Finds secrets whose name is not joined to them by a sign: in name and value pairs, calls, and a table's columns. @module */
import { isFlagValue, isReference, secretKind } from "./names.ts";
import type { Span } from "./span.ts";
import { fitsKind, isOrdinaryWord, isPath, isUnlikeWords } from "./values.ts";

const NAME = String.raw`([\w.-]{2,64})`;
const QUOTED = String.raw`["']([^\n"']{1,512})["']`;
const VALUE = String.raw`(?:${QUOTED}|([^\s"'\x60]{1,512})(?=[ \t]*(?:\r?\n|$|[&;#\x60])))`;

/** In each pattern the first group is a name, and the last one that matched is its value. */
const PAIRS = [
  // Kubernetes, ECS and XML settings.
  String.raw`\b(?:[Nn]ame|[Kk]ey)["']?[:=] ?["']?${NAME}["']?,?\s{1,32}["']?[Vv]alue["']?[:=] ?${VALUE}`,
  String.raw`"(?:[Nn]ame|[Kk]ey)":"${NAME}","[Vv]alue":${QUOTED}`,
  String
    .raw`\b(?:define|put(?:env)?|[Ss]et(?:[Ee]nv|Property|Header|EnvironmentVariable)?)\( ?["']${NAME}["'], ?${QUOTED}`,
  String.raw`\b(?:set|with)([A-Z]\w{2,32})\(${QUOTED}\)`,
  String.raw`\b(?:ENV|setx|setenv|set -[gUx]{1,3}|config(?:ure)? set) (?:\S{1,200}:)?${NAME} +${VALUE}`,
  // A declaration with a type, and a block in YAML.
  String.raw`\b${NAME}(?:: ?(?:&?str|[Ss]tring)| string) ?= ?${QUOTED}`,
  String.raw`\b${NAME}: [|>]-?\r?\n[ \t]{1,32}${VALUE}`,
  String.raw`\b(PASSWORD) ${QUOTED}`,
].map((source) => new RegExp(source, "dg"));

function pairedSecrets(text: string): Span[] {
  const spans: Span[] = [];
  for (const pattern of PAIRS) {
    for (let match; (match = pattern.exec(text));) {
      const [kind, span] = [secretKind(match[1]!), match.indices!.findLast(Boolean)!];
      const value = text.slice(...span);
      if (isFlagValue(value) || isReference(value) || isOrdinaryWord(value) || isPath(value)) continue;
      if (kind && fitsKind(kind, value)) spans.push(span);
    }
  }
  return spans;
}

/** A heading of a column of passwords, after the separator that the table uses. */
const HEADING = /([|,;\t])[ "*]{0,8}password[ "*]{0,32}(?=\1|\r?\n)/gi;

/** The passwords in a markdown table, or in rows pasted from a spreadsheet. */
function columnSecrets(text: string): Span[] {
  const spans: Span[] = [];
  for (let heading; (heading = HEADING.exec(text));) {
    const separator = heading[1]!;
    const start = text.lastIndexOf("\n", heading.index) + 1;
    const column = text.slice(start, heading.index).split(separator).length;
    let width: number | undefined;
    let at = start;
    while (at < text.length) {
      const end = text.indexOf("\n", at) + 1 || text.length;
      const cells = text.slice(at, end).split(separator);
      if (cells.length !== (width ??= cells.length)) break;
      const value = /^[\s"`]*([^\s"`]{1,256})[\s"`]*$/.exec(cells[column]!.slice(0, 512))?.[1];
      if (value && !isReference(value) && isUnlikeWords(value, true)) {
        const from = text.indexOf(value, at + cells.slice(0, column).join(separator).length);
        spans.push([from, from + value.length]);
      }
      at = end;
    }
    HEADING.lastIndex = at;
  }
  return spans;
}

/** Finds the values in pairs and columns that are named as secrets. */
export function fieldSecrets(text: string): Span[] {
  return pairedSecrets(text).concat(columnSecrets(text));
}
