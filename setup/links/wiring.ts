/** Works out what one link adds to which files, and what it has to leave out. @module */
import ignore from "ignore";
import { dirname, join, relative } from "path";
import { isWithin, readFile, realPath, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { checkoutOf, foldersOf, type Link, linkFinder } from "../../home/links.ts";
import { stateFolder } from "../../home/places.ts";
import { shellWord } from "../../home/text.ts";
import type { LinkedSettings, LinkInput } from "../../hosts/linking.ts";
import { LINKINGS } from "../../hosts/linkings.ts";
import { type HostName, HOSTS } from "../../hosts/mod.ts";
import { isInstall } from "../install.ts";
import { otherStores } from "../reconciler/other_stores.ts";
import type { WiringState } from "../wiring_state.ts";
import { type Addition, type Edits, ownText, parseSettings } from "./edits.ts";
import {
  checkoutHolding,
  hasOtherHooksFolder,
  innerCheckouts,
  placeOf,
  trackedAmong,
  userIgnoreRules,
} from "./repository.ts";

/** The hosts that a home is wired for, and the copy of Kevin that they run. */
export type HomeWiring = Pick<WiringState, "hosts" | "kevin">;

/** What one link needs. */
export interface WiredLink {
  input: LinkInput;
  hosts: HostName[];
  additions: { path: string; addition: Addition }[];
  /** What the wiring turns on. */
  effects: string[];
  /** Where Kevin is missing, or a script can read the secret store. */
  gaps: string[];
}

const WORKTREE_COMMAND = "link-worktree";

/** Why Kevin may not write a file in a linked folder, if it may not. A repository can hold a symlink to anywhere. */
export async function reasonNotToEdit(path: string): Promise<string | undefined> {
  if (realPath(path) !== path) return `${path} is behind a symlink`;
  const checkout = checkoutHolding(dirname(path));
  const isTracked = checkout && (await trackedAmong(checkout, [relative(checkout, path)])).length > 0;
  return isTracked ? `git tracks ${path}` : undefined;
}

function loss(host: HostName, gives: LinkedSettings["gives"]): string {
  const { title } = HOSTS[host];
  return gives === "kevin"
    ? `${title} runs without Kevin, and can read the secret store`
    : `a script on ${title} can read the secret store`;
}

/** A pattern for git that matches one path from a checkout's root. */
function anchored(path: string): string {
  return `/${path.replace(/[\\*?[\] ]/g, "\\$&")}`;
}

/** Patterns that hide a sandbox's placeholders, but not a real folder of the same name, or a name that git tracks. */
async function placeholderLines(checkout: string, names: string[], ownExcludes: string): Promise<string[]> {
  if (names.length === 0) return [];
  const tracked = await trackedAmong(checkout, names);
  // A pattern that keeps a folder visible would override the user's own, if those ignore it.
  const own = ignore().add(await userIgnoreRules(checkout)).add(ownExcludes);
  return names.flatMap((name) => [
    `${tracked.includes(name) ? "*/" : ""}**/${name}`,
    ...own.ignores(`${name}/`) ? [] : [`!**/${name}/`],
  ]);
}

/** Has git wire each new worktree. A hook of the user's, or of another tool, is left alone. */
async function addWorktreeHook(wired: WiredLink, gitFolder: string, hosts: HostName[]): Promise<void> {
  const path = join(gitFolder, "hooks/post-checkout");
  const isTaken = realPath(path) !== path || (stat(path) && !readFile(path)!.includes(` ${WORKTREE_COMMAND} `));
  if (isTaken || await hasOtherHooksFolder(wired.input.checkout!)) {
    wired.effects.push(
      ...hosts.map((host) =>
        `The repository has git hooks of its own, so ${HOSTS[host].title}'s first session in a new worktree may ask ` +
        `for a restart. \`kevin ${WORKTREE_COMMAND}\` there avoids that.`
      ),
    );
    return;
  }
  const command = `${shellWord(`${wired.input.kevin}/bin/kevin`)} ${WORKTREE_COMMAND}`;
  // Git passes a commit id of zeros when there was no checkout before.
  const lines = `case $1 in *[!0]*) ;; *) ${command} >/dev/null 2>&1 || : ;; esac`;
  wired.additions.push({ path, addition: { lines, isScript: true } });
}

/** What a link needs in its own checkouts. An inner checkout's worktrees lie outside the link, and get nothing. */
async function wireFolder(link: Link, { hosts, kevin }: HomeWiring, edits: Edits, isInner = false): Promise<WiredLink> {
  const { folder, home, usesSandbox, repository } = link;
  const checkout = checkoutOf(link);
  const input: LinkInput = {
    folder,
    checkout,
    folders: isInner ? [folder] : foldersOf(link).filter((copy) => stat(copy)?.isDirectory),
    home,
    otherStores: otherStores(home),
    usesSandbox,
    kevin,
    isInstall: isInstall(kevin) || !stat(join(kevin, "dist/build-id")),
    // Someone who works on Kevin itself may link the checkout that they run.
    protectedFolders: [stateFolder(), ...isWithin(checkout ?? folder, kevin) ? [] : [kevin]],
    read: async (path) => parseSettings(path, await ownText(path, edits[path])),
  };
  const wired: WiredLink = { input, hosts, additions: [], effects: [], gaps: [] };
  if (!usesSandbox) wired.gaps.push("The sandbox was declined, so a script can read the secret store.");
  const [written, placeholders, perWorktree] = [[] as string[], [] as string[], [] as HostName[]];
  for (const host of hosts) {
    const wiring = await LINKINGS[host].wiring(input);
    const usable: LinkedSettings[] = [];
    for (const file of wiring.files) {
      const reason = await reasonNotToEdit(file.path);
      if (reason) wired.gaps.push(`Kevin leaves a file alone, because ${reason}. There, ${loss(host, file.gives)}.`);
      else usable.push(file);
    }
    const files = [...usable, ...wiring.user?.files ?? []];
    wired.additions.push(...files.map(({ path, entries }) => ({ path, addition: { entries } })));
    if (wiring.user) wired.effects.push(wiring.user.effect);
    if (usable.length === 0) continue;
    wired.effects.push(...wiring.effects);
    written.push(...usable.map(({ path }) => path));
    placeholders.push(...wiring.placeholders ?? []);
    if (wiring.isPerWorktree) perWorktree.push(host);
    if (!repository) wired.gaps.push(`In a subfolder that is in no git repository, ${loss(host, usable[0]!.gives)}.`);
  }
  if (!repository || written.length === 0) return wired;
  const path = join(repository.gitFolder, "info/exclude");
  const lines = [
    ...written.map((file) => anchored(relative(checkoutHolding(dirname(file)) ?? checkout!, file))),
    ...await placeholderLines(checkout!, placeholders, await ownText(path, edits[path]) ?? ""),
  ].join("\n");
  // This comes first, so that git never sees the other files as new.
  wired.additions.unshift({ path, addition: { lines } });
  if (perWorktree.length > 0 && !isInner) await addWorktreeHook(wired, repository.gitFolder, perWorktree);
  return wired;
}

/**
 * What one of `links` needs on each of its home's hosts. `edits` are the records of what linking has written so far.
 * A host takes no settings from above a checkout's root, so each checkout inside the link gets its own.
 */
export async function wireLink(link: Link, links: Link[], home: HomeWiring, edits: Edits): Promise<WiredLink> {
  const [wired, findLink] = [await wireFolder(link, home, edits), linkFinder(links)];
  for (const folder of await innerCheckouts(link)) {
    if (findLink(folder) !== link || links.some((other) => checkoutOf(other) === folder)) continue;
    try {
      const { repository } = await placeOf(folder);
      const inner = await wireFolder({ ...link, folder, repository }, home, edits, true);
      wired.additions.push(...inner.additions);
      wired.gaps = [...new Set([...wired.gaps, ...inner.gaps])];
    } catch (error) {
      if (!(error instanceof KevinError)) throw error;
      wired.gaps.push(`Kevin leaves ${folder} alone, so a script there can read the secret store. ${error.message}`);
    }
  }
  return wired;
}
