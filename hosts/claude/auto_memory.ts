/** Claude Code's auto-memory: a folder of markdown notes for each project. @module */
import { basename, dirname, join, resolve } from "path";
import { entries, readFile, stat } from "../../home/disk.ts";
import { readObject } from "../../home/json.ts";
import { userHome } from "../../home/places.ts";
import { hostFolder } from "../manifest.ts";
import { CLAUDE } from "./manifest.ts";

/** Claude Code cuts a longer folder name here, and adds a hash of the path. */
const MAX_NAME_LENGTH = 200;

/** The index of the notes. Current versions of Claude Code keep only links in it, but older ones kept facts too. */
const INDEX = "MEMORY.md";
const NOTE_LINK = /^\s*[-*] \[[^\]]*\]\(([^)]+\.md)\)/;

function folderName(project: string): string {
  const name = project.replace(/[^A-Za-z\d]/g, "-");
  if (name.length <= MAX_NAME_LENGTH) return name;
  const hash = project.split("").reduce((sum, character) => (Math.imul(sum, 31) + character.charCodeAt(0)) | 0, 0);
  return `${name.slice(0, MAX_NAME_LENGTH)}-${Math.abs(hash).toString(36)}`;
}

/** The main checkout of the repository that holds a folder. Its subfolders and worktrees all share its memory. */
function repositoryOf(folder: string): string | undefined {
  const git = join(folder, ".git");
  const info = stat(git);
  if (!info) return folder === dirname(folder) ? undefined : repositoryOf(dirname(folder));
  const main = info.isFile && /^gitdir: (.*)\/\.git\/worktrees\//.exec(readFile(git) ?? "")?.[1];
  return main ? resolve(folder, main) : folder;
}

function configuredFolder(project: string): string | undefined {
  const files = [
    `${project}/.claude/settings.local.json`,
    `${project}/.claude/settings.json`,
    `${hostFolder(CLAUDE)}/settings.json`,
  ];
  const chosen = files.values().map((file) => readObject(file).autoMemoryDirectory).find(Boolean);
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
  return [...new Set([configuredFolder(project) ?? standard, standard])].flatMap(markdownIn);
}

/** The title and text of an auto-memory file. For the index, links to notes are dropped, which often leaves no text. */
export function autoMemoryNote(
  path: string,
  fields: Record<string, unknown>,
  body: string,
): { title: string; text: string } {
  const [name, description] = [fields.title, fields.summary].map((value) => typeof value === "string" ? value : "");
  const title = description || name || basename(path, ".md");
  if (basename(path) !== INDEX) return { title, text: body.trim() };
  const isNoteLink = (line: string): boolean =>
    NOTE_LINK.test(line) && !!stat(join(dirname(path), NOTE_LINK.exec(line)![1]!));
  const lines = body.split("\n").filter((line) => !isNoteLink(line));
  return { title, text: lines.some((line) => /^[^#]*\p{L}/u.test(line)) ? lines.join("\n").trim() : "" };
}
