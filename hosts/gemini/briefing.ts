/**
 * The briefing goes with a prompt, not with Gemini's own SessionStart. Context from that event is lost after `/clear`,
 * and in a headless session it takes the user's first prompt with it when the session is resumed.
 * @module
 */
import { ifAccessible } from "../../home/disk.ts";

/** The element around the briefing. */
export const BRIEFING_TAG = "kevin-briefing";

/** The start of the row that Gemini writes when it resumes a session. A compaction writes one too. */
const RESUMED = '\n{"$set":{"sessionId"';

/** Where the last message that carried a briefing starts, or -1. Quotes in a message's own text are escaped. */
function lastBriefing(transcript: string): number {
  for (let at = transcript.length; (at = transcript.lastIndexOf(`&lt;${BRIEFING_TAG}&gt;`, at - 1)) > 0;) {
    const start = transcript.lastIndexOf("\n", at) + 1;
    if (transcript.startsWith('{"id":', start) && transcript.slice(start, at).includes('"text":"<hook_context>')) {
      return start;
    }
  }
  return -1;
}

/** Why a session's model needs a briefing now, or `undefined` if it still has one. */
export function briefingNeed(path: string | undefined): "new" | "resumed" | undefined {
  const transcript = path && ifAccessible(() => Deno.readTextFileSync(path)) || "";
  const start = lastBriefing(transcript);
  if (start < 0) return transcript.includes(RESUMED) ? "resumed" : "new";
  const since = transcript.slice(start);
  const id = since.slice('{"id":'.length, since.indexOf(","));
  const isRemoved = since.matchAll(/"removeIds":\[[^\]]*/g).some(([ids]) => ids.includes(id));
  const isRewound = since.matchAll(/\n\{"\$rewindTo":("[^"]*")/g)
    .some(([, to]) => transcript.indexOf(`\n{"id":${to}`) < start);
  return isRemoved || isRewound ? "new" : since.includes(RESUMED) ? "resumed" : undefined;
}
