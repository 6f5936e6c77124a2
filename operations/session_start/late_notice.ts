/** Tells a session, with its next prompt, that the server has found a hand edit which its briefing lacked. @module */
import { readJson, writeCache } from "../../home/derived_files.ts";
import { ifAccessible, stat } from "../../home/disk.ts";
import { removeFile } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { readGiven, recordGiven } from "../prompt_context/given.ts";

const NOTICE = `${LAYOUT.cache}/late-notice.json`;

const TEXTS = {
  tasks: "The user has reopened a finished task by hand, and your briefing lacked it. Call `today` for the open tasks.",
  lessons: "The user has pinned an old lesson by hand, and your briefing lacked it. " +
    "Run `kevin lessons list --pinned` before you act.",
};

/** What a briefing can have lacked. */
export type Lacking = keyof typeof TEXTS;

const hasNotice = (home: Home): boolean => stat(`${home.root}/${NOTICE}`) !== undefined;

/** Leaves the notice for the sessions that are running. */
export function writeLateNotice(home: Home, lacking: Lacking[]): void {
  writeCache(home, NOTICE, lacking);
}

/** Removes the notice, which a session that starts now does not need. */
export function clearLateNotice(home: Home): void {
  if (hasNotice(home)) ifAccessible(() => removeFile(home, NOTICE));
}

/** The notice, if there is one that this session has not been given. */
export function takeLateNotice(home: Home, session: string): string | undefined {
  if (!hasNotice(home)) return undefined;
  const [lacking, given] = [[readJson(home, NOTICE)].flat(), readGiven(home, session)];
  const texts = Object.entries(TEXTS).flatMap(([kind, text]) =>
    lacking.includes(kind) && !given.has(text) ? [text] : []
  );
  recordGiven(home, session, texts);
  return texts.join("\n");
}
