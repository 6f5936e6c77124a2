/** Offers to link the folders where the user's recent sessions ran, so that a new home is useful at once. @module */
import { ifAccessible, realPath } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { bareHome } from "../../home/home.ts";
import { linkFinder } from "../../home/links.ts";
import { counted, shellWord } from "../../home/text.ts";
import type { Terminal } from "../../policy/action.ts";
import { linkFolder } from "./link.ts";
import { linkObstacle } from "./location.ts";
import { recentLaunchFolders } from "./past_sessions.ts";
import { checkoutHolding, placeOf } from "./repository.ts";

const MAX_OFFERED = 8;

/** The recent folders that could be linked to a home, the most used first. A repository counts as one. */
async function candidates(root: string): Promise<{ folder: string; sessions: number }[]> {
  const [counts, findLink] = [new Map<string, number>(), linkFinder()];
  for (const [launched, sessions] of Map.groupBy(ifAccessible(recentLaunchFolders) ?? [], (folder) => folder)) {
    const start = ifAccessible(() => {
      const real = realPath(launched);
      return findLink(real) || linkObstacle(real, root) ? undefined : checkoutHolding(real) ?? real;
    });
    const place = start === undefined ? undefined : await placeOf(start).catch((error) => {
      if (!(error instanceof KevinError)) throw error;
    });
    if (!place || linkObstacle(place.folder, root)) continue;
    counts.set(place.folder, (counts.get(place.folder) ?? 0) + sessions.length);
  }
  return [...counts].map(([folder, sessions]) => ({ folder, sessions })).sort((a, b) => b.sessions - a.sessions)
    .slice(0, MAX_OFFERED);
}

/** The positions that an answer such as `1, 3` or `all` chooses, or `undefined` if it is no such answer. */
function chosen(answer: string, count: number): number[] | undefined {
  if (/^(n|no|none)$/i.test(answer)) return [];
  if (/^all$/i.test(answer)) return Array.from({ length: count }, (_, at) => at);
  const picks = answer.split(/[\s,]+/).filter(Boolean).map((word) => Number(word) - 1);
  return picks.every((at) => Number.isInteger(at) && at >= 0 && at < count) ? [...new Set(picks)] : undefined;
}

/**
 * Asks which recent folders to link, each with its own plan, and returns what to tell the user. `--yes` links none,
 * since the user has not seen the list.
 */
export async function offerLinks(root: string, terminal: Terminal): Promise<string[]> {
  const found = await candidates(root);
  if (found.length === 0) return [];
  let picks: number[] = [];
  if (terminal.isInteractive) {
    const lines = found.map(({ folder, sessions }, at) => `  ${at + 1}  ${folder} (${counted(sessions, "session")})`);
    terminal.say(["", "Kevin can also work in the folders where your recent sessions ran.", ...lines, ""].join("\n"));
    const check = (answer: string): string | undefined =>
      chosen(answer, found.length) ? undefined : "Type numbers from the list, all or none.";
    picks = chosen(await terminal.ask("Link which of them? (numbers, all or none)", "none", check), found.length)!;
  }
  const [told, left] = [new Set<string>(), new Set(found.map(({ folder }) => folder))];
  for (const { folder } of picks.map((at) => found[at]!)) {
    try {
      const { outcome, next } = await linkFolder(
        bareHome(root),
        { folder, offersImport: true, isDryRun: false },
        terminal,
      );
      if (outcome !== "applied") continue;
      left.delete(folder);
      for (const line of [`${folder} is linked.`, ...next]) told.add(line);
    } catch (error) {
      if (!(error instanceof KevinError)) throw error;
      told.add(error.message);
    }
  }
  const commands = [...left].map((folder) => `\n  kevin link ${shellWord(folder)} --home=${shellWord(root)}`);
  return [...told, ...left.size > 0 ? [`To use Kevin where your recent sessions ran:${commands.join("")}`] : []];
}
