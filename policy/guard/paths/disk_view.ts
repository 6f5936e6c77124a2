import { basename, dirname } from "path";
import { entries, isWithin } from "../../../home/disk.ts";
import { isKnown, type Stream } from "../unknown.ts";

/** What a name on disk is, without following it. */
export type Kind = "file" | "folder" | "link";

const MAX_LINKS = 40;
const MAX_PATH = 4096;

/** Deno lets only an unconfined process look into these. */
const SYSTEM_FOLDERS = ["/proc", "/sys", "/dev"];

function kindOf({ isSymlink, isDirectory }: Deno.DirEntry | Deno.FileInfo): Kind {
  return isSymlink ? "link" : isDirectory ? "folder" : "file";
}

/** The agent's command would fail on a path that cannot be looked at, so there is nothing behind it to protect. */
function ifVisible<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** The path of a name in a folder. */
export function child(folder: string, name: string): string {
  return folder === "/" ? `/${name}` : `${folder}/${name}`;
}

/**
 * The disk as the command will find it: what is there now, and what its earlier parts make. It never looks inside a
 * sealed path, which the hook's process cannot, so the hook and `kevin policy check` see the same.
 */
export class DiskView {
  /** What the command has written to each file so far, by real path. */
  readonly written = new Map<string, Stream>();
  readonly #made = new Map<string, { kind: Kind; target?: string }>();
  readonly #kinds = new Map<string, Kind | undefined>();
  readonly #listings = new Map<string, Map<string, Kind>>();
  readonly #texts = new Map<string, string>();
  readonly #sealed: string[];

  constructor(sealed: string[]) {
    this.#sealed = [...sealed, ...SYSTEM_FOLDERS];
  }

  /** Whether a real path is one that the guard may not look at. */
  isSealed(path: string): boolean {
    return this.#sealed.some((base) => isWithin(path, base));
  }

  /** Records a folder, or a link to `target`, that the command makes at a real path. */
  make(path: string, target?: string): void {
    if (target !== undefined) this.#made.set(path, { kind: "link", target });
    else for (let at = path; at !== "/" && !this.kind(at); at = dirname(at)) this.#made.set(at, { kind: "folder" });
  }

  /** The names in a folder, given by its real path. */
  list(folder: string): Map<string, Kind> {
    let listing = this.#listings.get(folder);
    if (!listing) {
      const found = this.isSealed(folder) ? [] : ifVisible(() => entries(folder)) ?? [];
      this.#listings.set(folder, listing = new Map(found.map((entry) => [entry.name, kindOf(entry)])));
    }
    return listing;
  }

  /** What is at a path whose folders are real. Inside a sealed path that is not known. */
  kind(path: string): Kind | undefined {
    const made = this.#made.get(path);
    if (made) return made.kind;
    if (!this.#kinds.has(path)) {
      const kind = this.isSealed(path)
        ? this.list(dirname(path)).get(basename(path))
        : ifVisible(() => kindOf(Deno.lstatSync(path)));
      this.#kinds.set(path, kind);
    }
    return this.#kinds.get(path);
  }

  /** The text of a small file of settings, such as git's, or nothing. */
  text(path: string): string {
    if (!this.#texts.has(path)) this.#texts.set(path, this.#read(this.real(path)));
    return this.#texts.get(path)!;
  }

  #read(real: string): string {
    const info = this.isSealed(real) ? undefined : ifVisible(() => Deno.statSync(real));
    return info?.isFile && info.size < 1 << 20 ? ifVisible(() => Deno.readTextFileSync(real)) ?? "" : "";
  }

  /** Where an absolute path leads, taking `..` after a link as the system does. Its end need not exist. */
  real(path: string, followsLast = true): string {
    const pending = path.split("/").reverse();
    let [at, links] = ["/", 0];
    for (let name; (name = pending.pop()) !== undefined;) {
      if (name === "" || name === ".") continue;
      const next = name === ".." ? dirname(at) : child(at, name);
      if (next.length > MAX_PATH) return at;
      const follows = (followsLast || pending.length > 0) && links < MAX_LINKS && isKnown(next);
      const target = follows ? this.#target(next) : undefined;
      if (target === undefined) at = next;
      else {
        links++;
        pending.push(...target.split("/").reverse());
        if (target.startsWith("/")) at = "/";
      }
    }
    return at;
  }

  /** The nearest folder, from a real one upwards, that holds this name. */
  nearest(folder: string, name: string): string | undefined {
    for (let at = folder;; at = dirname(at)) {
      if (this.kind(child(at, name))) return at;
      if (at === dirname(at)) return undefined;
    }
  }

  #target(path: string): string | undefined {
    if (path.startsWith("/proc/") && /^\/proc\/[^/]+\/root$/.test(path)) return "/";
    if (this.kind(path) !== "link" || this.isSealed(path)) return undefined;
    return this.#made.get(path)?.target ?? ifVisible(() => Deno.readLinkSync(path));
  }
}
