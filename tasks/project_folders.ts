/** Projects: a folder each, with a `README.md` that may say `status: archived`. @module */
import { KevinError, UsageError } from "../home/error.ts";
import { fileInfo, readText, writeText } from "../home/files.ts";
import { parseMarkdown, withFields } from "../home/frontmatter.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { clip, slug } from "../home/text.ts";
import { projectNames } from "./folders.ts";

/** The path of a project's page. */
export function readmePath(project: string): string {
  return `${LAYOUT.projects}/${project}/README.md`;
}

/** The folder that a typed name means: the one that exists, however it is spelled, or a new one. */
export function projectFolder(home: Home, typed: string): string {
  const names = projectNames(home);
  if (names.includes(typed)) return typed;
  const wanted = slug(typed, "");
  if (wanted === "" || /[/\\]/.test(typed)) {
    throw new UsageError(`"${clip(typed, 80)}" cannot name a project. Use letters or digits, and no slash.`);
  }
  return names.find((name) => slug(name, "") === wanted) ?? wanted;
}

/** Whether a project's page says that it is archived. A page that cannot be read does not. */
export function isArchived(home: Home, project: string): boolean {
  try {
    const { fields } = parseMarkdown(readText(home, readmePath(project)) ?? "", readmePath(project));
    return String(fields.status).toLowerCase() === "archived";
  } catch (error) {
    if (error instanceof KevinError) return false;
    throw error;
  }
}

/** Gives a project its page if it has none, and archives or revives it. */
export function keepProject(home: Home, project: string, status: "active" | "archived"): void {
  const path = readmePath(project);
  // A new page depends on the name alone, so that two clones which start one project write the same bytes.
  if (!fileInfo(home, path)) writeText(home, path, `# ${project}\n\n## Goals\n`);
  if (isArchived(home, project) === (status === "archived")) return;
  writeText(home, path, withFields(readText(home, path)!, { status }, path));
}
