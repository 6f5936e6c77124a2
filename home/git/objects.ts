/** Reads and writes commits, trees and blobs. @module */
import * as git from "isomorphic-git";
import { KevinError } from "../error.ts";
import type { Repository } from "./repository.ts";

/** Git's modes for what a tree holds. */
export const MODES = { file: 0o100644, program: 0o100755, link: 0o120000, submodule: 0o160000, folder: 0o40000 };

const MAX_CACHED_TREES = 2000;

/** One version of a file. */
export interface Version {
  oid: string;
  mode: number;
}

/** A path that differs between two trees. A side is absent where the path does not exist. */
export interface Change {
  path: string;
  before?: Version;
  after?: Version;
}

/** A commit. Its `time` is the author's, in milliseconds, which a rebase keeps. */
export interface Commit {
  oid: string;
  tree: string;
  parents: string[];
  time: number;
  message: string;
}

/** Who makes a commit, and when. */
export interface Author {
  name: string;
  email: string;
  time: Temporal.ZonedDateTime;
}

/** Whether two versions, either of which may be absent, are the same. */
export function isSame(a: Version | undefined, b: Version | undefined): boolean {
  return a?.oid === b?.oid && a?.mode === b?.mode;
}

/** Whether a version is a file with content, and not a link or a submodule. */
export function isFile(version: Version | undefined): version is Version {
  return version?.mode === MODES.file || version?.mode === MODES.program;
}

export async function readCommit({ library }: Repository, oid: string): Promise<Commit> {
  const { tree, parent, author, message } = (await git.readCommit({ ...library, oid })).commit;
  return { oid, tree, parents: parent, time: author.timestamp * 1000, message };
}

export async function readBlob({ library }: Repository, oid: string): Promise<Uint8Array> {
  return (await git.readBlob({ ...library, oid })).blob;
}

/** A file's text in a commit, or `undefined` for anything but a file. Bytes that are not UTF-8 are replaced. */
export async function readVersionText(repository: Repository, version?: Version): Promise<string | undefined> {
  return isFile(version) ? new TextDecoder().decode(await readBlob(repository, version.oid)) : undefined;
}

/** Whether a commit is `tip`, or one of its ancestors. */
export async function isInHistoryOf({ library }: Repository, ancestor: string, tip: string): Promise<boolean> {
  return ancestor === tip || await git.isDescendent({ ...library, oid: tip, ancestor, depth: -1 });
}

/** The id that a blob with these bytes has. Nothing is written. */
export async function hashBlob(bytes: Uint8Array): Promise<string> {
  return (await git.hashBlob({ object: bytes })).oid;
}

export function writeBlob({ library }: Repository, blob: Uint8Array): Promise<string> {
  return git.writeBlob({ ...library, blob });
}

export function writeCommit(
  { library }: Repository,
  { tree, parents, message, author }: { tree: string; parents: string[]; message: string; author: Author },
): Promise<string> {
  const { name, email, time } = author;
  const timestamp = Math.floor(time.epochMilliseconds / 1000);
  const person = { name, email, timestamp, timezoneOffset: -Math.round(time.offsetNanoseconds / 60e9) || 0 };
  return git.writeCommit({ ...library, commit: { tree, parent: parents, message, author: person, committer: person } });
}

/** The entries of a tree, or of a commit's tree. */
async function readEntries({ library, trees }: Repository, oid?: string): Promise<ReadonlyMap<string, Version>> {
  if (!oid) return new Map();
  try {
    if (!trees.has(oid)) {
      // A walk through the history reads a tree once for a commit and once for its parent, and then no more.
      if (trees.size >= MAX_CACHED_TREES) trees.clear();
      const { tree } = await git.readTree({ ...library, oid });
      trees.set(oid, new Map(tree.map(({ path, oid, mode }) => [path, { oid, mode: parseInt(mode, 8) }])));
    }
    return trees.get(oid)!;
  } catch (error) {
    if (!(error instanceof git.Errors.UnsafeFilepathError)) throw error;
    const name = JSON.stringify(error.data.filepath);
    throw new KevinError(
      `The history has a file named ${name}, which is not safe on every system. Rename it with git.`,
    );
  }
}

const folderIn = (entry?: Version): string | undefined => entry?.mode === MODES.folder ? entry.oid : undefined;
const leafIn = (entry?: Version): Version | undefined => entry?.mode === MODES.folder ? undefined : entry;

/** The files that differ between two commits or trees. An absent one is empty. Equal folders are not opened. */
export async function changesBetween(
  repository: Repository,
  from: string | undefined,
  to: string | undefined,
  prefix = "",
): Promise<Change[]> {
  if (from === to) return [];
  const [older, newer] = [await readEntries(repository, from), await readEntries(repository, to)];
  const changes: Change[][] = [];
  for (const name of [...new Set([...older.keys(), ...newer.keys()])].sort()) {
    const [a, b, path] = [older.get(name), newer.get(name), prefix + name];
    if (!isSame(leafIn(a), leafIn(b))) changes.push([{ path, before: leafIn(a), after: leafIn(b) }]);
    if (folderIn(a) !== folderIn(b)) {
      changes.push(await changesBetween(repository, folderIn(a), folderIn(b), `${path}/`));
    }
  }
  return changes.flat();
}

/** What a commit or tree has at a path, which may be a folder. */
export async function versionAt(repository: Repository, tree: string, path: string): Promise<Version | undefined> {
  let entry: Version | undefined = { oid: tree, mode: MODES.folder };
  for (const name of path.split("/")) entry = (await readEntries(repository, folderIn(entry))).get(name);
  return entry;
}

/** Every file of a commit or tree, or of one of its folders. */
export async function filesIn(
  repository: Repository,
  tree: string | undefined,
  folder?: string,
): Promise<Map<string, Version>> {
  const top = tree && folder ? folderIn(await versionAt(repository, tree, folder)) : tree;
  const added = await changesBetween(repository, undefined, top, folder ? `${folder}/` : "");
  return new Map(added.map(({ path, after }) => [path, after!]));
}

async function writeFolder(
  repository: Repository,
  base: string | undefined,
  changes: Change[],
): Promise<Map<string, Version>> {
  const entries = new Map(await readEntries(repository, base));
  for (const [name, within] of Map.groupBy(changes, ({ path }) => path.split("/", 1)[0]!)) {
    const own = within.find(({ path }) => path === name);
    const below = within.filter((change) => change !== own)
      .map(({ path, after }) => ({ path: path.slice(name.length + 1), after }));
    const inner = own?.after ? undefined : await writeFolder(repository, folderIn(entries.get(name)), below);
    const entry = inner?.size ? { oid: await writeEntries(repository, inner), mode: MODES.folder } : own?.after;
    if (entry) entries.set(name, entry);
    else entries.delete(name);
  }
  return entries;
}

function writeEntries({ library }: Repository, entries: Map<string, Version>): Promise<string> {
  const tree = [...entries].map(([path, { oid, mode }]): git.TreeEntry => ({
    path,
    oid,
    mode: mode.toString(8).padStart(6, "0"),
    type: mode === MODES.folder ? "tree" : mode === MODES.submodule ? "commit" : "blob",
  }));
  return git.writeTree({ ...library, tree });
}

/** Writes the tree that a commit or tree has after these changes, and gives its id. */
export async function writeTree(repository: Repository, base: string | undefined, changes: Change[]): Promise<string> {
  return await writeEntries(repository, await writeFolder(repository, base, changes));
}
