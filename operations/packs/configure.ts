/** The settings that decide where a pack reaches. Only commands change them: no tool does. @module */
import { relative } from "path";
import { isWithin, realPath, stat } from "../../home/disk.ts";
import { KevinError, UsageError } from "../../home/error.ts";
import { isObject, type JsonObject, valueAt } from "../../home/json.ts";
import { LAYOUT } from "../../home/layout.ts";
import { typedPath } from "../../home/places.ts";
import { API_VARIABLE, baseUrl, LOG_HOSTS_VARIABLE } from "../../packs/github/settings.ts";
import { hostEntry, listItems, reaches } from "../../packs/host_list.ts";
import { bindings, bindingVariable, HOSTS_VARIABLE, originOf, reachableHosts } from "../../packs/http/settings.ts";
import { absolute, grantedFolders } from "../../packs/granted_paths.ts";
import { ROOT_VARIABLE, rootProblem } from "../../packs/worktree/root.ts";
import { makeRoot } from "../../packs/worktree/setup.ts";
import type { Policy } from "../../policy/policy.ts";
import { readSettings } from "../../policy/settings.ts";
import { editSettings, setVariable } from "./edit_settings.ts";

/** Sets variables in the committed settings, or in this machine's where that file has them already or `isLocal`. */
function setVariables(policy: Policy, values: Record<string, string | undefined>, isLocal = false): Promise<void> {
  const local = readSettings(policy.home).find(({ source }) => source === LAYOUT.localSettings)!.value;
  return editSettings(policy.home, (settings, path) => {
    for (const [name, value] of Object.entries(values)) {
      const target = isLocal || valueAt(local, "env", name) !== undefined ? LAYOUT.localSettings : LAYOUT.settings;
      if (path === target || value === undefined) setVariable(settings, name, value);
    }
  });
}

function checkedHosts(hosts: string[]): string[] {
  return hosts.flatMap((text) => listItems(text)).map((host) => {
    const entry = hostEntry(host);
    if (entry) return entry;
    throw new UsageError(`"${host}" is not a host. Give one such as api.example.com, localhost:8080 or *.example.com.`);
  });
}

function hostList(policy: Policy): string[] {
  return listItems(policy.env[HOSTS_VARIABLE]).map((item) => hostEntry(item) ?? item);
}

function joined(items: string[]): string | undefined {
  return [...new Set(items)].join(",") || undefined;
}

/** Adds hosts to the http pack's list. */
export function allowHosts(policy: Policy, hosts: string[]): Promise<void> {
  return setVariables(policy, { [HOSTS_VARIABLE]: joined([...hostList(policy), ...checkedHosts(hosts)]) });
}

/** Takes hosts off the http pack's list. */
export function removeHosts(policy: Policy, hosts: string[]): Promise<void> {
  const [listed, unwanted] = [
    hostList(policy),
    hosts.flatMap((text) => listItems(text)).map((host) => hostEntry(host) ?? host),
  ];
  const absent = unwanted.find((host) => !listed.includes(host));
  if (absent) throw new KevinError(`${absent} is not on the list, which has: ${listed.join(", ") || "nothing"}.`);
  return setVariables(policy, { [HOSTS_VARIABLE]: joined(listed.filter((host) => !unwanted.includes(host))) });
}

/** Binds a secret to one origin, and lists that origin's host. */
export function bindSecret(policy: Policy, name: string, address: string): Promise<void> {
  const origin = originOf(address.includes("://") ? address : `https://${address}`);
  if (!origin) throw new UsageError("Give an origin with no path, user or wildcard, such as https://api.example.com.");
  const added = reaches(reachableHosts(policy), new URL(origin)) ? [] : checkedHosts([origin]);
  return setVariables(policy, {
    [bindingVariable(name)]: origin,
    [HOSTS_VARIABLE]: joined([...hostList(policy), ...added]),
  });
}

/** Lets a secret go nowhere. */
export function unbindSecret(policy: Policy, name: string): Promise<void> {
  if (policy.env[bindingVariable(name)] === undefined) {
    throw new KevinError(
      `${name} is not bound. The bound secrets are: ${[...bindings(policy).keys()].join(", ") || "none"}.`,
    );
  }
  return setVariables(policy, { [bindingVariable(name)]: undefined });
}

/** Sets the base URL of GitHub's API. */
export function setGitHubUrl(policy: Policy, address: string): Promise<void> {
  const url = baseUrl(address);
  if (!url) throw new UsageError("Give an https URL with no query or user, such as https://github.example.com/api/v3.");
  return setVariables(policy, { [API_VARIABLE]: url.href.replace(/\/$/, "") });
}

/** Sets the hosts that job logs may come from. */
export function setLogHosts(policy: Policy, hosts: string[]): Promise<void> {
  return setVariables(policy, { [LOG_HOSTS_VARIABLE]: joined(checkedHosts(hosts)) });
}

function directories(settings: JsonObject): string[] {
  return [valueAt(settings, "permissions", "additionalDirectories")].flat().filter((item) => typeof item === "string");
}

function setDirectories(settings: JsonObject, additionalDirectories: string[]): void {
  settings.permissions = { ...isObject(settings.permissions) ? settings.permissions : {}, additionalDirectories };
}

async function grantFolder(policy: Policy, folder: string): Promise<void> {
  if (grantedFolders(policy).some((granted) => isWithin(folder, granted))) return;
  await editSettings(policy.home, (settings, path) => {
    if (path === LAYOUT.localSettings) setDirectories(settings, [...directories(settings), folder]);
  });
}

/** Grants a repository, as an extra directory on this machine. */
export function addRepository(policy: Policy, typed: string): Promise<void> {
  const folder = realPath(typedPath(typed));
  if (!stat(`${folder}/.git`)) throw new KevinError(`${folder} is not the top folder of a git repository.`);
  if (isWithin(policy.home, folder) || isWithin(policy.userHome, folder)) {
    throw new KevinError(`Cannot grant ${folder}: it holds the home, or your whole home directory.`);
  }
  return grantFolder(policy, folder);
}

/** Takes a folder off the extra directories. */
export function removeRepository(policy: Policy, typed: string): Promise<void> {
  const folder = realPath(typedPath(typed));
  if (!grantedFolders(policy).includes(folder)) {
    throw new KevinError(`${folder} is not in permissions.additionalDirectories, so nothing was changed.`);
  }
  return editSettings(policy.home, (settings) => {
    const kept = directories(settings).filter((entry) => realPath(absolute(policy, entry)) !== folder);
    if (kept.length < directories(settings).length) setDirectories(settings, kept);
  });
}

/** Sets the folder for worktrees on this machine. One outside the home becomes an extra directory, for its denies. */
export async function setWorktreeRoot(policy: Policy, typed: string): Promise<void> {
  const root = realPath(typedPath(typed));
  const problem = stat(root)?.isDirectory === false
    ? "it is a file"
    : rootProblem({ ...policy, extraDirectories: [...policy.extraDirectories, root] }, root);
  if (problem) throw new KevinError(`Worktrees cannot go in ${root}: ${problem}. Nothing was changed.`);
  const isInHome = isWithin(root, policy.home);
  if (!isInHome) {
    // Codex leaves out a directory that does not exist.
    makeRoot(root);
    await grantFolder(policy, root);
  }
  await setVariables(policy, { [ROOT_VARIABLE]: isInHome ? relative(policy.home, root) : root }, true);
}
