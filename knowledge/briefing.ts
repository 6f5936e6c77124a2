/** Builds the knowledge part of a session's start. It is loaded only when the cached briefing is stale. @module */
import { entries } from "../home/disk.ts";
import { messageOf } from "../home/error.ts";
import { locate } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { loadRedactor } from "../home/redaction/mod.ts";
import type { Briefing } from "../hosts/briefing.ts";
import { lessonBriefing } from "./lessons/briefing.ts";
import { refreshCatalogue } from "./pages/catalogue.ts";
import { pagePaths, RAW_FOLDER } from "./pages/list.ts";

function foldersUnder(home: Home, folder: string): string[] {
  const subfolders = entries(locate(home, folder, "read")).filter(({ name, isDirectory }) =>
    isDirectory && name[0] !== "."
  )
    .map(({ name }) => `${folder}/${name}`).filter((path) =>
      path !== RAW_FOLDER && !home.denial(`${home.root}/${path}`, "read")
    );
  return [folder, ...subfolders.flatMap((path) => foldersUnder(home, path))];
}

/**
 * Refreshes the catalogue and builds the briefing. `watched` lists the files and folders that the two depend on. It is
 * missing when the catalogue could not be written, so that the next start tries again.
 */
export async function buildBriefing(home: Home): Promise<{ briefing: Briefing; watched?: string[] }> {
  const failures: string[] = [];
  let watched: string[] | undefined;
  try {
    if (await refreshCatalogue(home)) {
      const folders = [LAYOUT.knowledge, LAYOUT.lessons].flatMap((folder) => foldersUnder(home, folder));
      watched = [LAYOUT.catalogue, ...folders, ...pagePaths(home)];
    }
  } catch (error) {
    // The session must get its lessons even when the pages cannot be read.
    failures.push(`The catalogue is stale: ${messageOf(error)}`);
  }
  const { text, dependsOn, problems } = await lessonBriefing(home, await loadRedactor(home, "show"));
  const briefing = { context: text || undefined, banner: [...problems.slice(0, 3), ...failures] };
  return { briefing, watched: watched?.concat(dependsOn) };
}
