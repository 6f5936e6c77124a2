/** Works out memory's part of a session's start, when something has changed since the last one. @module */
import { entries } from "../home/disk.ts";
import { messageOf } from "../home/error.ts";
import { locate } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { refreshCatalogue } from "./pages/catalogue.ts";
import { pagePaths, RAW } from "./pages/list.ts";
import { LAYOUT } from "../home/layout.ts";
import { loadRedactor } from "../home/redaction/mod.ts";
import type { Briefing } from "../hosts/briefing.ts";
import { lessonBriefing } from "./lessons/briefing.ts";

function foldersUnder(home: Home, folder: string): string[] {
  const inside = entries(locate(home, folder, "read")).filter(({ name, isDirectory }) => isDirectory && name[0] !== ".")
    .map(({ name }) => `${folder}/${name}`).filter((path) =>
      path !== RAW && !home.denial(`${home.root}/${path}`, "read")
    );
  return [folder, ...inside.flatMap((path) => foldersUnder(home, path))];
}

/** The briefing, once the catalogue is up to date, and the files and folders that the two rest on, if all went well. */
export async function briefMemory(home: Home): Promise<{ briefing: Briefing; watched?: string[] }> {
  const { text, restsOn, problems } = await lessonBriefing(home, await loadRedactor(home, "show"));
  const briefing = { context: text || undefined, banner: problems.slice(0, 3) };
  try {
    await refreshCatalogue(home);
    const folders = [LAYOUT.knowledge, LAYOUT.lessons].flatMap((folder) => foldersUnder(home, folder));
    return { briefing, watched: [LAYOUT.catalogue, ...folders, ...restsOn, ...pagePaths(home)] };
  } catch (error) {
    // Trouble with the pages must not cost the session its lessons.
    return { briefing: { ...briefing, banner: [...briefing.banner, `The catalogue is stale: ${messageOf(error)}`] } };
  }
}
