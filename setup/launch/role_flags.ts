import { COMMIT_PATHS, userGitFiles } from "../../home/git/user_files.ts";
import { LAYOUT } from "../../home/layout.ts";
import { checkoutOf, linksFile, readLinks, worktreesOf } from "../../home/links.ts";
import { kevinRoot } from "../../home/places.ts";
import { recordedSpellings } from "../../home/spellings.ts";
import { hostFolder, transcriptFolders } from "../../hosts/manifest.ts";
import { FOLDER_VARIABLES, MANIFESTS, WIRING_FOLDERS } from "../../hosts/mod.ts";
import { enabledPacks } from "../../packs/mod.ts";
import { userSkillFolder } from "../../packs/search/claude_code/skill.ts";
import { machineSearchPowers } from "../../packs/search/machine_powers.ts";
import type { Policy } from "../../policy/policy.ts";
import { fitsInFlag, type Powers, type Role, roleFlags } from "../../policy/roles.ts";
import { bindingsFile } from "../../servers/bindings.ts";
import { SERVER_LIST } from "../../servers/entries.ts";

/** What a role needs to tell that a transcript's folder is the home under another spelling. */
function spellingPowers(policy: Policy | undefined): Powers {
  if (!policy) return {};
  const read = recordedSpellings(policy.home).map((path) => `${path}/${LAYOUT.marker}`);
  // A path that does not fit in a flag would be widened to its parent, which holds the secret store.
  return { read: read.filter(fitsInFlag), sources: [`${policy.home}/${LAYOUT.spellings}`] };
}

/**
 * What a role needs to tell which link a transcript's folder has. With `readsCheckouts`, it may also read the home's
 * linked folders, whose instructions a session may have to be given.
 */
function linkPowers(policy: Policy | undefined, readsCheckouts: boolean): Powers {
  const file = linksFile();
  if (!policy || !file) return {};
  const read = readLinks().flatMap((link) => {
    const { home, repository } = link;
    const isRead = readsCheckouts && home === policy.home;
    if (!repository) return isRead ? [link.folder] : [];
    const checkouts = [checkoutOf(link)!, ...worktreesOf(repository.gitFolder)];
    return [`${repository.gitFolder}/worktrees`, ...checkouts.map((root) => isRead ? root : `${root}/.git`)];
  });
  return { read: [file, ...read], sources: [file] };
}

function hostRestrictions(): string[] {
  return MANIFESTS.flatMap((host) => host.user.restrictions?.map((path) => `${hostFolder(host)}/${path}`) ?? []);
}

/** When one of these changes, `cli/flags.ts` looks again at the store and at what the wiring has to protect. */
function guardSources(policy: Policy | undefined): string[] {
  if (!policy) return [];
  const inHome = [LAYOUT.secrets, LAYOUT.keys, ".git/config", SERVER_LIST].map((path) => `${policy.home}/${path}`);
  return [...inHome, `${policy.userHome}/.ssh`, ...hostRestrictions()];
}

function grantedPowers(role: Role, policy: Policy | undefined): Powers[] {
  const hostVariables = { variables: [...FOLDER_VARIABLES] };
  const names = MANIFESTS.flatMap((host) =>
    host.user.sessionNames ? [`${hostFolder(host)}/${host.user.sessionNames}`] : []
  );
  const transcripts = { ...hostVariables, read: [...MANIFESTS.flatMap(transcriptFolders), ...names] };
  const install = { read: [kevinRoot()] };
  switch (role) {
    case "guard":
      return [hostVariables, {
        variables: ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "SSH_AUTH_SOCK"],
        sources: guardSources(policy),
      }];
    case "statusline":
      return [hostVariables, { variables: ["COLUMNS", "NO_COLOR"] }];
    case "memory":
      // The hook needs the machine's name in order to remove it from search traces.
      return [{ system: ["hostname"] }, install, transcripts, spellingPowers(policy), linkPowers(policy, true), {
        variables: MANIFESTS.flatMap(({ launchVariable, hookVariables }) =>
          [launchVariable ?? [], hookVariables ?? []].flat()
        ),
      }];
    case "prompt":
      return [install, spellingPowers(policy)];
    case "mcp": {
      if (!policy) return [install];
      const hostSettings = MANIFESTS.flatMap((host) =>
        host.user.readByWiring?.map((path) => `${hostFolder(host)}/${path}`) ?? []
      );
      const userSettings = { read: [...hostSettings, ...hostRestrictions(), bindingsFile(policy.home)] };
      const packs = enabledPacks(policy).map((pack) => pack.powers(policy));
      const commits = {
        read: userGitFiles().all.filter(fitsInFlag),
        write: COMMIT_PATHS.map((path) => `${policy.home}/${path}`),
        variables: ["XDG_CONFIG_HOME"],
      };
      return [install, transcripts, spellingPowers(policy), linkPowers(policy, false), userSettings, commits, ...packs];
    }
    case "search":
      // The search bundles import rarely used parts by computed names, which needs read access to `dist`.
      return [transcripts, { read: [userSkillFolder(), `${kevinRoot()}/dist`] }, machineSearchPowers()];
    case "dashboard": {
      const rankers = policy ? enabledPacks(policy).filter(({ ranksRecall }) => ranksRecall) : [];
      // Port 0 lets it listen on a port that the system picks, and connect to none.
      const listener = { network: ["127.0.0.1:0"] };
      return [install, listener, linkPowers(policy, true), ...rankers.map((pack) => pack.powers(policy!))];
    }
    case "cli":
      return [];
  }
}

/** A role's Deno flags under a policy. `sources` are the files, besides the settings, that the flags depend on. */
export function deriveFlags(role: Role, policy: Policy | undefined): { flags: string[]; sources: string[] } {
  const powers = grantedPowers(role, policy);
  return {
    flags: roleFlags(role, policy, powers, WIRING_FOLDERS),
    sources: powers.flatMap(({ sources }) => sources ?? []),
  };
}
