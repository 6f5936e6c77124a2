/** A task's id is its project's prefix and a number, as in `bd-001`. The next number comes from the ids in use. @module */
import { documentName } from "../../home/documents.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import type { Task } from "../task.ts";

const LEADING_ID = /^[a-z][a-z\d]{0,15}-\d{1,9}(?=$|[-_ .|#\]])/i;

/** A number that is as likely to be part of a word, as in `COVID-19`, `W-2` or `Taxes-2026`. */
const WORD_NUMBER = /-(?:[1-9]\d?|(?:19|20)\d\d)$/;

/** The start of a file's name, if it has the form of an id. */
export function leadingId(path: string): string | undefined {
  return LEADING_ID.exec(path.slice(path.lastIndexOf("/") + 1))?.[0].toLowerCase();
}

/** The id that starts a file's name, if one does. A short number or a year needs a prefix that fits the project. */
export function idInName(path: string, movedFrom?: string): string | undefined {
  const id = leadingId(path);
  const project = movedFrom ?? /([^/]+)\/tasks\//i.exec(path)?.[1];
  if (!id || !project || !WORD_NUMBER.test(id) || documentName(path).toLowerCase() === id) return id;
  return candidatePrefixes(project).includes(prefixOf(id).replace(/\d+$/, "")) ? id : undefined;
}

/**
 * The id of a task that has none in its file or its name, such as `ho-482913`. It depends only on the file's name and
 * the project that the task began in, so it is the same in every clone and after the task is closed or moved.
 */
export function derivedId(project: string, path: string): string {
  const hash = fingerprint(`${project}/${documentName(path)}`.normalize());
  return `${candidatePrefixes(project)[0]}-${100_000 + parseInt(hash.slice(0, 8), 16) % 900_000}`;
}

/** Whether a task's id is a `derivedId`, which must not count when the next id is chosen. */
export function hasDerivedId({ id, project, moved_from, path }: Task): boolean {
  return id.at(-7) === "-" && id === derivedId(moved_from ?? project, path);
}

/** The id that a reference stands for: `BD-001`, `#bd-001` or `[[bd-001-its-title]]`. Other text stays as it is. */
export function referredId(text: string): string {
  const link = /^\[\[([^\]]+)\]\]$/.exec(text)?.[1];
  if (link) return idInName(link.split("|")[0]!) ?? text;
  return /^#?([a-z][a-z\d]{0,15}-\d{1,9})(?:-[^\s]*)?$/i.exec(text)?.[1]?.toLowerCase() ?? text;
}

/** Whether text has the form of an id. */
export function isId(text: string): boolean {
  return LEADING_ID.exec(text)?.[0] === text;
}

function prefixOf(id: string): string {
  return id.slice(0, id.lastIndexOf("-"));
}

/** The id after the highest one that has this prefix. */
export function nextId(prefix: string, taken: Iterable<string>): string {
  let highest = 0;
  const start = `${prefix}-`;
  for (const id of taken) if (id.startsWith(start)) highest = Math.max(highest, Number(id.slice(start.length)) || 0);
  return start + String(highest + 1).padStart(3, "0");
}

/** The prefixes that can be made from a project's name, best first. */
function candidatePrefixes(project: string): string[] {
  const words =
    project.slice(project.lastIndexOf("/") + 1).normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").match(
      /[a-z][a-z\d]*/g,
    ) ?? ["task"];
  const letters = words.join("");
  const initials = words.length > 1 ? [words.slice(0, 3).map((word) => word[0]).join("")] : [];
  return [...initials, letters.slice(0, 2), letters.slice(0, 3), letters.slice(0, 4)];
}

/** An id in use, with the project that it was created in. */
export interface UsedId {
  id: string;
  project: string;
}

/** The prefix for a project's next task: the one that it has used most, or else one that no project uses. */
export function prefixFor(project: string, usedIds: UsedId[]): string {
  const own = usedIds.filter((used) => used.project === project && isId(used.id));
  const [usual] = [...Map.groupBy(own, ({ id }) => prefixOf(id))]
    .sort(([a, aUses], [b, bUses]) => bUses.length - aUses.length || (a < b ? -1 : 1));
  if (usual) return usual[0];
  const taken = new Set(usedIds.map(({ id }) => prefixOf(id)));
  const candidates = candidatePrefixes(project);
  let chosen = candidates.find((prefix) => !taken.has(prefix));
  for (let number = 2; chosen === undefined; number++) {
    if (!taken.has(candidates[0]! + number)) chosen = candidates[0]! + number;
  }
  return chosen;
}

/** The id for a project's next task. */
export function nextIdIn(project: string, usedIds: UsedId[]): string {
  return nextId(prefixFor(project, usedIds), usedIds.map(({ id }) => id));
}
