/**
 * Plans the wiring of all this machine's links at once, because links share files: a repository's, and the user's own
 * settings for a host.
 * @module
 */
import { basename, join } from "path";
import { ifPresent, isWithin, readFile, replaceFile, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { checkoutOf, type Link, linksFile, linksText, readLinks } from "../../home/links.ts";
import { lockFile } from "../../home/lock.ts";
import { canonicalJson, entriesOf, fromEntries } from "../../home/merge/entries.ts";
import { stateFolder } from "../../home/places.ts";
import { settingsFolder } from "../../hosts/manifest.ts";
import { MANIFESTS } from "../../hosts/mod.ts";
import { type PlanStep, stepsOf } from "../reconciler/steps.ts";
import { readWiringState } from "../wiring_state.ts";
import { type Addition, applyEdits, type Edits, type FileChange, planEdit, readEdits } from "./edits.ts";
import { linkProblem } from "./list.ts";
import { type HomeWiring, reasonNotToEdit, type WiredLink, wireLink } from "./wiring.ts";

/** The changes that bring this machine's files in line with a list of links. */
export interface LinkPlan {
  links: Link[];
  /** The wiring of each link that has its folder and its home. */
  wired: Map<Link, WiredLink>;
  changes: FileChange[];
  steps: PlanStep[];
  /** What could not be planned, and was left as it is. */
  problems: string[];
  /** The records of the edits, as they are and as they will be. */
  edits: { last: Edits; next: Edits };
  /** The text of both records when the plan was made. */
  basis: string;
}

/** Options for a plan. */
export interface LinkPlanOptions {
  /** The records to start from, if they differ from the stored ones. */
  edits?: Edits;
  /** A home whose wiring is about to change, with what it will be. */
  home?: HomeWiring & { root: string };
  /** The link that is being added or removed. A file of its own that cannot be read then fails the plan. */
  subject?: Link;
  /** Plans only the files under these folders. */
  within?: string[];
}

function recordsText(links = readLinks(), edits = readEdits()): string {
  return linksText(links) + canonicalJson(edits);
}

/** Joins what several links add to one file. */
function joined(additions: Addition[]): Addition {
  const lines = additions.flatMap((addition) => "lines" in addition ? addition.lines.split("\n") : []);
  if (lines.length > 0) return { ...additions[0], lines: [...new Set(lines)].join("\n") };
  return { entries: fromEntries(additions.flatMap((one) => "entries" in one ? entriesOf(one.entries) : [])) };
}

/** Whether a file is in a link's checkout or its repository. */
function isFileOf(link: Link, path: string): boolean {
  return [checkoutOf(link) ?? link.folder, link.repository?.gitFolder].some((root) => root && isWithin(path, root));
}

/** Whether a file that linking edited in a folder has since been tracked, or replaced by a symlink. */
async function isTakenOver(path: string): Promise<boolean> {
  if (!stat(path) || MANIFESTS.some((host) => isWithin(path, settingsFolder(host)))) return false;
  // Git cannot read a worktree whose repository is gone, and then it tracks nothing.
  return await reasonNotToEdit(path).catch(() => undefined) !== undefined;
}

/** Plans the changes that wire exactly these links. Writes nothing. */
export async function planLinks(links: Link[], options: LinkPlanOptions = {}): Promise<LinkPlan> {
  const { edits: last = readEdits(), home, subject, within } = options;
  const edits = { last, next: {} as Edits };
  const plan: LinkPlan = { links, wired: new Map(), changes: [], steps: [], problems: [], edits, basis: recordsText() };
  const noteOrThrow = (error: unknown, isFatal: boolean): void => {
    if (isFatal || !(error instanceof KevinError)) throw error;
    plan.problems.push(error.message);
  };
  const frozen: Link[] = [];
  for (const link of links) {
    // The records of a folder that is gone are kept, since they are needed if it turns up under another name.
    if (!stat(link.folder)) frozen.push(link);
    const wiring = link.home === home?.root ? home : readWiringState(link.home);
    if (linkProblem(link) || !wiring) continue;
    try {
      plan.wired.set(link, await wireLink(link, links, wiring, last));
    } catch (error) {
      noteOrThrow(error, link === subject);
      frozen.push(link);
    }
  }
  const wanted = Map.groupBy([...plan.wired.values()].flatMap(({ additions }) => additions), ({ path }) => path);
  const hasUnplanned = plan.problems.length > 0;
  for (const path of new Set([...wanted.keys(), ...Object.keys(last)])) {
    const addition = wanted.has(path) ? joined(wanted.get(path)!.map(({ addition }) => addition)) : undefined;
    // A link that could not be planned may still need a file that it shares, or one in a worktree.
    const mayBeNeeded = !addition &&
      (frozen.some((link) => isFileOf(link, path)) || (hasUnplanned && !(subject && isFileOf(subject, path))));
    let edit = last[path];
    if (!mayBeNeeded && (within?.some((folder) => isWithin(path, folder)) ?? true)) {
      if (!addition && edit && "entries" in edit.addition && await isTakenOver(path)) {
        plan.problems.push(`${path} is now tracked or a symlink, so Kevin leaves it as it is.`);
        continue;
      }
      try {
        const { edit: planned, ...change } = await planEdit(path, edit, addition);
        if (change.before !== change.after) plan.changes.push(change);
        edit = planned;
      } catch (error) {
        noteOrThrow(error, subject !== undefined && canonicalJson(addition) !== canonicalJson(edit?.addition));
      }
    }
    if (edit) edits.next[path] = edit;
  }
  plan.steps = stepsOf({ root: "/", notes: [], changes: plan.changes.map((change) => ({ kind: "file", ...change })) });
  return plan;
}

/** Whether applying a plan would change a file or a record. */
export function changesAnything({ changes, links, edits, basis }: LinkPlan): boolean {
  return changes.length > 0 || recordsText(links, edits.next) !== basis;
}

/** Makes a plan and applies it, while no other process changes the links. */
export async function planAndApply(makePlan: () => LinkPlan | Promise<LinkPlan>): Promise<LinkPlan> {
  Deno.mkdirSync(stateFolder(), { recursive: true });
  using lock = Deno.openSync(join(stateFolder(), "links.lock"), { write: true, create: true });
  await lockFile(lock, "the links");
  const plan = await makePlan();
  if (!changesAnything(plan)) return plan;
  if (recordsText() !== plan.basis) {
    throw new KevinError("The links changed while the plan was being made. Nothing was changed; run this again.");
  }
  applyEdits(plan.changes, plan.edits.last, plan.edits.next);
  // The record is written even if its text is the same. That refreshes the roles' flags, which name the worktrees.
  if (plan.links.length > 0) replaceFile(linksFile()!, linksText(plan.links));
  else ifPresent(() => Deno.removeSync(linksFile()!));
  return plan;
}

/** Applies a plan that the user has seen, unless the links or one of its files have changed since it was made. */
export async function applyLinkPlan(plan: LinkPlan): Promise<void> {
  await planAndApply(() => plan);
}

/**
 * If a folder is a linked one that was moved, returns its old link, and the records with their paths moved too. It is
 * recognised by a file that still holds what linking wrote.
 */
export function findMovedLink(root: string, links: Link[]): { link: Link; edits: Edits } | undefined {
  const records = Object.entries(readEdits());
  // Linking writes the same text in many folders, so one that has kept its name is tried first.
  const keptName = (link: Link): number => Number(basename(checkoutOf(link) ?? link.folder) === basename(root));
  for (const link of links.filter(({ folder }) => !stat(folder)).sort((a, b) => keptName(b) - keptName(a))) {
    const old = checkoutOf(link) ?? link.folder;
    const moved = (path: string): string => isWithin(path, old) ? root + path.slice(old.length) : path;
    const isCarried = ([path, { written }]: typeof records[number]): boolean =>
      isWithin(path, old) && !records.some(([known]) => known === moved(path)) && readFile(moved(path)) === written;
    if (stat(old) || !records.some(isCarried)) continue;
    const edits = records.map(([path, edit]) => [moved(path), { ...edit, madeFolders: edit.madeFolders.map(moved) }]);
    return { link, edits: Object.fromEntries(edits) };
  }
}
