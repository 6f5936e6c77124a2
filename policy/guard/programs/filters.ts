/** Programs that pass text on, so that names and scripts can be followed through a pipeline. @module */
import { realOf } from "../paths/access.ts";
import { isKnown, type Stream, UNKNOWN, UNKNOWN_STREAM } from "../unknown.ts";
import { applyUsage, type Usage } from "./files.ts";
import { fromTable, type Invocation, type Programs } from "./invocation.ts";
import { parseOptions } from "./options.ts";
import { withEscapes } from "./printing.ts";

/** The text of these files, or of standard input when there are none. */
export function textOf(call: Invocation, paths: string[]): Stream {
  const streams = (paths.length > 0 ? paths : ["-"]).map((path) => call.content(path) ?? UNKNOWN_STREAM);
  return () => streams.map((stream) => call.inquiry.budget.scan(stream())).join("");
}

/** These print some of the lines that they are given. Taking them to print all leaves nothing out. */
const SELECTORS: Record<string, Usage> = {
  "cat tac": {},
  "head tail": { valued: "n c lines bytes s pid" },
  "sort shuf": { valued: "k t S T n key field-separator", reads: "files0-from", writes: "o output" },
  uniq: { valued: "f s w", writesSecond: true },
  cut: { valued: "d f c b delimiter fields characters bytes" },
};

function decoded(text: string): string {
  const digits = text.replace(/[\s=]/g, "");
  return /^[A-Za-z\d+/]*$/.test(digits) && digits.length % 4 !== 1 ? atob(digits) : UNKNOWN;
}

function translated(text: string, [from = "", to = ""]: string[], deletes: boolean): string {
  const spelled = (set: string): string =>
    withEscapes(set.slice(0, 256)).replace("[:lower:]", "a-z").replace("[:upper:]", "A-Z").replace(
      /(\w)-(\w)/g,
      (_, a, b) =>
        String.fromCharCode(
          ...Array.from({ length: b.charCodeAt(0) - a.charCodeAt(0) + 1 }, (_, i) => a.charCodeAt(0) + i),
        ),
    );
  const [old, fresh] = [spelled(from), spelled(to)];
  return text.replace(/[^]/g, (c) => !old.includes(c) ? c : deletes ? "" : fresh[old.indexOf(c)] ?? fresh.at(-1) ?? c);
}

/** Programs that print what they read, or a simple change of it. */
export const FILTERS: Programs = {
  ...fromTable(SELECTORS, (call, usage) => {
    // For `sort`, -n takes no value.
    const valued = call.program === "sort" ? usage.valued?.replace(" n ", " ") : usage.valued;
    return textOf(call, applyUsage(call, { ...usage, valued, operands: "read" }).operands);
  }),
  tee(call): Stream {
    for (const path of applyUsage(call, { operands: "write" }).operands) {
      call.inquiry.fences.disk.written.set(realOf(call, path), call.input);
    }
    return call.input;
  },
  base64(call): Stream {
    const { operands, has } = applyUsage(call, {
      operands: "read",
      valued: "w wrap",
      reads: "input",
      writes: "o output",
    });
    const text = textOf(call, operands);
    return () => has("d D decode") ? decoded(text()) : UNKNOWN;
  },
  rev(call): Stream {
    const text = textOf(call, applyUsage(call, { operands: "read" }).operands);
    return () => text().replace(/.+/g, (line) => [...line].reverse().join(""));
  },
  tr({ args, input }): Stream {
    const { operands, has } = parseOptions(args);
    return () => has("c C") || !operands.every(isKnown) ? UNKNOWN : translated(input(), operands, has("d"));
  },
};
