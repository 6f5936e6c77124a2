/**
 * Remembers the worktrees that sessions were launched in. Git forgets a worktree that is removed, and a session that
 * was killed there must still be caught up.
 * @module
 */
import { readIfText, writeDerived } from "../../home/derived_files.ts";
import { isWithin, writeAll } from "../../home/disk.ts";
import { openForUpdate } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { parseJson } from "../../home/json_value.ts";
import { LAYOUT } from "../../home/layout.ts";
import { type Link, readLinks } from "../../home/links.ts";

/** One launch a line. Lines are appended, because sessions in several worktrees often start together. */
const RECORD = `${LAYOUT.local}/worktree-launches.jsonl`;
const MAX_FOLDERS = 50;
const MAX_BYTES = 64 * 1024;
/** A transcript's first row may come this long after the hook that started its session. */
const FIRST_ROW_MS = 60_000;

interface Launch {
  folder: string;
  project: string;
  /** A session that began after this time may be of another repository that has taken the folder's path. */
  until: number;
}

/** The last launch in each of the latest folders. */
function readLaunches(home: Home): Launch[] {
  const all = (readIfText(home, RECORD) ?? "").split("\n").map((line) => parseJson(line) as unknown as Launch | null)
    .filter((launch): launch is Launch => typeof launch?.folder === "string");
  return [...Map.groupBy(all.reverse(), ({ folder }) => folder).values()].slice(0, MAX_FOLDERS).map(([last]) => last!)
    .reverse();
}

/** Records that a session of a linked project is starting in a folder, if that is in one of its other worktrees. */
export function recordWorktreeLaunch(home: Home, folder: string, project: string): void {
  if (readLinks().some((link) => link.project === project && isWithin(folder, link.folder))) return;
  const lineOf = (launch: Launch): string => `\n${JSON.stringify(launch)}`;
  using file = openForUpdate(home, RECORD, { append: true });
  writeAll(file, lineOf({ folder, project, until: Date.now() + FIRST_ROW_MS }));
  if (file.statSync().size > MAX_BYTES) writeDerived(home, RECORD, readLaunches(home).map(lineOf).join(""));
}

/** The recorded launches whose projects are still linked to the home, each with its link. */
export function worktreeLaunches(home: Home, links: Link[]): (Launch & { link: Link })[] {
  const own = links.filter((link) => link.home === home.root);
  return (own.length > 0 ? readLaunches(home) : []).flatMap((launch) => {
    const link = own.find(({ project }) => project === launch.project);
    return link ? [{ ...launch, link }] : [];
  });
}
