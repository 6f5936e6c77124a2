/**
 * The briefing goes with a prompt, not with Gemini's own SessionStart. Context from that event is lost after `/clear`,
 * and in a headless session it takes the user's first prompt with it when the session is resumed.
 * @module
 */
import { readJson, writeCache } from "../../home/derived_files.ts";
import { ifAccessible } from "../../home/disk.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import { bareHome, type Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";

/** The element around the briefing. */
export const BRIEFING_TAG = "kevin-briefing";

/** The start of the row that Gemini writes when it resumes a session. A compaction writes one too. */
const RESUMED = '\n{"$set":{"sessionId"';

/** A shorter transcript is read whole at every prompt. */
const MIN_CACHED_BYTES = 256 * 1024;
/** A row may have been half written at the last look, so this much of what was read then is read again. */
const OVERLAP_BYTES = 64;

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

function needIn(transcript: string): "new" | "resumed" | undefined {
  const start = lastBriefing(transcript);
  if (start < 0) return transcript.includes(RESUMED) ? "resumed" : "new";
  const since = transcript.slice(start);
  const id = since.slice('{"id":'.length, since.indexOf(","));
  const isRemoved = since.matchAll(/"removeIds":\[[^\]]*/g).some(([ids]) => ids.includes(id));
  const isRewound = since.matchAll(/\n\{"\$rewindTo":("[^"]*")/g)
    .some(([, to]) => transcript.indexOf(`\n{"id":${to}`) < start);
  return isRemoved || isRewound ? "new" : since.includes(RESUMED) ? "resumed" : undefined;
}

/** Whether a transcript has, after this offset, a row that could take the briefing away. */
function mayHaveLost(path: string, offset: number, size: number): boolean {
  using file = Deno.openSync(path);
  const bytes = new Uint8Array(size - file.seekSync(offset - OVERLAP_BYTES, Deno.SeekMode.Start));
  if (file.readSync(bytes) !== bytes.length) return true;
  const added = new TextDecoder().decode(bytes);
  return ['"removeIds":', '{"$rewindTo":', RESUMED].some((row) => added.includes(row));
}

/**
 * Why a session's model needs a briefing now, or `undefined` if it still has one. The home caches how far a long
 * transcript was found to have one, so that only the rest is read at the next prompt. A hook runs in its home.
 */
export function briefingNeed(
  path: string | undefined,
  home: Home = bareHome(Deno.cwd()),
): "new" | "resumed" | undefined {
  const info = path ? ifAccessible(() => Deno.statSync(path)) : undefined;
  if (!path || !info) return "new";
  const { ino, size } = info;
  const cache = `${LAYOUT.cache}/sessions/briefed/${fingerprint(path)}.json`;
  const last = size < MIN_CACHED_BYTES ? undefined : readJson<{ ino: number; size: number }>(home, cache);
  const hasGrown = last?.ino === ino && last.size >= MIN_CACHED_BYTES && last.size <= size;
  const isKept = hasGrown && ifAccessible(() => mayHaveLost(path, last.size, size)) === false;
  const need = isKept ? undefined : needIn(ifAccessible(() => Deno.readTextFileSync(path)) ?? "");
  if (!need && size >= MIN_CACHED_BYTES) writeCache(home, cache, { ino, size });
  return need;
}
