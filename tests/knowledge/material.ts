/** Builds raw material and compile answers for the knowledge tests. @module */
import { fingerprint } from "../../home/fingerprint.ts";
import { knowledgeAtStart } from "../../knowledge/at_start.ts";
import { formatBlock, formatHeader } from "../../sessions/format.ts";
import { sessionPath } from "../../sessions/names.ts";
import { type ScratchHome, snapshot } from "../support/home.ts";

/** Stores a session whose turns alternate, from the user's. Storing it again with more turns makes it grow. */
export function storeSession(home: ScratchHome, id: string, day: string, turns: string[], uses?: string): string {
  const header = { id, host: "claude", started: `${day}T09:00:00+00:00`, cwd: home.root };
  const blocks = turns.map((text, at) => {
    const mark = { id: fingerprint(`${id} ${at}`) };
    const work = uses && at % 2 ? formatBlock({ kind: "work", mark: { id: `w${mark.id}`, uses }, text: "used" }) : "";
    return work + formatBlock({ kind: at % 2 ? "assistant" : "user", mark, time: header.started, text });
  });
  home.write(sessionPath(header), formatHeader(header) + blocks.join(""));
  return sessionPath(header);
}

/** A change that writes a whole page under `knowledge/concepts/`. */
export function page(name: string, body: string, more: object = {}) {
  const content = `---\ntitle: "${name}"\nsummary: "About ${name}."\n---\n${body}\n`;
  return { path: `knowledge/concepts/${name}.md`, content, ...more };
}

/** Takes the next item and answers it. */
export async function compile(home: ScratchHome, answer: object = { skip: "nothing lasting" }) {
  const item = await home.tool("compile_next");
  return { ...item, written: await home.tool("compile_write", { item: item.item, ...answer }) };
}

/** The knowledge briefing of a session that starts now. */
export function atStart(home: ScratchHome, project?: string, host: "claude" | "codex" = "claude") {
  return knowledgeAtStart({ home: home.open(), host, project, now: Temporal.Now.zonedDateTimeISO("UTC") });
}

/** The files that git would commit. */
export function committedFiles(home: ScratchHome): Record<string, string> {
  return snapshot(home.root, /^\.state\/(?:cache|local|logs)|^knowledge\/index\.md|^projects\/TASKS\.md$/);
}
