/** Looks at the machine, and keeps what it saw as shell tests that tell in milliseconds whether it has changed. @module */
import { ifAccessible, realPath, stat, textOrEmpty } from "../home/disk.ts";
import { KevinError } from "../home/error.ts";
import { shellWord } from "../home/text.ts";

/**
 * What is at a path, after following links. For a path that cannot be reached, `real` is the `closed` folder that is in
 * the way: its owner could open it again.
 */
export interface Sighting {
  real: string;
  kind: "file" | "folder" | "missing" | "closed";
}

/** Joins words into a shell command. */
export function commandLine(words: string[]): string {
  return words.map(shellWord).join(" ");
}

/** The folder of an absolute path. The path library would take a backslash in a name for a separator. */
export function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/")) || "/";
}

/** A path and the folders above it, without the disk's root. */
export function withParents(path: string): string[] {
  return path === "/" ? [] : [path, ...withParents(parentOf(path))];
}

/** The system's own programs. PATH is not searched first, as it may have a folder that the agent can write. */
const SYSTEM_FOLDERS = ["/usr/bin", "/bin", "/run/current-system/sw/bin", "/usr/local/bin"];

/** The path of a standard program. Throws if the system lacks it. */
export function systemProgram(name: string): string {
  const path = SYSTEM_FOLDERS.map((folder) => `${folder}/${name}`).find((path) =>
    ifAccessible(() => Deno.statSync(path))
  );
  if (!path) throw new KevinError(`The sandbox needs \`${name}\`, which is not in /usr/bin or /bin. Install it.`);
  return path;
}

function output([program, ...args]: string[]): string {
  const { stdout, signal } = new Deno.Command(program!, { args, stderr: "null" }).outputSync();
  if (signal) throw new KevinError(`${program} was stopped before it had looked at the protected files.`);
  return new TextDecoder().decode(stdout);
}

/** All that a plan depends on. Ask it about a thing before reading that thing, so that no change falls in between. */
export class Survey {
  readonly #tests = new Set<string>();
  readonly #watched: string[] = [];
  #sums = "";
  readonly #listings: { command: string[]; text: string }[] = [];

  /** The value of an environment variable. An empty one counts as unset. */
  variable(name: string): string | undefined {
    const value = Deno.env.get(name) ?? "";
    this.#tests.add(`[ "\${${name}-}" = ${shellWord(value)} ]`);
    return value || undefined;
  }

  /** Makes the plan depend on the contents of some files, which need not exist. */
  watch(paths: string[]): void {
    // A named pipe would block its reader.
    const files = paths.filter((path) => {
      const isFile = ifAccessible(() => Deno.statSync(path))?.isFile === true;
      this.#tests.add(`[ ${isFile ? "" : "! "}-f ${shellWord(path)} ]`);
      return isFile;
    });
    this.#watched.push(...files);
    if (files.length > 0) this.#sums += output([systemProgram("cksum"), ...files]);
  }

  /** The texts of those of some files that can be read. */
  read(paths: string[]): string[] {
    this.watch(paths);
    return paths.filter((path) => this.#watched.includes(path)).map(textOrEmpty);
  }

  /** The lines that a command prints. */
  list(command: string[]): string[] {
    const text = output(command);
    this.#listings.push({ command, text });
    return text.split("\n").slice(0, -1);
  }

  /** The paths under some folders that match an expression of `find`. In the expression, a folder is `<folder>/.`. */
  find(folders: string[], expression: string[]): string[] {
    // No name can fake the `/./` in each path, so the printed list has one reading even if a name has a newline.
    const command = [systemProgram("find"), ...folders.map((folder) => `${folder}/.`), ...expression];
    const found = output([...command, "-print0"]);
    this.#listings.push({ command: [...command, "-print"], text: found.replaceAll("\0", "\n") });
    return found.split("\0").slice(0, -1).map((path) => path.replace(/\/\.(?=\/|$)/, "") || "/");
  }

  /** Whether there is a link at a path. */
  isLink(path: string): boolean {
    const isLink = ifAccessible(() => Deno.lstatSync(path))?.isSymlink === true;
    this.#tests.add(`[ ${isLink ? "" : "! "}-L ${shellWord(path)} ]`);
    return isLink;
  }

  /** What is at an absolute path. A placeholder counts as missing. */
  look(path: string): Sighting {
    const { real, info } = ifAccessible(() => ({ real: realPath(path), info: stat(path) })) ?? {};
    const word = shellWord(path);
    if (real === undefined) {
      this.#tests.add(`[ ! -e ${word} ]`);
      const above = this.look(this.isLink(path) ? this.#firstTarget(path) : parentOf(path));
      return above.kind === "missing" ? above : { ...above, kind: "closed" };
    }
    if (!info) {
      this.#tests.add(`{ [ ! -e ${word} ] || [ -k ${word} ]; }`);
      this.isLink(path);
      return { real, kind: "missing" };
    }
    this.#tests.add(`[ -e ${word} ] && [ ${info.isDirectory ? "" : "! "}-d ${word} ]`);
    if (real !== path) this.#tests.add(`[ ${word} -ef ${shellWord(real)} ]`);
    for (const folder of withParents(real)) this.isLink(folder);
    return { real, kind: info.isDirectory ? "folder" : "file" };
  }

  /** The folder that a link leads into, or a path that cannot exist if the link is part of a loop. */
  #firstTarget(link: string): string {
    try {
      Deno.statSync(link);
    } catch (error) {
      if (error instanceof Deno.errors.FilesystemLoop) return "/dev/null/loop";
    }
    const target = Deno.readLinkSync(link);
    return parentOf(target.startsWith("/") ? target : `${parentOf(link)}/${target}`);
  }

  /** Makes the plan good for one command only. */
  distrust(): void {
    this.#tests.add("false");
  }

  /** A shell condition that holds for as long as all that was seen stays the same. */
  condition(): string {
    const listings = [{ command: [systemProgram("cksum"), ...this.#watched], text: this.#sums }, ...this.#listings];
    const commands = listings.map(({ command }) => `${commandLine(command)}; `).join("");
    const expected = shellWord(`${listings.map(({ text }) => text).join("")}.`);
    return [...this.#tests, `[ "$({ ${commands}echo .; } </dev/null 2>/dev/null)" = ${expected} ]`].join(" &&\n");
  }
}
