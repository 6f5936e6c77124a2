/** Looks at the machine, and keeps what it saw as shell tests that tell in milliseconds whether it has changed. @module */
import { ifAccessible, realPath, replaceFile, stat, textOrEmpty } from "../home/disk.ts";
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

/** The options with which `stat` prints a file's inode and the exact time of its last change, which cannot be set. */
const CHANGE_TIME = Deno.build.os === "darwin" ? ["-f", "%i %Fc"] : ["-c", "%i %z"];

/** No name can fake the `/./` in each path that this prints, so the list has one reading even if a name has a newline. */
function findCommand(folders: string[], expression: string[]): string[] {
  return [systemProgram("find"), ...folders.map((folder) => `${folder}/.`), ...expression];
}

function foundPaths(text: string): string[] {
  return text.split("\0").slice(0, -1).map((path) => path.replace(/\/\.(?=\/|$)/, "") || "/");
}

/** All that a plan depends on. Ask it about a thing before reading that thing, so that no change falls in between. */
export class Survey {
  readonly #tests = new Set<string>();
  readonly #watched: string[] = [];
  #sums = "";
  readonly #listings: { script: string; text: string }[] = [];
  readonly #folderList: string;

  /** `folderList` is a file in which the survey may keep a list that its condition reads. */
  constructor(folderList: string) {
    this.#folderList = folderList;
  }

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
    this.#listings.push({ script: commandLine(command), text });
    return text.split("\n").slice(0, -1);
  }

  /** The paths under some folders that match an expression of `find`. In the expression, a folder is `<folder>/.`. */
  find(folders: string[], expression: string[]): string[] {
    const command = findCommand(folders, expression);
    const found = output([...command, "-print0"]);
    this.#listings.push({ script: commandLine([...command, "-print"]), text: found.replaceAll("\0", "\n") });
    return foundPaths(found);
  }

  /**
   * As `find`, for large trees that seldom change. The condition lists none of their files: a new name changes its
   * folder's time, and then the plan is made again. A survey can do this once.
   */
  findInLargeTrees(trees: string[], expression: string[]): string[] {
    const listFolders = (): string => output(findCommand(trees, ["-type", "d", "-print0"]));
    replaceFile(this.#folderList, listFolders());
    const times = commandLine([systemProgram("xargs"), "-0", systemProgram("stat"), ...CHANGE_TIME]);
    const script = `TZ=UTC0 LC_ALL=C ${times} <${shellWord(this.#folderList)} | ${systemProgram("cksum")}`;
    this.#listings.push({ script, text: output(["/bin/sh", "-c", script]) });
    // A folder that was made meanwhile is not in the list, and one whose name is not UTF-8 is misspelt there.
    const folders = listFolders();
    if (folders !== textOrEmpty(this.#folderList) || folders.includes("\uFFFD")) this.distrust();
    return foundPaths(output(findCommand(trees, [...expression, "-print0"])));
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
      this.#tests.add(`{ [ -k ${word} ] || [ ! -e ${word} ]; }`);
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
    const sums = { script: commandLine([systemProgram("cksum"), ...this.#watched]), text: this.#sums };
    const listings = [sums, ...this.#listings];
    const commands = listings.map(({ script }) => `${script}; `).join("");
    const expected = shellWord(`${listings.map(({ text }) => text).join("")}.`);
    return [...this.#tests, `[ "$({ ${commands}echo .; } </dev/null 2>/dev/null)" = ${expected} ]`].join(" &&\n");
  }
}
