import { formatBlock, formatHeader } from "../../sessions/format.ts";
import { sessionPath } from "../../sessions/names.ts";
import type { ScratchHome, Tools } from "../support/home.ts";

/** A turn's text, with its day if that is not the session's, and the tool of Kevin's that was used for it. */
export type Said = string | { text: string; day?: string; uses?: string };

/** Stores a session whose turns are the user's and the assistant's by turns, and gives its path. */
export function writeSession(
  home: ScratchHome,
  id: string,
  turns: Said[],
  { day = "2024-03-04", host = "claude", cwd = home.root } = {},
): string {
  const header = { id, host, cwd, started: `${day}T09:30:00+00:00` };
  const blocks = turns.map((said, at) => {
    const turn = typeof said === "string" ? { text: said } : said;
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
