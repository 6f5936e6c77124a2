/** What a new session is told of the home's history. It reads a few small files, and makes no network call. @module */
import { join } from "path";
import { copiesAtTop } from "../../home/conflict_copy.ts";
import { readIfText, writeDerived } from "../../home/derived_files.ts";
import { entries, ifAccessible, stat } from "../../home/disk.ts";
import { gitFolder, stoppedCommand } from "../../home/git/state.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { clip, counted, oneLine } from "../../home/text.ts";
import type { Briefing, StartingSession } from "../../hosts/briefing.ts";
import { overdueLine } from "./overdue.ts";
import { CONFLICTS, readHeld, SEEN_NOTICES } from "./state.ts";

/** A new clone is not told of merges older than this. */
const NOTICE_DAYS = 30;
const MAX_NOTICES = 3;

/** The notices of merges that this machine has not shown yet, in words. Except in a preview, they then count as shown. */
async function takeNotices(home: Home, oldest: string, isPreview = false): Promise<{ count: number; texts: string[] }> {
  const names = stat(join(home.root, LAYOUT.mergeNotices))
    ? entries(join(home.root, LAYOUT.mergeNotices)).map(({ name }) => name).filter((name) => name >= oldest)
    : [];
  const seen = new Set(names.length > 0 ? readIfText(home, SEEN_NOTICES)?.split("\n") : []);
  const fresh = names.filter((name) => !seen.has(name));
  if (fresh.length === 0) return { count: 0, texts: [] };
  const { loadRedactor } = await import("../../home/redaction/mod.ts");
  const [{ noticeText }, redact] = [await import("./notices.ts"), await loadRedactor(home, "show")];
  const shown = fresh.slice(-MAX_NOTICES);
  const texts = await Promise.all(shown.map((name) => noticeText(home, `${LAYOUT.mergeNotices}/${name}`, redact)));
  if (!isPreview) writeDerived(home, SEEN_NOTICES, names.join("\n"));
  return { count: fresh.length, texts: texts.filter((text) => text !== undefined) };
}

/** Says what merges have decided since the last session, what waits for the user, and when work is unsaved or unpushed. */
export async function historyAtStart({ home, now, isPreview }: StartingSession): Promise<Briefing> {
  const gitdir = ifAccessible(() => gitFolder(home.root));
  if (!gitdir) return {};
  const { count, texts } = await takeNotices(
    home,
    now.toPlainDate().subtract({ days: NOTICE_DAYS }).toString(),
    isPreview,
  );
  const more = count > texts.length ? [`And ${count - texts.length} more: \`kevin history log\` lists them.`] : [];
  const conflicts = stat(join(home.root, CONFLICTS)) ? entries(join(home.root, CONFLICTS)).length : 0;
  const stopped = stoppedCommand(gitdir);
  const banner = [
    ...texts.slice(0, 1).map((text) => `Merged: ${clip(text, 300)}${count > 1 ? ` (and ${count - 1} more)` : ""}`),
    conflicts > 0 &&
    `${CONFLICTS}/ has the other version of ${
      counted(conflicts, "file")
    } that could not be merged. Take what you want, then delete it.`,
    ...copiesAtTop(home.root).slice(0, 1).map((path) =>
      `A sync tool left ${oneLine(path)}, which is not in use. Take what you want from it, then delete it.`
    ),
    readHeld(home).size > 0 &&
    "Another machine changed the policy, the manual or a skill. To see and apply that, run `kevin history sync`.",
    stopped
      ? `A \`git ${stopped}\` has stopped halfway, so nothing is being saved. Run \`kevin history sync\`.`
      : ifAccessible(() => overdueLine(home, gitdir, now.epochMilliseconds)),
  ].filter((line) => typeof line === "string");
  if (texts.length === 0) return { banner };
  const lines = [...texts.map((text) => clip(text, 360)), ...more].map((text) => `- ${text}`).join("\n");
  return {
    banner,
    context: `## Merged from another machine\n\nTell the user of these in your next briefing.\n\n${lines}`,
  };
}
