/** Merges two versions of a markdown file: its frontmatter by field, and its body by line. @module */
import { fieldName, type Fields, keyFor, valuesOf } from "../fields.ts";
import { bodyStart, FrontmatterError, parseMarkdown, withFields } from "../frontmatter.ts";
import { writtenDay } from "../written_date.ts";
import { linesOf, mergeLines } from "./lines.ts";
import { agreed, type Decisions, type Dispute, type Divergence, laterSide, mergeSets } from "./sides.ts";

/** A field that is set together with another, and so comes from the side whose value of that one stands. */
const COMPANIONS: Record<string, string> = { closed: "status", moved_from: "project" };

/** A merged file, in its two parts. */
export interface MergedMarkdown extends Decisions {
  /** The frontmatter, with its `---` lines. */
  head: string;
  lines: string[];
  /** The disputes over fields, each written as `key: value`. */
  fieldDisputes: (Dispute & { key: string })[];
}

function fieldIn(text: string, key: string): unknown {
  try {
    return parseMarkdown(text, "").fields[key];
  } catch (error) {
    if (error instanceof FrontmatterError) return undefined;
    throw error;
  }
}

const isSameValue = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
const listOf = (value: unknown): unknown[] => [value ?? []].flat();
const dayOrder = (value: unknown): string => (writtenDay(valuesOf(value).join()) ?? "") + valuesOf(value).join();

async function mergeHeads({ path, base, sides }: Divergence): Promise<Pick<MergedMarkdown, "head" | "fieldDisputes">> {
  const texts = [base, ...sides.map(({ text }) => text)];
  const [was, ...own] = texts.map((text) => parseMarkdown(text, path).fields) as [Fields, Fields, Fields];
  const heads = texts.map((text) => text.slice(0, bodyStart(text))) as [string, string, string];
  const plain = agreed(...heads);
  if (plain) return { head: plain.value, fieldDisputes: [] };
  const fields: Fields = {};
  const fieldDisputes: MergedMarkdown["fieldDisputes"] = [];
  const keys = [...new Set(own.flatMap(Object.keys))];
  for (const key of keys) {
    const [values, name] = [own.map((fields) => fields[key]) as [unknown, unknown], fieldName(key) ?? ""];
    const plain = agreed(was[key], ...values);
    const byDay = values.toSorted((a, b) => dayOrder(a) < dayOrder(b) ? -1 : 1);
    if (plain) fields[key] = plain.value;
    else if (name === "updated" || name in COMPANIONS) fields[key] = byDay[1];
    else if (name === "created") fields[key] = byDay[0];
    else if (values.some(Array.isArray)) {
      fields[key] = mergeSets(listOf(was[key]), listOf(values[0]), listOf(values[1]));
    } else {
      const { side, day } = await laterSide(sides, (text, side) => isSameValue(fieldIn(text, key), values[side]));
      const [stands, replaced] = [side, 1 - side].map((at) => `${key}: ${valuesOf(values[at]).join(", ") || "none"}`);
      fields[key] = values[side];
      fieldDisputes.push({ key, stands: stands!, replaced: replaced!, day });
    }
  }
  for (const key of keys) {
    const leader = COMPANIONS[fieldName(key) ?? ""];
    const leading = (all: Fields): unknown => all[keyFor(all, leader!)];
    const winners = leader ? own.filter((side) => isSameValue(leading(side), leading(fields))) : [];
    if (winners.length === 1) fields[key] = winners[0]![key];
  }
  const changed = Object.entries(fields).filter(([key, value]) => !isSameValue(value, own[1][key]));
  return {
    head: changed.length > 0 ? withFields(heads[2], Object.fromEntries(changed), path) : heads[2],
    fieldDisputes,
  };
}

/** Merges a file. `split` cuts a body into the units that are merged. Broken frontmatter throws a `FrontmatterError`. */
export async function mergeMarkdown(
  divergence: Divergence,
  split: (body: string) => string[] = linesOf,
): Promise<MergedMarkdown> {
  const { base, sides } = divergence;
  const head = await mergeHeads(divergence);
  const units = (text: string): string[] => split(text.slice(bodyStart(text)));
  return { ...head, ...await mergeLines(units(base), [units(sides[0].text), units(sides[1].text)], divergence) };
}

/** The text of a merged file. */
export function markdownText({ head, lines }: Pick<MergedMarkdown, "head" | "lines">): string {
  return (head && head.replace(/\n?$/, "\n")) + lines.map((line) => `${line}\n`).join("");
}
