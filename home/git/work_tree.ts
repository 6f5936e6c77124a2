/** Reads the work tree as `git add --all` does. A link is stored as a link, and never followed. @module */
import { join } from "path";
import { entries, ifAccessible, ifPresent, parentFolders } from "../disk.ts";
import { type Index, UNREAD } from "./index_file.ts";
import { hashBlob, isFile, isSame, MODES, readBlob, type Version, writeBlob } from "./objects.ts";
import { type PathRules, readPathRules } from "./path_rules.ts";
import { isOn, type Repository } from "./repository.ts";

/** GitHub refuses a push that holds a larger file, and taking the file out again means rewriting the history. */
const MAX_BYTES = 100 * 1024 * 1024;

/** The names that Windows or macOS would take for `.git` or for another folder. The library refuses them. */
const UNSAFE_NAME = /\\|^(?:(?:\.git|\.?git~\d)[. ]*|[. ]+)(?::|$)/i;

/** A path whose state on disk was not recorded. */
export interface LeftOut {
  path: string;
  reason: string;
}

/** The caller's say in what is staged. */
export interface StagingRules {
  /** Why a file or folder may not be read, if it may not. It then stays in the index as it was. A folder ends in `/`. */
  refusal(path: string): string | undefined;
  /** Whether new content may be stored. */
  accepts(path: string, bytes: Uint8Array): boolean;
}

function hasCrlf(bytes: Uint8Array): boolean {
  return bytes.some((byte, at) => byte === 13 && bytes[at + 1] === 10);
}

/** A file's content as a commit would hold it. `known` is the version that the index has. */
export async function readAsCommitted(
  repository: Repository,
  rules: PathRules,
  path: string,
  known: Version | undefined,
): Promise<Uint8Array | undefined> {
  const bytes = ifPresent(() => Deno.readFileSync(join(repository.root, path)));
  const conversion = rules.conversion(path);
  if (!bytes || conversion === "none" || !hasCrlf(bytes)) return bytes;
  const looksBinary = bytes.some((byte, at) => byte === 0 || (byte === 13 && bytes[at + 1] !== 10));
  if (conversion === "auto" && (looksBinary || (isFile(known) && hasCrlf(await readBlob(repository, known.oid))))) {
    return bytes;
  }
  return bytes.filter((byte, at) => byte !== 13 || bytes[at + 1] !== 10);
}

/** Brings the index, in memory, in line with the work tree, and stores each new blob. Gives what it left out. */
export async function stageAll(repository: Repository, index: Index, staging: StagingRules): Promise<LeftOut[]> {
  const { root, setting } = repository;
  const rules = await readPathRules(repository);
  const trustsMode = isOn(await setting("core.filemode") ?? "true");
  const precomposes = isOn(await setting("core.precomposeunicode"));
  const tracked = index.files();
  const trackedFolders = new Set(tracked.keys().flatMap(parentFolders));
  const unseen = new Set(tracked.keys());
  const leftOut: LeftOut[] = [];
  const leaveOut = (path: string, reason: string): void => {
    leftOut.push({ path, reason });
    for (const other of unseen) if (other === path || other.startsWith(`${path}/`)) unseen.delete(other);
  };

  async function stageFile(path: string, info: Deno.FileInfo): Promise<void> {
    const known = tracked.get(path);
    const onDisk = info.mode! & 0o100 ? MODES.program : MODES.file;
    const mode = info.isSymlink ? MODES.link : trustsMode ? onDisk : isFile(known) ? known.mode : MODES.file;
    if (mode === known?.mode && index.isCurrent(path, info)) return void unseen.delete(path);
    if (info.size > MAX_BYTES) return leaveOut(path, `it is over ${MAX_BYTES >> 20} MiB`);
    if (rules.conversion(path) === "filter") return leaveOut(path, "git has a filter for it, so commit it with git");
    if (info.isFile && !ifAccessible(() => (Deno.openSync(join(root, path)).close(), true))) {
      return leaveOut(path, "it cannot be read");
    }
    const bytes = info.isSymlink
      ? new TextEncoder().encode(Deno.readLinkSync(join(root, path)))
      : await readAsCommitted(repository, rules, path, known?.oid === UNREAD ? undefined : known);
    if (!bytes) return;
    unseen.delete(path);
    const version = { oid: await hashBlob(bytes), mode };
    if (!isSame(version, known)) {
      if (!staging.accepts(path, bytes)) return;
      await writeBlob(repository, bytes);
    }
    index.set(path, version, info);
  }

  async function visit(folder: string, isIgnored: boolean): Promise<void> {
    const listed = ifAccessible(() => entries(join(root, folder)));
    if (!listed) return leaveOut(folder, "it cannot be read");
    if (folder && !trackedFolders.has(folder) && listed.some(({ name }) => name === ".git")) {
      return leaveOut(folder, "it is a repository of its own");
    }
    for (const { name, isDirectory } of listed) {
      if (name === ".git") continue;
      const path = (folder && `${folder}/`) + (precomposes ? name.normalize("NFC") : name);
      if (isDirectory && tracked.get(path)?.mode === MODES.submodule) {
        unseen.delete(path);
        continue;
      }
      const isKnown = isDirectory ? trackedFolders.has(path) : tracked.has(path);
      const isHidden = (!isKnown || isDirectory) && (isIgnored || rules.isIgnored(isDirectory ? `${path}/` : path));
      if ((isHidden && !isKnown) || index.isFrozen(path)) continue;
      const refusal = UNSAFE_NAME.test(name)
        ? "not every system can hold its name"
        : staging.refusal(isDirectory ? `${path}/` : path);
      if (refusal) leaveOut(path, refusal);
      else if (isDirectory) await visit(path, isHidden);
      else {
        const info = ifPresent(() => Deno.lstatSync(join(root, path)));
        if (info?.isFile || info?.isSymlink) await stageFile(path, info);
      }
    }
  }

  await visit("", false);
  for (const path of unseen) if (!index.isFrozen(path)) index.set(path, undefined);
  return leftOut;
}
