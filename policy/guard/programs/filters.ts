/**
 * Programs that filter text. The guard models their output, so that it can follow paths and scripts through a pipeline.
 * @module
 */
import { realPathOf } from "../paths/access.ts";
import { isKnown, type Stream, UNKNOWN, UNKNOWN_STREAM } from "../unknown.ts";
import { applyUsage, type ArgumentUsage } from "./files.ts";
import { fromTable, type Invocation, type ProgramModels } from "./invocation.ts";
import { parseOptions } from "./options.ts";
import { decodeEscapes } from "./printers.ts";

/** The text of these files, or of standard input when there are none. */
export function streamOfFiles(call: Invocation, paths: string[]): Stream {
  const streams = (paths.length > 0 ? paths : ["-"]).map((path) => call.content(path) ?? UNKNOWN_STREAM);
  return () => streams.map((stream) => call.check.budget.scan(stream())).join("");
}

/**
 * These programs print some of their input lines. The guard assumes that they print all of them, so that it misses
 * none.
 */
const LINE_SELECTORS: Record<string, ArgumentUsage> = {
  "cat tac": {},
  "head tail": { valued: "n c lines bytes s pid" },
  "sort shuf": { valued: "k t S T n key field-separator", reads: "files0-from", writes: "o output" },
  uniq: { valued: "f s w", writesSecond: true },
  cut: { valued: "d f c b delimiter fields characters bytes" },
};

function decodeBase64(text: string): string {
  const digits = text.replace(/[\s=]/g, "");
  return /^[A-Za-z\d+/]*$/.test(digits) && digits.length % 4 !== 1 ? atob(digits) : UNKNOWN;
}

function translate(text: string, [from = "", to = ""]: string[], deletes: boolean): string {
  const expandSet = (set: string): string =>
    decodeEscapes(set.slice(0, 256)).replace("[:lower:]", "a-z").replace("[:upper:]", "A-Z").replace(
      /(\w)-(\w)/g,
      (_, a, b) =>
        String.fromCharCode(
          ...Array.from({ length: b.charCodeAt(0) - a.charCodeAt(0) + 1 }, (_, i) => a.charCodeAt(0) + i),
        ),
    );
  const [old, replacements] = [expandSet(from), expandSet(to)];
  const replace = (c: string): string => deletes ? "" : replacements[old.indexOf(c)] ?? replacements.at(-1) ?? c;
  return text.replace(/[^]/g, (c) => old.includes(c) ? replace(c) : c);
}

export const FILTERS: ProgramModels = {
  ...fromTable(LINE_SELECTORS, (call, usage) => {
    // For `sort`, -n takes no value.
    const valued = call.program === "sort" ? usage.valued?.replace(" n ", " ") : usage.valued;
    return streamOfFiles(call, applyUsage(call, { ...usage, valued, operands: "read" }).operands);
  }),
  tee(call): Stream {
    for (const path of applyUsage(call, { operands: "write" }).operands) {
      call.check.disk.written.set(realPathOf(call, path), call.input);
    }
    return call.input;
  },
  base64(call): Stream {
    const usage: ArgumentUsage = { operands: "read", valued: "w wrap", reads: "input", writes: "o output" };
    const { operands, has } = applyUsage(call, usage);
    const text = streamOfFiles(call, operands);
    return () => has("d D decode") ? decodeBase64(text()) : UNKNOWN;
  },
  rev(call): Stream {
    const text = streamOfFiles(call, applyUsage(call, { operands: "read" }).operands);
    return () => text().replace(/.+/g, (line) => [...line].reverse().join(""));
  },
  tr({ args, input }): Stream {
    const { operands, has } = parseOptions(args);
    return () => has("c C") || !operands.every(isKnown) ? UNKNOWN : translate(input(), operands, has("d"));
  },
};
