/** What a new session is told of the home's history. It reads a few small files, and makes no network call. @module */
import { join } from "path";
import { readIfText, writeDerived } from "../../home/derived_files.ts";
import { entries, ifAccessible, readFile, stat } from "../../home/disk.ts";
import { currentBranch, gitFolder, readRef, stoppedCommand } from "../../home/git/state.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { clip, counted } from "../../home/text.ts";
import type { Briefing, StartingSession } from "../../hosts/briefing.ts";
import { CONFLICTS, readHeld, SEEN_NOTICES } from "./state.ts";

const DAY_MS = 86_400_000;
/** How many days work may go unsaved or unpushed. */
const PATIENCE_DAYS = 3;
/** A new clone is not told of merges older than this. */
const NOTICE_DAYS = 30;
const MAX_NOTICES = 3;

/** The entries of a reflog, oldest first. */
function readReflog(gitdir: string, ref: string): { commit: string; time: number }[] {
  const text = ifAccessible(() => Deno.readTextFileSync(join(gitdir, "logs", ref))) ?? "";
  return [...text.matchAll(/^\w+ (\w+) [^\t\n]*> (\d+) /gm)].map(([, commit, seconds]) => ({
    commit: commit!,
    time: Number(seconds) * 1000,
  }));
}

/** Whether anything was written after `time`. Kevin replaces a file by renaming, so its folder's time shows that. */
function hasWorkAfter(root: string, time: number): boolean {
  const inside = (folder: string): string[] =>
    entries(join(root, folder)).filter(({ isDirectory }) => isDirectory).map(({ name }) => `${folder}/${name}`);
  const isNewer = (path: string): boolean => Number(stat(join(root, path))?.mtime) > time;
  const pages = ["user", "concepts", "memory"].map((name) => `${LAYOUT.knowledge}/${name}`);
  const tasks = inside(LAYOUT.projects).flatMap((project) => [`${project}/tasks`, `${project}/tasks/archive`]);
  const lastDay = inside(LAYOUT.sessions).slice(-1);
  return [LAYOUT.inbox, LAYOUT.lessons, ...pages, ...tasks, ...lastDay].some(isNewer) ||
    [...lastDay, ...pages].some((folder) =>
      entries(join(root, folder)).some(({ name }) => isNewer(`${folder}/${name}`))
    );
}

/** The remote-tracking ref of a branch, if the repository has a remote. */
function trackingRef(gitdir: string, branch: string): string | undefined {
  const config = readFile(join(gitdir, "config")) ?? "";
  const section =
    config.split(/^\s*\[/m).find((part) => part.startsWith(`branch "${branch}"]`) && /^\s*remote *=/m.test(part)) ?? "";
  const remote = /^\s*remote *= *(\S+)/m.exec(section)?.[1] ?? /^\[remote "(.+)"\]/m.exec(config)?.[1];
  return remote && `refs/remotes/${remote}/${/refs\/heads\/(\S+)/.exec(section)?.[1] ?? branch}`;
}

function overdueLine(root: string, gitdir: string, now: number): string | undefined {
  const command = stoppedCommand(gitdir);
  if (command) {
    return `A \`git ${command}\` has stopped halfway, so nothing is being saved. Run \`kevin history sync\`.`;
  }
  const branch = currentBranch(gitdir);
  if (!branch) return undefined;
  const [own, tracking] = [`refs/heads/${branch}`, trackingRef(gitdir, branch)];
  const daysSince = (time: number): number => Math.floor((now - time) / DAY_MS);
  const tip = readRef(gitdir, own);
  const log = readReflog(gitdir, own);
  const saved = tip ? log.at(-1)?.time : Number(stat(join(gitdir, "HEAD"))?.mtime);
  // Git and the reflog keep whole seconds, and a checkout writes its files just after.
  if (saved && daysSince(saved) >= PATIENCE_DAYS && hasWorkAfter(root, saved + 2000)) {
    return `Work is unsaved: the last save was ${counted(daysSince(saved), "day")} ago. Run \`kevin history ${
      tracking ? "sync" : "save"
    }\`.`;
  }
  const pushed = tracking && readRef(gitdir, tracking);
  if (!tracking || pushed === tip) return undefined;
  // After a fetch, the remote's ref is ahead. So the last commit that both have had is looked for in the two reflogs.
  const shared = new Set([pushed, ...readReflog(gitdir, tracking).map(({ commit }) => commit)]);
  const cloned = /^.*\tclone: /.test(readFile(join(gitdir, "logs", own)) ?? "") ? 0 : -1;
  const first = log[Math.max(cloned, log.findLastIndex(({ commit }) => shared.has(commit))) + 1];
  return first && daysSince(first.time) >= PATIENCE_DAYS
    ? `Work has gone unpushed for ${counted(daysSince(first.time), "day")}. Run \`kevin history sync\`.`
    : undefined;
}

/** The notices of merges that this machine has not shown yet, in words. They count as shown from now on. */
async function takeNotices(home: Home, oldest: string): Promise<{ count: number; texts: string[] }> {
  const names = stat(join(home.root, LAYOUT.mergeNotices))
    ? entries(join(home.root, LAYOUT.mergeNotices)).map(({ name }) => name).filter((name) => name >= oldest)
    : [];
  const seen = new Set(names.length > 0 ? readIfText(home, SEEN_NOTICES)?.split("\n") : []);
  const fresh = names.filter((name) => !seen.has(name));
  if (fresh.length === 0) return { count: 0, texts: [] };
  const [{ noticeText }, redact] = [await import("./notices.ts"), await loadRedactor(home, "show")];
  const shown = fresh.slice(-MAX_NOTICES);
  const texts = await Promise.all(shown.map((name) => noticeText(home, `${LAYOUT.mergeNotices}/${name}`, redact)));
  writeDerived(home, SEEN_NOTICES, names.join("\n"));
  return { count: fresh.length, texts: texts.filter((text) => text !== undefined) };
}

/** Says what merges have decided since the last session, what waits for the user, and when work is unsaved or unpushed. */
export async function historyAtStart({ home, now }: StartingSession): Promise<Briefing> {
  const gitdir = ifAccessible(() => gitFolder(home.root));
  if (!gitdir) return {};
  const { count, texts } = await takeNotices(home, now.toPlainDate().subtract({ days: NOTICE_DAYS }).toString());
  const more = count > texts.length ? [`And ${count - texts.length} more: \`kevin history log\` lists them.`] : [];
  const conflicts = stat(join(home.root, CONFLICTS)) ? entries(join(home.root, CONFLICTS)).length : 0;
  const banner = [
    ...texts.slice(0, 1).map((text) => `Merged: ${clip(text, 300)}${count > 1 ? ` (and ${count - 1} more)` : ""}`),
    conflicts > 0 &&
    `${CONFLICTS}/ has the other version of ${
      counted(conflicts, "file")
    } that could not be merged. Take what you want, then delete it.`,
    readHeld(home).size > 0 &&
    "Another machine changed the policy, the manual or a skill. To see and apply that, run `kevin history sync`.",
    ifAccessible(() => overdueLine(home.root, gitdir, now.epochMilliseconds)),
  ].filter((line) => typeof line === "string");
  if (texts.length === 0) return { banner };
  const lines = [...texts.map((text) => clip(text, 360)), ...more].map((text) => `- ${text}`).join("\n");
  return {
    banner,
    context: `## Merged from another machine\n\nTell the user of these in your next briefing.\n\n${lines}`,
  };
}
