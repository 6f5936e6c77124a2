/** A project is a folder under `projects/`. Its `README.md` may say `status: archived`. @module */
import { KevinError, UsageError } from "../../home/error.ts";
import { knownFields } from "../../home/fields.ts";
import { fileInfo, readText, writeText } from "../../home/files.ts";
import { parseMarkdown, withFields } from "../../home/frontmatter.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { clip, slug } from "../../home/text.ts";
import { projectNames } from "../index/task_files.ts";

/** The path of a project's README. */
export function readmePath(project: string): string {
  return `${LAYOUT.projects}/${project}/README.md`;
}

/** The folder name for a project as the user typed it: an existing folder with the same slug, or else the slug. */
export function projectFolder(home: Home, typed: string): string {
  const names = projectNames(home);
  if (names.includes(typed)) return typed;
  const wanted = slug(typed, "");
  if (wanted === "" || /[/\\]/.test(typed)) {
    throw new UsageError(`"${clip(typed, 80)}" cannot name a project. Use letters or digits, and no slash.`);
  }
  return names.find((name) => slug(name, "") === wanted) ?? wanted;
}

/** Whether a project's README says that it is archived. It is false when the README cannot be read. */
export function isArchived(home: Home, project: string): boolean {
  try {
    const { fields } = parseMarkdown(readText(home, readmePath(project)) ?? "", readmePath(project));
    return String(knownFields(fields).status).toLowerCase() === "archived";
  } catch (error) {
    if (error instanceof KevinError) return false;
    throw error;
  }
}

/** Marks a project as active or archived, and creates its README if it has none. */
export function setProjectStatus(home: Home, project: string, status: "active" | "archived"): void {
  const path = readmePath(project);
  // A new README depends on the name alone, so that two clones which start one project write the same bytes.
  if (!fileInfo(home, path)) writeText(home, path, `# ${project}\n\n## Goals\n`);
  if (isArchived(home, project) === (status === "archived")) return;
  writeText(home, path, withFields(readText(home, path)!, { status }, path));
}
