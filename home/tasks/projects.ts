/** Projects: a folder each, with a `README.md` that may say `status: archived`. @module */
import { UsageError } from "../error.ts";
import { readText, writeText } from "../files.ts";
import { FrontmatterError, type Markdown, parseMarkdown, withFields } from "../frontmatter.ts";
import type { Home } from "../home.ts";
import { LAYOUT } from "../layout.ts";
import { clip, slug } from "../text.ts";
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

/** A project's page. One that is missing has no text, and one with broken frontmatter no fields. */
export function readProject(home: Home, project: string): Markdown & { isArchived: boolean } {
  const text = readText(home, readmePath(project)) ?? "";
  try {
    const page = parseMarkdown(text, readmePath(project));
    return { ...page, isArchived: String(page.fields.status).toLowerCase() === "archived" };
  } catch (error) {
    if (error instanceof FrontmatterError) return { fields: {}, body: text, isArchived: false };
    throw error;
  }
}

/** Gives a project its page if it has none, and archives or revives it. */
export function keepProject(home: Home, project: string, status: "active" | "archived"): void {
  const path = readmePath(project);
  const text = readText(home, path);
  // A new page depends on the name alone, so that two clones which start one project write the same bytes.
  const page = text ?? `# ${project}\n\n## Goals\n`;
  const changes = readProject(home, project).isArchived !== (status === "archived");
  if (changes || text === undefined) writeText(home, path, changes ? withFields(page, { status }, path) : page);
}
