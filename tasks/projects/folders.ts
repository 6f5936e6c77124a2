/** A project is a folder under `projects/`. Its `README.md` may say `status: archived`. @module */
import { entries, ifAccessible } from "../../home/disk.ts";
import { isReadme } from "../../home/documents.ts";
import { KevinError, UsageError } from "../../home/error.ts";
import { isYes, valuesOf } from "../../home/fields.ts";
import { fileInfo, locate, readText, writeText } from "../../home/files.ts";
import { FrontmatterError, parseLeniently, withFields } from "../../home/frontmatter.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { clip, slug } from "../../home/text.ts";
import { projectNames, projectsNamed } from "../index/project_folders.ts";
import { isFinished, matchChoice, TASK_STATUSES } from "../task.ts";

/** The path of a project's README, in the spelling that it has or else as `README.md`. */
export function readmePath(home: Home, project: string): string {
  const folder = `${LAYOUT.projects}/${project}`;
  const names = ifAccessible(() => entries(locate(home, folder, "read")))?.map(({ name }) => name).filter(isReadme) ??
    [];
  return `${folder}/${names.includes("README.md") ? "README.md" : names[0] ?? "README.md"}`;
}

/** The name of a project as the user typed it: that of an existing one, or else the slug. */
export function projectFolder(home: Home, typed: string): string {
  const names = projectNames(home);
  if (names.includes(typed)) return typed;
  const found = projectsNamed(names, typed);
  if (found.length > 1 && found.some((name) => name.includes("/"))) {
    throw new UsageError(`"${clip(typed, 80)}" could be ${found.slice(0, 5).join(" or ")}. Give one of those.`);
  }
  const name = found[0] ?? (/[/\\]/.test(typed) ? "" : slug(typed, ""));
  if (name) return name;
  throw new UsageError(`"${clip(typed, 80)}" cannot name a project. Use letters or digits, and no slash.`);
}

/** Whether a project's README says that it is archived, or otherwise finished. It is false when the README cannot be read. */
export function isArchived(home: Home, project: string): boolean {
  try {
    const path = readmePath(home, project);
    const { fields } = parseLeniently(readText(home, path) ?? "", path);
    const status = matchChoice(valuesOf(fields.status).join(), TASK_STATUSES);
    if (fields.status) return status !== undefined && isFinished({ status });
    return Object.keys(fields).some((key) => key.toLowerCase() === "archived" && isYes(fields[key]));
  } catch (error) {
    if (error instanceof KevinError) return false;
    throw error;
  }
}

/** Marks a project as active or archived, and creates its README if it has none. */
export function setProjectStatus(home: Home, project: string, status: "active" | "archived"): void {
  const path = readmePath(home, project);
  // A new README depends on the name alone, so that two clones which start one project write the same bytes.
  if (!fileInfo(home, path)) writeText(home, path, `# ${project}\n\n## Goals\n`);
  if (isArchived(home, project) === (status === "archived")) return;
  try {
    writeText(home, path, withFields(readText(home, path)!, { status }, path));
  } catch (error) {
    // A project with an open task counts as active anyway, so a README that cannot be edited need not stop the task.
    if (status === "archived" || !(error instanceof FrontmatterError)) throw error;
  }
}
