/** Reads and edits the sections of a task's body. An edit leaves every other byte of the file as it was. @module */
import { UsageError } from "../../home/error.ts";
import { bodyStart } from "../../home/frontmatter.ts";
import { clip, oneLine } from "../../home/text.ts";

const SECTIONS = ["Description", "Checklist", "Thread"] as const;
type SectionName = typeof SECTIONS[number];

/** A line of a checklist. */
export interface ChecklistItem {
  text: string;
  done: boolean;
}

const ITEM = /^([ \t\xA0]*(?:[-*+]|\d+[.)])[ \t\xA0]+\[)(.)\][ \t\xA0]+(\S.*)/gm;
const FENCE_OR_HEADING = /^(?:(`{3,}(?!.*`)|~{3,})(.*)|(#{1,6})[ \t\xA0]+(.*))/gm;

interface Heading {
  level: number;
  name: string;
  start: number;
  end: number;
}

/** Finds the headings outside code fences, and a fence that is never closed. Headings after such a fence still count. */
function outline(text: string, from = 0): { headings: Heading[]; openFence?: string } {
  const headings: Heading[] = [];
  let open: { fence: string; before: number } | undefined;
  for (const { 0: line, 1: fence, 2: info, 3: marks, 4: name, index } of text.slice(from).matchAll(FENCE_OR_HEADING)) {
    if (marks) {
      headings.push({ level: marks.length, name: name!.trim(), start: from + index, end: from + index + line.length });
    } else if (!open) open = { fence: fence!, before: headings.length };
    else if (fence!.startsWith(open.fence) && info!.trim() === "") [headings.length, open] = [open.before, undefined];
  }
  return { headings, openFence: open?.fence };
}

function findSection(text: string, name: string, from: number): { heading: Heading; end: number } | undefined {
  const { headings } = outline(text, from);
  const [heading] = headings.filter((heading) =>
    heading.name.toLowerCase().match(/[\p{L}\d]+/gu)?.join(" ") === name.toLowerCase()
  )
    .sort((a, b) => a.level - b.level);
  const next = heading &&
    headings.find(({ level, start }) => start > heading.start && level <= Math.max(2, heading.level));
  return heading && { heading, end: next?.start ?? text.length };
}

/** The text under a heading of any markdown body, or `""`. */
export function sectionOf(body: string, name: string): string {
  const section = findSection(body, name, 0);
  return section ? body.slice(section.heading.end, section.end).trim() : "";
}

/** The text under a page's heading for goals, in forms such as `## 🎯 My goals`, `**Goals**` and `Goals:`, or `""`. */
export function goalsOf(page: string): string {
  const asHeadings = page.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n")
    .replace(/^(\w.{0,80})\n(?:={3,}|-{3,}) *$/gm, (whole, name) => name.includes(": ") ? whole : `## ${name}`)
    .replace(/^(?:\*\*([^*\n]{1,40})\*\*:?|(\p{L}[\p{L} ]{0,40}):|##([^#\s].{0,40})) *$/gmu, "###### $1$2$3");
  const { headings } = outline(asHeadings);
  const isGoals = ({ name }: Heading): boolean =>
    /^\P{L}*(?:(?:my|our|current|project) )?goals?(?: for| in)?\P{L}*$/iu.test(name);
  // A page that has a real heading is read as it is written.
  const real = outline(page).headings.filter(isGoals).sort((a, b) => a.level - b.level)[0];
  const heading = real ?? headings.find(isGoals);
  const [text, all] = real ? [page, outline(page).headings] : [asHeadings, headings];
  const next = heading && all.find(({ level, start }) => start > heading.start && level <= Math.max(2, heading.level));
  return heading ? text.slice(heading.end, next?.start).trim() : "";
}

/** The items under a body's `Checklist` heading. */
export function checklistOf(body: string): ChecklistItem[] {
  return [...sectionOf(body, "Checklist").matchAll(ITEM)].map(([, , mark, text]) => ({
    text: text!.trim(),
    done: /x/i.test(mark!),
  }));
}

/** Returns the file with one section's text changed. A missing section is added in its usual place. */
function withSection(file: string, name: SectionName, edit: (text: string) => string): string {
  const from = bodyStart(file);
  const eol = file.includes("\r\n") ? "\r\n" : "\n";
  const section = findSection(file, name, from);
  if (!section) {
    const later = SECTIONS.slice(SECTIONS.indexOf(name) + 1).map((other) => findSection(file, other, from));
    const at = later.find(Boolean)?.heading.start ?? file.length;
    const gap = /\n\r?\n$/.test(file.slice(0, at)) ? "" : file[at - 1] === "\n" ? eol : eol + eol;
    return withSection(`${file.slice(0, at)}${gap}## ${name}${eol}${file.slice(at)}`, name, edit);
  }
  const whole = file.slice(section.heading.end, section.end);
  // The last line keeps its own spaces, and the blank lines after it stay below what is added.
  const after = /\r?\n[^]*/.exec(whole.slice(whole.trimEnd().length))?.[0] ?? "";
  const old = whole.trim() ? whole.slice(0, whole.length - after.length) : "";
  const lead = /^\s*\n/.exec(old)?.[0] ?? eol + eol;
  const before = old.slice(lead.length);
  const edited = edit(before);
  const kept = edited.startsWith(before) ? before : "";
  const ownEol = kept && /^\r?\n/.exec(after)?.[0] || eol;
  const text = kept + edited.slice(kept.length).replace(/\r?\n/g, ownEol);
  const rest = file.slice(section.end);
  return file.slice(0, section.heading.end) + (text && lead + text) + (old && after || eol + (rest && eol)) + rest;
}

/** Replaces the description. Its headings are demoted and an open fence is closed, so that it stays in its section. */
export function withDescription(file: string, description: string): string {
  let text = description.replace(/\r\n?/g, "\n").replace(/^\s*\n/, "").trimEnd();
  const { openFence } = outline(text);
  if (openFence) text += `\n${openFence}`;
  for (const { level, start } of outline(text).headings.reverse()) {
    if (level < 3) text = `${text.slice(0, start)}###${text.slice(start + level)}`;
  }
  return withSection(file, "Description", () => text);
}

/** Adds unticked items to the checklist. */
export function withItems(file: string, items: string[]): string {
  return withSection(
    file,
    "Checklist",
    (text) => [text, ...items.map((item) => `- [ ] ${item}`)].filter(Boolean).join("\n"),
  );
}

/** Ticks or unticks one item. `which` is the item's number from 1, its whole text, or text that no other item has. */
export function withTick(file: string, which: string, done: boolean): string {
  const section = findSection(file, "Checklist", bodyStart(file));
  const items = section ? [...file.slice(section.heading.end, section.end).matchAll(ITEM)] : [];
  const texts = items.map((item) => oneLine(item[3]!).normalize().toLowerCase());
  const wanted = oneLine(which).normalize().toLowerCase();
  const exact = items.filter((_, index) =>
    /^\d+$/.test(wanted) ? index + 1 === Number(wanted) : texts[index] === wanted
  );
  const fits = exact.length > 0 || /^\d+$/.test(wanted)
    ? exact
    : items.filter((_, index) => texts[index]!.includes(wanted));
  if (fits.length !== 1) {
    const way = items.length > 0 ? `Give its number, from 1 to ${items.length}.` : "The checklist is empty.";
    throw new UsageError(`${fits.length || "No"} checklist items fit "${clip(which, 80)}". ${way}`);
  }
  const mark = section!.heading.end + fits[0]!.index + fits[0]![1]!.length;
  return file.slice(0, mark) + (done ? "x" : " ") + file.slice(mark + 1);
}

/** Appends a note to the thread. The note's later lines are indented, so that none of them can start a section. */
export function withNote(file: string, signature: string, note: string): string {
  const entry = `- **${signature}** ${note.trim().replace(/\r\n?|[\u2028\u2029]/g, "\n").replace(/\n(?=.)/g, "\n  ")}`;
  return withSection(
    file,
    "Thread",
    (text) => text + (!text ? "" : /(?:^|\n)[- ] .*$/.test(text) ? "\n" : "\n\n") + entry,
  );
}

/** The text below a task's frontmatter, without the headings that every task has. */
export function taskBodyText(file: string): string {
  return file.slice(bodyStart(file)).replace(/^## (?:Description|Checklist|Thread)\s*$/gm, "");
}

/** The body of a new task. */
export const EMPTY_BODY: string = SECTIONS.map((name) => `\n## ${name}\n`).join("");

/** A task's file with its checklist unticked and its thread empty, to do it once more. */
export function withProgressCleared(file: string): string {
  const from = bodyStart(file);
  const text = file.slice(0, from) + file.slice(from).replace(ITEM, "$1 ] $3");
  return findSection(text, "Thread", from) ? withSection(text, "Thread", () => "") : text;
}
