import { join } from "path";
import { stat } from "../../home/disk.ts";
import { fileStamp } from "../../home/file_stamp.ts";
import { formatBlock, formatHeader } from "../../sessions/format.ts";
import { sessionPath } from "../../sessions/names.ts";
import type { ScratchHome, Tools } from "../support/home.ts";

/** A turn's text, optionally with its own day and the name of a Kevin tool that it used. */
type SampleTurn = string | { text: string; day?: string; uses?: string };

/** Writes a session in which the user and the assistant alternate, and returns its path. */
export function writeSession(
  home: ScratchHome,
  id: string,
  turns: SampleTurn[],
  { day = "2024-03-04", host = "claude", cwd = home.root, project = "" } = {},
): string {
  const header = { id, host, cwd, project, started: `${day}T09:30:00+00:00` };
  const blocks = turns.map((given, at) => {
    const turn = typeof given === "string" ? { text: given } : given;
    const work = turn.uses ? formatBlock({ kind: "work", mark: { id: `w${at}`, uses: turn.uses }, text: "used" }) : "";
    const time = `${turn.day ?? day}T09:30:00+00:00`;
    return work + formatBlock({ kind: at % 2 ? "assistant" : "user", mark: { id: `t${at}` }, time, text: turn.text });
  });
  home.write(sessionPath(header), formatHeader(header) + blocks.join(""));
  return sessionPath(header);
}

/** The ids of the hits, in order. */
export async function idsFor(tools: Tools, query: string, filters: object = {}): Promise<string[]> {
  const { hits } = await tools.tool("recall", { query, ...filters });
  return hits.map(({ id }: { id: string }) => id);
}

export const FILLER = "Nothing of note took place here, and the weather stayed as it was. ";
export const INDEX = ".state/cache/recall/index.db";

/** Seals the index's file as it is now, so that damage gets past the seal to the checks behind it. */
export function sealIndex(home: ScratchHome): void {
  home.write(".state/cache/recall/seal", String(fileStamp(stat(join(home.root, INDEX)))));
}

/**
 * Runs `work` with this process's clock a minute ahead. Recall caches nothing about a file whose `ctime` is recent, and
 * `ctime` cannot be backdated.
 */
export async function aMinuteLater<T>(work: () => Promise<T>): Promise<T> {
  const { now } = Date;
  Date.now = () => now() + 60_000;
  try {
    return await work();
  } finally {
    Date.now = now;
  }
}
