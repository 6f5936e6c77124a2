import { messageOf } from "../../home/error.ts";
import { refreshCatalogue } from "../../home/knowledge/catalogue.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import type { Briefing, Start } from "../start_part.ts";
import { lessonBriefing } from "./lesson_briefing.ts";

/** Gives a new session the newest lessons, and brings the catalogue up to date. */
export async function memoryAtStart({ home }: Start): Promise<Briefing> {
  const { text, problems } = await lessonBriefing(home, await loadRedactor(home, "show"));
  // Trouble with the pages must not cost the session its lessons.
  await refreshCatalogue(home).catch((error) => problems.push(`The catalogue is stale: ${messageOf(error)}`));
  return { context: text || undefined, banner: problems.slice(-3) };
}
