/** Judges what another clone sends. A remote is trusted with the home's content, and with nothing else. @module */
import { dirname, resolve } from "path";
import { diffPatch } from "node-diff3";
import { ifPresent, isWithin, parentFolders } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { type Change, isFile, MODES, readVersionText, type Version, versionAt } from "../../home/git/objects.ts";
import { readPathRules } from "../../home/git/path_rules.ts";
import type { Repository } from "../../home/git/repository.ts";
import { requireKnownFormat } from "../../home/home.ts";
import { parseObject } from "../../home/json.ts";
import { LAYOUT } from "../../home/layout.ts";
import { linesOf } from "../../home/merge/lines.ts";
import { oneLine, shellWord } from "../../home/text.ts";
import { MANIFESTS } from "../../hosts/mod.ts";
import { ENV_FILES } from "../../policy/built_in_rules.ts";
import { covers } from "../../policy/path_rule.ts";
import { foldPath, isGuarded } from "./guarded_paths.ts";

const MACHINE_PATHS = [
  ...[LAYOUT.secrets, LAYOUT.applied, LAYOUT.local, LAYOUT.logs, LAYOUT.cache],
  ...MANIFESTS.flatMap(({ machinePaths }) => machinePaths),
];

/** Whether a path holds this machine's secrets, state or wiring, or would stand in the place of a folder that does. */
export function isMachinePath(path: string): boolean {
  const name = foldPath(path);
  return MACHINE_PATHS.map(foldPath).some((own) => isWithin(name, own) || isWithin(own, name)) ||
    ENV_FILES.some((pattern) => covers({ base: "/home", ...pattern }, `/home/${name}`));
}

/** Whether a change is to the policy, the manual, a skill or git's rules, or makes a link. */
export function needsApproval({ path, after }: Change): boolean {
  return after?.mode === MODES.link || isGuarded(path);
}

function refuse(path: string, why: string): never {
  throw new KevinError(
    `Nothing was merged: the remote has ${oneLine(path)}, which ${why}. On the machine that added it, run ` +
      `\`git rm --cached -- ${shellWord(oneLine(path))}\`, commit and push. Your own work is saved here.`,
  );
}

/** Throws unless these changes are safe to make in the work tree. */
export async function checkIncoming(repository: Repository, changes: Change[]): Promise<void> {
  const { root } = repository;
  const rules = await readPathRules(repository);
  for (const { path, before, after } of changes) {
    if (!after) continue;
    if (isMachinePath(path)) refuse(path, "belongs to one machine, and could replace this one's secrets or wiring");
    if (after.mode === MODES.link) {
      const link = await readVersionText(repository, { ...after, mode: MODES.file });
      const target = foldPath(resolve(root, dirname(path), link!));
      const isAimedInside = [".state", ".git"].some((folder) => isWithin(target, foldPath(`${root}/${folder}`)));
      if (isAimedInside || isWithin(foldPath(path), ".state")) {
        refuse(path, "is a link into or out of Kevin's own state");
      }
    }
    const isIgnored = rules.isIgnored(path) || parentFolders(path).some((folder) => rules.isIgnored(`${folder}/`));
    if (!before && isIgnored && ifPresent(() => Deno.lstatSync(`${root}/${path}`))) {
      refuse(path, "would replace a file that git ignores here");
    }
    if (rules.conversion(path) === "filter") {
      throw new KevinError(`Nothing was merged: git has a filter for ${oneLine(path)}, so run \`git pull\` this time.`);
    }
  }
}

/** Throws unless a commit is a home that this Kevin can read, or a new repository's first files. */
export async function checkRemoteHome(
  repository: Repository,
  commit: string,
  fileCount: () => Promise<number>,
): Promise<void> {
  const text = await readVersionText(repository, await versionAt(repository, commit, LAYOUT.marker));
  if (text !== undefined) {
    const { format, version } = parseObject(text, `the remote's ${LAYOUT.marker}`);
    return requireKnownFormat("The remote", { format: Number(format), version: oneLine(String(version)) });
  }
  // A hosting service offers to start a repository with a README, a licence and a list of ignored files.
  if (await fileCount() <= 3) return;
  throw new KevinError(
    "Nothing was merged or pushed: the remote holds something other than a Kevin home. See `git remote -v`.",
  );
}

/** The lines that a change removes and adds, each marked with `-` or `+`. Control characters are shown, not sent. */
export async function changeAsLines(repository: Repository, { before, after }: Change): Promise<string[]> {
  const linesIn = async (version?: Version): Promise<string[]> => {
    const text = await readVersionText(
      repository,
      version?.mode === MODES.link ? { ...version, mode: MODES.file } : version,
    );
    return linesOf(`${version && !isFile(version) ? "a link to " : ""}${text ?? ""}`.replaceAll("\r\n", "\n"));
  };
  return diffPatch(await linesIn(before), await linesIn(after))
    .flatMap((
      { buffer1, buffer2 },
    ) => [...buffer1.chunk.map((line) => `- ${line}`), ...buffer2.chunk.map((line) => `+ ${line}`)])
    .map((line) => line.replace(/[^\P{C}\t]/gu, (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`));
}
