/** The commands, Kevin's and the hosts', that change the agent's policy, keys or install. @module */
import { dirname } from "path";
import { realOf } from "../paths/access.ts";
import { child } from "../paths/disk_view.ts";
import { isKnown } from "../unknown.ts";
import type { Invocation, Programs } from "./invocation.ts";
import { isAmong, parseOptions } from "./options.ts";
import { unlisted } from "./unlisted.ts";

type Changes = (subcommand: string, args: string[]) => boolean;

const always: Changes = () => true;
const unlessListing: Changes = (subcommand) =>
  subcommand !== "" && !isAmong(subcommand, "list ls get show status validate test");

const KEVIN_COMMANDS = new Map(Object.entries<Changes>({
  setup: always,
  init: always,
  upgrade: always,
  uninstall: always,
  account: always,
  agents: always,
  hooks: always,
  pack: unlessListing,
  secret: unlessListing,
  seed: (subcommand) => subcommand === "import" || !isKnown(subcommand),
  doctor: (_, args) => args.some((arg) => arg === "--fix" || !isKnown(arg)),
}));

/** Kevin's tasks that are one of those commands. */
const TASKS = new Map([["setup", ["setup"]], ["compile", ["hooks", "compile"]]]);

function refuse(call: Invocation, command: string): void {
  const reason = `\`${command}\` changes the agent's own policy, keys or install, which only the user may do. ` +
    "Ask them to run it in a terminal. Its `--help` is fine to run, and so is `--dry-run` where it has one.";
  call.inquiry.object({ decision: "deny", reason, rule: "policy commands", program: call.program });
}

/** Whether `--help` or `--dry-run` is there as an option, and not as another option's value. */
function isRehearsal(args: string[]): boolean {
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const mayTakeValue = (arg: string): boolean => /^--(?!(yes|json|fix)$)[^=]+$/.test(arg);
  return own.some((arg, index) => /^(--help|-h|--dry-run)$/.test(arg) && !mayTakeValue(own[index - 1] ?? ""));
}

function kevin(call: Invocation): void {
  const { operands, values } = parseOptions(call.args, "home file");
  const [command = "", subcommand = ""] = operands;
  const takesPaths = command === "import" || (command === "capture" && operands.length === 2);
  call.use("read", [...values("file"), ...takesPaths ? operands.slice(1) : []]);
  const changes = isKnown(command) ? KEVIN_COMMANDS.get(command) : always;
  if (changes?.(subcommand, call.args) && !isRehearsal(call.args)) {
    refuse(call, `kevin ${isKnown(command) ? command : "…"}`);
  }
}

/** Whether a script's path is that of Kevin's command, in a checkout or an install. */
export function isKevinScript(call: Invocation, path: string): boolean {
  const root = /^(.*?)\/(dist\/cli\/main\.js|cli\/main\.ts)$/.exec(realOf(call, path))?.[1];
  return root !== undefined && (/kevin$/.test(root) || !isKnown(root) || isCopyOfKevin(call, root));
}

function isCopyOfKevin(call: Invocation, folder: string): boolean {
  return call.inquiry.fences.disk.kind(child(folder, "bin/kevin")) !== undefined;
}

/** Judges `deno task`, unless the task is plainly another project's. */
export function judgeTask(call: Invocation, [task = "", ...args]: string[], config: string | undefined): void {
  const command = TASKS.get(task);
  if (!command) return;
  const { disk } = call.inquiry.fences;
  const start = config === undefined ? realOf(call, ".") : dirname(realOf(call, config));
  const project = disk.nearest(start, "deno.json") ?? disk.nearest(start, "deno.jsonc") ??
    disk.nearest(start, "package.json");
  if (project === undefined || isCopyOfKevin(call, project)) call.run(["kevin", ...command, ...args]);
}

/** Kevin, and the hosts' own commands for their settings. */
export const POLICY_CHANGERS: Programs = {
  "kevin agent-kevin": kevin,
  "claude codex agent"(call): void {
    const [group = "", ...rest] = parseOptions(call.args, "c config s scope").operands;
    const subcommand = rest[rest[0] === "marketplace" ? 1 : 0] ?? "";
    if (
      isAmong(group, "config mcp plugin plugins features") && unlessListing(subcommand, rest) && !isRehearsal(call.args)
    ) {
      refuse(call, `${call.program} ${group}`);
    }
    unlisted(call);
  },
};
