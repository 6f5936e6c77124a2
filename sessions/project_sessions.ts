/** Finds a project's last sessions, whichever machine or folder they ran in. @module */
import { readJson, writeCache } from "../home/derived_files.ts";
import { entries, stat } from "../home/disk.ts";
import { fileStamp } from "../home/file_stamp.ts";
import { locate } from "../home/files.ts";
import { fingerprint } from "../home/fingerprint.ts";
import type { Home } from "../home/home.ts";
import { isObject } from "../home/json_value.ts";
import { LAYOUT } from "../home/layout.ts";
import { rulesStamp } from "../home/rules_stamp.ts";
import { parseHeader, parseSession } from "./parse.ts";
import { readSessionText } from "./read.ts";
import { withContinued } from "./recent.ts";
import { projectsOf } from "./session.ts";

/** For each day's folder that was searched, its stamp and the project's files in it, newest first. */
type Days = Record<string, [stamp: number, ...names: string[]]>;

function isOfProject(home: Home, path: string, project: string): boolean {
  if (!path.endsWith(".md") || home.denial(`${home.root}/${path}`, "read")) return false;
  const text = readSessionText(home, path) ?? "";
  if (parseHeader(text, path)?.project === project) return true;
  const session = text.includes(" projects=") && parseSession(text, path);
  return !!session && projectsOf(session).includes(project);
}

/** The paths of the project's sessions that started last. Only the days whose folders have changed are read again. */
function newestOfProject(home: Home, project: string, count: number): string[] {
  const [cache, rules] = [`${LAYOUT.cache}/sessions/projects/${fingerprint(project)}.json`, rulesStamp(home)];
  const cached = readJson<{ rules?: string; days?: Days }>(home, cache);
  const days = cached?.rules === rules && isObject(cached.days) ? cached.days : {};
  const [root, paths] = [locate(home, LAYOUT.sessions, "read"), [] as string[]];
  let hasChanged = false;
  for (const { name: day, isDirectory } of entries(root).reverse()) {
    if (paths.length >= count) break;
    if (!isDirectory || !/^\d{4}-\d\d-\d\d$/.test(day)) continue;
    const pathOf = (name: string | number): string => `${LAYOUT.sessions}/${day}/${name}`;
    const stamp = fileStamp(stat(`${root}/${day}`));
    if (days[day]?.[0] !== stamp) {
      const files = entries(`${root}/${day}`).filter(({ name, isFile }) =>
        isFile && isOfProject(home, pathOf(name), project)
      );
      days[day] = [stamp, ...files.map(({ name }) => name).reverse()];
      hasChanged = true;
    }
    paths.push(...days[day]!.slice(1).map(pathOf));
  }
  if (hasChanged) writeCache(home, cache, { rules, days });
  return paths;
}

/** The paths of a project's recent sessions. */
export function recentProjectPaths(home: Home, project: string, count: number): string[] {
  return withContinued(home, newestOfProject(home, project, count).slice(0, 2 * count), project);
}
