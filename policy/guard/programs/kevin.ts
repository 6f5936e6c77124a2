/** The commands, Kevin's and the hosts', that change the agent's policy, keys or install. @module */
import { dirname } from "path";
import { fitsWildcard } from "../../rule.ts";
import type { GuardConfig } from "../call.ts";
import { realPathOf } from "../paths/access.ts";
import { childPath } from "../paths/disk_view.ts";
import { isKnown } from "../unknown.ts";
import type { Invocation, ProgramModel, ProgramModels } from "./invocation.ts";
import { isListed, parseOptions } from "./options.ts";
import { judgeUnlisted } from "./unlisted.ts";

/** Whether a subcommand is read-only. With no subcommand, a program prints its help. */
function isListing(subcommand: string): boolean {
  return subcommand === "" || isListed(subcommand, "list ls get show status validate test");
}

/**
 * Whether a `kevin` command changes the policy. An unrecognised subcommand is assumed to, if another in its group does.
 */
function changesPolicy(call: Invocation, [name = "", subcommand = ""]: string[]): boolean {
  if (!isKnown(name)) return true;
  const group = call.check.config.kevinCommands().commands.filter(({ words }) => words[0] === name);
  const named = group.filter(({ words }) => (words[1] ?? subcommand) === subcommand);
  const changes = ({ changesPolicy: when }: typeof group[number]): boolean =>
    when === true || (when !== undefined && call.args.some((arg) => arg === when || !isKnown(arg)));
  if (named.length > 0) return named.some(changes);
  return group.some(changes) && (group.every(changes) || !isListing(subcommand));
}

function refuse(call: Invocation, command: string): void {
  const reason = `\`${command}\` changes the agent's own policy, keys or install, which only the user may do. ` +
    "Ask them to run it in a terminal. Its `--help` is fine to run, and so is `--dry-run` where it has one.";
  call.check.raise({ decision: "deny", reason, rule: "policy commands", program: call.program });
}

/** Whether `--help` or `--dry-run` is there as an option, and not as another option's value. */
function isHelpOrDryRun(args: string[]): boolean {
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const mayTakeValue = (arg: string): boolean => /^--(?!(yes|json|fix)$)[^=]+$/.test(arg);
  return own.some((arg, index) => /^(--help|-h|--dry-run)$/.test(arg) && !mayTakeValue(own[index - 1] ?? ""));
}

function kevin(call: Invocation): void {
  const { operands, values } = parseOptions(call.args, "home file");
  const [command = ""] = operands;
  const takesPaths = command === "import" || (command === "capture" && operands.length === 2);
  call.use("read", [...values("file"), ...takesPaths ? operands.slice(1) : []]);
  if (changesPolicy(call, operands) && !isHelpOrDryRun(call.args)) {
    refuse(call, `kevin ${isKnown(command) ? command : "…"}`);
  }
}

/** Whether a script's path is that of Kevin's command, in a checkout or an install. */
export function isKevinScript(call: Invocation, path: string): boolean {
  const root = /^(.*?)\/(dist\/cli\/main\.js|cli\/main\.ts)$/.exec(realPathOf(call, path))?.[1];
  return root !== undefined && (/kevin$/.test(root) || !isKnown(root) || isCopyOfKevin(call, root));
}

function isCopyOfKevin(call: Invocation, folder: string): boolean {
  return call.check.disk.kind(childPath(folder, "bin/kevin")) !== undefined;
}

/** Judges a Deno task as the `kevin` command that it runs, unless the task belongs to another project. */
export function judgeTask(call: Invocation, [task = "", ...args]: string[], config: string | undefined): void {
  const { disk } = call.check;
  const start = config === undefined ? realPathOf(call, ".") : dirname(realPathOf(call, config));
  const project = disk.nearest(start, "deno.json") ?? disk.nearest(start, "deno.jsonc") ??
    disk.nearest(start, "package.json");
  if (project !== undefined && !isCopyOfKevin(call, project)) return;
  // Deno runs every task that a name with a `*` matches.
  for (const [name, words] of Object.entries(call.check.config.kevinCommands().tasks)) {
    if (fitsWildcard(task, name)) call.run(["kevin", ...words, ...args]);
  }
}

/**
 * Returns the model of a host's own program, which can change that host's settings, or `undefined` for any other
 * program.
 */
export function hostProgram({ hostCommands }: GuardConfig, name: string): ProgramModel | undefined {
  const host = hostCommands.find(({ programs }) => programs.includes(name));
  return host && ((call): void => {
    const [group = "", ...rest] = parseOptions(call.args, "c config s scope").operands;
    const subcommand = rest[rest[0] === "marketplace" ? 1 : 0] ?? "";
    if (host.groups.includes(group) && !isListing(subcommand) && !isHelpOrDryRun(call.args)) {
      refuse(call, `${call.program} ${group}`);
    }
    judgeUnlisted(call);
  });
}

/** Kevin's own command. */
export const KEVIN: ProgramModels = { "kevin agent-kevin": kevin };
