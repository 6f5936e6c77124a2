/** Claude Code's auto-memory: a folder of markdown notes for each project. @module */
import { basename, dirname, join, resolve } from "path";
import { entries, readFile, stat } from "../../home/disk.ts";
import { parseObject } from "../../home/json.ts";
import { userHome } from "../../home/places.ts";
import { hostFolder } from "../manifest.ts";
import { CLAUDE } from "./manifest.ts";

/** Claude Code cuts a longer folder name here, and adds a hash of the path. */
const MAX_NAME = 200;

/** The index. Today it only points to the notes, but earlier versions kept facts in it. */
const INDEX = "MEMORY.md";
const POINTER = /^\s*[-*] \[[^\]]*\]\(([^)]+\.md)\)/;

function folderName(project: string): string {
  const name = project.replace(/[^A-Za-z\d]/g, "-");
  if (name.length <= MAX_NAME) return name;
  const hash = project.split("").reduce((sum, character) => (Math.imul(sum, 31) + character.charCodeAt(0)) | 0, 0);
  return `${name.slice(0, MAX_NAME)}-${Math.abs(hash).toString(36)}`;
}

/** All of a repository's subfolders and worktrees share the memory of its main checkout. */
function repositoryOf(folder: string): string | undefined {
  const git = join(folder, ".git");
  const info = stat(git);
  if (!info) return folder === dirname(folder) ? undefined : repositoryOf(dirname(folder));
  const main = info.isFile && /^gitdir: (.*)\/\.git\/worktrees\//.exec(readFile(git) ?? "")?.[1];
  return main ? resolve(folder, main) : folder;
}

function chosenFolder(project: string): string | undefined {
  const files = [
    `${project}/.claude/settings.local.json`,
    `${project}/.claude/settings.json`,
    `${hostFolder(CLAUDE)}/settings.json`,
  ];
  const chosen = files.values().map((file) => parseObject(readFile(file) ?? "", file).autoMemoryDirectory).find(
    Boolean,
  );
  return typeof chosen === "string" ? resolve(project, chosen.replace(/^~(?=\/)/, userHome)) : undefined;
}

function markdownIn(folder: string): string[] {
  return entries(folder).filter(({ name }) => !name.startsWith(".")).flatMap(({ name, isDirectory, isFile }) =>
    isDirectory ? markdownIn(join(folder, name)) : isFile && name.endsWith(".md") ? [join(folder, name)] : []
  );
}

/** The auto-memory files of the project in this real, absolute folder. */
export function autoMemoryFiles(project: string): string[] {
  const standard = join(hostFolder(CLAUDE), "projects", folderName(repositoryOf(project) ?? project), "memory");
  return [...new Set([chosenFolder(project) ?? standard, standard])].flatMap(markdownIn);
}

/** What an auto-memory file says. For the index that is only what does not point to a note, which is often nothing. */
export function autoMemoryNote(
  path: string,
  fields: Record<string, unknown>,
  body: string,
): { title: string; text: string } {
  const [name, description] = [fields.name, fields.description].map((value) => typeof value === "string" ? value : "");
  const title = description || name || basename(path, ".md");
  if (basename(path) !== INDEX) return { title, text: body.trim() };
  const isPointer = (line: string): boolean =>
    POINTER.test(line) && !!stat(join(dirname(path), POINTER.exec(line)![1]!));
  const lines = body.split("\n").filter((line) => !isPointer(line));
  return { title, text: lines.some((line) => /^[^#]*\p{L}/u.test(line)) ? lines.join("\n").trim() : "" };
}
