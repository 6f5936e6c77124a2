import { loadRedactor } from "../../home/redaction/mod.ts";
import type { Briefing, Start } from "../start_part.ts";
import { lessonBriefing } from "./lesson_briefing.ts";

/** Gives a new session the newest lessons. */
export async function memoryAtStart({ home }: Start): Promise<Briefing> {
  const { text, problems } = await lessonBriefing(home, await loadRedactor(home, "show"));
  return { context: text || undefined, banner: problems.slice(0, 3) };
}
