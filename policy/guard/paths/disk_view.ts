import { basename, dirname } from "path";
import { entries, ifAccessible, isWithin } from "../../../home/disk.ts";
import { KevinError } from "../../../home/error.ts";
import { fileIdentity } from "../../../home/spellings.ts";
import { requireTime } from "../limits.ts";
import { isKnown, type Stream } from "../unknown.ts";

/** The type of a directory entry. Links are not followed. */
export type EntryKind = "file" | "folder" | "link";

const MAX_LINKS = 40;
const MAX_PATH = 4096;

/** Deno lets a process read these only under `--allow-all`. */
const SYSTEM_FOLDERS = ["/proc", "/sys", "/dev"];

function kindOf({ isSymlink, isDirectory }: Deno.DirEntry | Deno.FileInfo): EntryKind {
  return isSymlink ? "link" : isDirectory ? "folder" : "file";
}

/** A link's target. Deno cannot return one that is not UTF-8, so for such a link it is where the link leads. */
function readLink(path: string): string {
  for (const read of [Deno.readLinkSync, Deno.realPathSync]) {
    try {
      return read(path);
    } catch (error) {
      if (!(error instanceof Deno.errors.InvalidData)) throw error;
    }
  }
  throw new KevinError(`The link ${path} leads to a path that is not UTF-8. Rename that path, or remove the link.`);
}

/** Joins a folder and a name without normalising the result. */
export function childPath(folder: string, name: string): string {
  return folder === "/" ? `/${name}` : `${folder}/${name}`;
}

/**
 * A cached view of the disk as the command will find it: what exists now, plus what earlier parts of the command
 * create. A path that cannot be accessed counts as missing, since the command would fail on it too. The view never
 * looks inside the `unreadable` paths, which the hook's Deno flags deny, so the hook and `kevin policy check` always
 * agree.
 */
export class DiskView {
  /** What the command has written to each file so far, by real path. */
  readonly written = new Map<string, Stream>();
  readonly #made = new Map<string, { kind: EntryKind; target?: string }>();
  readonly #kinds = new Map<string, EntryKind | undefined>();
  readonly #listings = new Map<string, Map<string, EntryKind>>();
  readonly #texts = new Map<string, string>();
  readonly #unreadable: string[];
  readonly #identities = new Map<string, string | undefined>();
  readonly #landmarks = new Map<string | undefined, string>();

  /** `real` gives each of the `landmarks`, which are folders, one spelling, however a path reaches it. */
  constructor(unreadable: string[], landmarks: string[]) {
    this.#unreadable = [...unreadable, ...SYSTEM_FOLDERS];
    for (const folder of landmarks.map((folder) => this.real(folder))) {
      const identity = this.#identities.get(folder);
      if (identity && !this.#landmarks.has(identity)) this.#landmarks.set(identity, folder);
    }
  }

  /** Whether a real path is one that the guard may not read. */
  isUnreadable(path: string): boolean {
    return this.#unreadable.some((base) => isWithin(path, base));
  }

  /** Records a folder, or a link to `target`, that the command makes at a real path. */
  make(path: string, target?: string): void {
    if (target !== undefined) this.#made.set(path, { kind: "link", target });
    else for (let at = path; at !== "/" && !this.kind(at); at = dirname(at)) this.#made.set(at, { kind: "folder" });
  }

  /** The names in a folder, given by its real path. */
  list(folder: string): Map<string, EntryKind> {
    let listing = this.#listings.get(folder);
    if (!listing) {
      requireTime();
      const found = this.isUnreadable(folder) ? [] : ifAccessible(() => entries(folder)) ?? [];
      this.#listings.set(folder, listing = new Map(found.map((entry) => [entry.name, kindOf(entry)])));
    }
    return listing;
  }

  /** Returns the kind of entry at a path whose parent is a real path. It is `undefined` inside an unreadable folder. */
  kind(path: string): EntryKind | undefined {
    const made = this.#made.get(path);
    if (made) return made.kind;
    if (!this.#kinds.has(path)) {
      const kind = this.isUnreadable(path) ? this.list(dirname(path)).get(basename(path)) : this.#inspect(path);
      this.#kinds.set(path, kind);
    }
    return this.#kinds.get(path);
  }

  #inspect(path: string): EntryKind | undefined {
    requireTime();
    const info = ifAccessible(() => Deno.lstatSync(path));
    if (info?.isDirectory) this.#identities.set(path, fileIdentity(info));
    return info && kindOf(info);
  }

  /**
   * Returns the text of a small settings file, such as git's. It is empty if the file is missing, unreadable or too
   * large.
   */
  text(path: string): string {
    if (!this.#texts.has(path)) this.#texts.set(path, this.#read(this.real(path)));
    return this.#texts.get(path)!;
  }

  #read(real: string): string {
    const info = this.isUnreadable(real) ? undefined : ifAccessible(() => Deno.statSync(real));
    return info?.isFile && info.size < 1 << 20 ? ifAccessible(() => Deno.readTextFileSync(real)) ?? "" : "";
  }

  /** Resolves the links in an absolute path, handling `..` after a link as the system does. The path need not exist. */
  real(path: string, followsLast = true): string {
    const pending = path.split("/").reverse();
    let [at, links] = ["/", 0];
    // From a bind mount, `..` leads to the mount's own parent.
    const enteredFrom = new Map<string, string>();
    for (let name; (name = pending.pop()) !== undefined;) {
      if (name === "" || name === ".") continue;
      const next = name === ".." ? enteredFrom.get(at) ?? dirname(at) : childPath(at, name);
      if (next.length > MAX_PATH) return at;
      const follows = (followsLast || pending.length > 0) && links < MAX_LINKS && isKnown(next);
      const target = follows ? this.#target(next) : undefined;
      if (target === undefined) {
        const landmark = this.#landmarks.get(this.#identities.get(next));
        if (landmark && name !== "..") enteredFrom.set(landmark, at);
        at = landmark ?? next;
      } else {
        links++;
        pending.push(...target.split("/").reverse());
        if (target.startsWith("/")) at = "/";
      }
    }
    return at;
  }

  /** Returns the nearest folder that contains `name`, searching upwards from a real folder. */
  nearest(folder: string, name: string): string | undefined {
    for (let at = folder;; at = dirname(at)) {
      if (this.kind(childPath(at, name))) return at;
      if (at === dirname(at)) return undefined;
    }
  }

  #target(path: string): string | undefined {
    if (path.startsWith("/proc/") && /^\/proc\/[^/]+\/root$/.test(path)) return "/";
    if (this.kind(path) !== "link" || this.isUnreadable(path)) return undefined;
    return this.#made.get(path)?.target ?? ifAccessible(() => readLink(path));
  }
}
