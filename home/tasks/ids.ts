/** Task ids: a project's prefix and a number, as in `bd-001`. They are counted from the files, with no counter. @module */

const LEADING_ID = /^[a-z][a-z\d]{0,15}-\d{1,9}(?=$|[-_ .|#\]])/i;

/** The id that starts a file's name, if one does. */
export function idInName(path: string): string | undefined {
  return LEADING_ID.exec(path.slice(path.lastIndexOf("/") + 1))?.[0].toLowerCase();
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

/** An id's letters. */
export function prefixOf(id: string): string {
  return id.slice(0, id.lastIndexOf("-"));
}

/** The id after the highest one that has this prefix. */
export function nextId(prefix: string, taken: Iterable<string>): string {
  let highest = 0;
  const start = `${prefix}-`;
  for (const id of taken) if (id.startsWith(start)) highest = Math.max(highest, Number(id.slice(start.length)) || 0);
  return start + String(highest + 1).padStart(3, "0");
}

/** The prefixes that suit a project's name, best first. */
function suitablePrefixes(project: string): string[] {
  const words = project.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").match(/[a-z][a-z\d]*/g) ?? ["task"];
  const letters = words.join("");
  const initials = words.length > 1 ? [words.slice(0, 3).map((word) => word[0]).join("")] : [];
  return [...initials, letters.slice(0, 2), letters.slice(0, 3), letters.slice(0, 4)];
}

/**
 * The prefix for a project's next task: the one that its tasks have, else one that no project has. A task keeps its
 * id when it moves, so a prefix belongs to the project that it suits, or failing that to the one that uses it most.
 */
export function prefixFor(project: string, claims: { id: string; project: string }[]): string {
  const uses = new Map<string, Map<string, number>>();
  for (const claim of claims) {
    const prefix = prefixOf(claim.id);
    const counts = uses.get(prefix) ?? uses.set(prefix, new Map()).get(prefix)!;
    counts.set(claim.project, (counts.get(claim.project) ?? 0) + 1);
  }
  const weight = (prefix: string, name: string): number =>
    uses.get(prefix)!.get(name)! + (suitablePrefixes(name).includes(prefix) ? claims.length : 0);
  const [own] = [...uses.keys()]
    .filter((prefix) => isId(`${prefix}-1`) && uses.get(prefix)!.has(project))
    .filter((prefix) => [...uses.get(prefix)!.keys()].every((name) => weight(prefix, name) <= weight(prefix, project)))
    .sort((a, b) => weight(b, project) - weight(a, project));
  const suitable = suitablePrefixes(project);
  let chosen = own ?? suitable.find((prefix) => !uses.has(prefix));
  for (let number = 2; chosen === undefined; number++) {
    if (!uses.has(suitable[0]! + number)) chosen = suitable[0]! + number;
  }
  return chosen;
}
