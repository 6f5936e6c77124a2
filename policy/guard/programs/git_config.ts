/** Git's configuration: the aliases in it, and the keys that make git run a program. @module */
import { configSections } from "../../../home/git/config_text.ts";
import { realPathOf } from "../paths/access.ts";
import { childPath } from "../paths/disk_view.ts";
import { forReason } from "../paths/reasons.ts";
import type { Invocation } from "./invocation.ts";
import { isListed, parseOptions } from "./options.ts";

/** Keys whose value is a command. */
const COMMAND_KEYS =
  /^(core\.(pager|editor|sshcommand|fsmonitor|askpass|gitproxy)|sequence\.editor|diff\.external|pager\..*|gpg\.(.*\.)?program|credential\.(.*\.)?helper|.*\.(textconv|clean|smudge|process|driver|cmd|command|uploadpack|receivepack))$/i;

/** Keys that load hooks or more configuration from another path. */
const INCLUDE_KEYS = /^(core\.hookspath|init\.templatedir|include\.path|includeif\..*)$/i;

/** Keys that change nothing about what git runs or where it sends. */
const HARMLESS_KEYS = /^(user|color|advice|log|pull|status|column)\.[\w.]+$/i;

/** Returns the real path of the root of the repository that git runs in. */
export function repositoryRoot(call: Invocation): string | undefined {
  return call.check.disk.nearest(realPathOf(call, "."), ".git");
}

function refuse(call: Invocation, key: string): void {
  const reason = `Setting git's ${forReason(key)} decides what git runs, so it is part of the agent's policy. ` +
    "Run git without it, or ask the user to set it.";
  call.check.raise({ decision: "deny", reason, rule: "git hooks and config", program: "git" });
}

/** Converts an alias's value to a shell command that takes arguments. */
export function aliasScript(value: string): string {
  return `${value.startsWith("!") ? value.slice(1) : `git ${value}`} "$@"`;
}

/** Judges a setting that lasts for one run, from `-c` or the environment. */
export function judgeSetting(call: Invocation, key: string, value: string): void {
  if (COMMAND_KEYS.test(key)) call.shell(value.replace(/^!/, ""));
  if (INCLUDE_KEYS.test(key) && repositoryRoot(call) === call.check.home) refuse(call, key);
}

/** Looks up an alias in the user's and the repository's git configuration. */
export function storedAlias(call: Invocation, name: string): string | undefined {
  const { userHome } = call.check.config.policy;
  const folder = call.variable("XDG_CONFIG_HOME") || `${userHome}/.config`;
  const local = childPath(repositoryRoot(call) ?? "/", ".git/config");
  const files = [`${folder}/git/config`, `${userHome}/.gitconfig`, local];
  let [isAliases, found]: [boolean, string?] = [false];
  for (const line of files.flatMap((file) => call.check.disk.text(file).split("\n"))) {
    if (/^\s*\[/.test(line)) isAliases = /^\s*\[alias\]/i.test(line);
    const [, key, value] = isAliases ? /^(?:\[alias\])?\s*([\w-]+)\s*=(.*)$/i.exec(line.trim()) ?? [] : [];
    if (key?.toLowerCase() === name.toLowerCase()) found = value!.trim().replace(/\\(.)|"/g, "$1");
  }
  return found;
}

/** Notes that git needs the network, unless the remote is a folder. `remote` is a name or an address. */
export function noteRemote(call: Invocation, remote = "origin"): void {
  const { disk, config } = call.check;
  if (!config.sandbox && !config.kevinSandbox) return;
  const local = disk.text(childPath(repositoryRoot(call) ?? "/", ".git/config"));
  const [section = ""] = configSections(local, `remote "${remote}"`);
  const url = /^[ \t]*url\s*=\s*"?([^\s"]+)/m.exec(section)?.[1] ?? remote;
  if (!/^(?!file:)[^/]+:/.test(url)) return;
  const hasAgent = call.variable("SSH_AUTH_SOCK") ||
    /IdentityAgent/i.test(disk.text(`${config.policy.userHome}/.ssh/config`));
  call.check.networkUse = { program: "git", lacksAgent: !/^(https?|git):/.test(url) && !hasAgent };
}

/** Judges `git config`. */
export function gitConfig(call: Invocation, args: string[]): void {
  const { operands, has, values } = parseOptions(args, "f file blob type default comment value");
  const verb = isListed(operands[0] ?? "", "get list set unset edit rename-section remove-section")
    ? operands.shift()
    : "";
  const [key = "", value] = operands;
  const [file] = values("f file");
  call.use("read", file ?? []);
  if (verb === "get" || verb === "list" || has("l list get get-all get-regexp get-urlmatch")) return;
  if (!verb && value === undefined && !has("e edit unset unset-all remove-section")) return;
  const top = repositoryRoot(call);
  const isShared = has("global system");
  if (file !== undefined) call.use("write", file);
  else if (!isShared && top !== undefined && !HARMLESS_KEYS.test(key)) call.use("write", childPath(top, ".git/config"));
  if (value === undefined) return;
  if (isShared && (INCLUDE_KEYS.test(key) || COMMAND_KEYS.test(key))) refuse(call, key);
  if (/^alias\./i.test(key)) call.shell(aliasScript(value), { variables: { "@": [] } });
  else judgeSetting(call, key, value);
}
