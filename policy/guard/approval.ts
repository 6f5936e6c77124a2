/**
 * What Kevin's own sandbox opens for one command. A grant goes only with an `ask`, so the host must be one that can
 * ask, and it reaches the sandbox by a route that the command's text cannot set.
 * @module
 */
import { resolve } from "path";
import { expandTilde } from "../path_rule.ts";
import type { Grant, HostAdvice } from "./call.ts";
import type { CallCheck } from "./call_check.ts";
import { childPath } from "./paths/disk_view.ts";
import type { Invocation } from "./programs/invocation.ts";

const REQUESTS = { network: "the network", write: "permission to write outside its usual folders" } as const;

type Request = keyof typeof REQUESTS;

const prefixFor = (request: Request): string[] => ["env", `ASK_USER=${request}`];

/** The advice for a host whose commands run in Kevin's sandbox. */
export function sandboxAdvice(relaunch: string): HostAdvice {
  return {
    askPrefix: prefixFor("write"),
    writes: "`env ASK_USER=write` at its start",
    network: "Shell commands run in a sandbox that has no network, and writes only the home and temporary folders. " +
      "For the network or a local server, start the call with `env ASK_USER=network`, as in " +
      "`env ASK_USER=network npm install`, and the user will be asked. `env ASK_USER=write` asks to write elsewhere.",
    relaunch,
  };
}

function request(check: CallCheck, grant: Request, subject: string, program: string): void {
  check.grants.add(grant);
  check.raise({ decision: "ask", reason: `${subject} ${REQUESTS[grant]}.`, rule: `sandbox ${grant}`, program });
}

/** Has the user asked if a program is `env`, with the words that ask for a grant. */
export function noteRequest({ check, program, args }: Invocation): void {
  if (program !== "env" || !check.config.kevinSandbox) return;
  for (const grant of ["network", "write"] as const) {
    if (args.includes(prefixFor(grant)[1]!)) request(check, grant, "This command asks for", program);
  }
}

const SYNC_COMMAND = /^(?:env ASK_USER=\w+ +)*git(?: -C ([\w./~-]+))? (?:pull|push|fetch)((?: [\w./:-]+)*)(?: 2>&1)?$/;
const SYNC_OPTION =
  /^(-[fpquv]|--((no-)?(rebase|edit|tags|ff)|ff-only|all|prune|quiet|verbose|force(-with-lease)?|set-upstream|dry-run))$/;

/**
 * Whether a call is nothing but pulls, pushes or fetches between the home's repository and one of its remotes. Only then
 * does no code run that the model could have written, so that all of the home may be writable.
 */
function syncsHome({ disk, home, config }: CallCheck, text: string, cwd: string): boolean {
  const [, start = ".", commands] = /^(?:cd ([\w./~-]+) && )?(.*)$/s.exec(text.trim())!;
  return commands!.split(" && ").every((command) => {
    const [matched, folder = ".", rest = ""] = SYNC_COMMAND.exec(command) ?? [];
    const words = rest.split(" ").slice(1);
    const remote = words.find((word) => !word.startsWith("-"));
    // A script could make a repository in a subfolder, or point a link elsewhere, while the user is being asked.
    const path = resolve(cwd, ...[start, folder].map((path) => expandTilde(path, config.policy)));
    return matched && path === home && !`${start}${folder}`.includes("/..") &&
      words.every((word) => !word.startsWith("-") || SYNC_OPTION.test(word)) &&
      (remote === undefined || disk.text(childPath(home, ".git/config")).includes(`[remote "${remote}"]`));
  });
}

/** The grants for a shell call that has been judged. It first has the user asked if git is sure to need them. */
export function grantsFor(check: CallCheck, command: string, cwd: string): Grant[] {
  const { grants, asks, networkUse, config } = check;
  if (asks.some(({ rule }) => rule.startsWith("Bash"))) grants.add("network");
  if (asks.some(({ rule }) => /^(Read|Edit)\b/.test(rule))) grants.add("write");
  const isSync = syncsHome(check, command, cwd);
  const needsApproval = isSync || (networkUse !== undefined && !config.kevinSandbox?.hasNetwork);
  if (needsApproval && grants.size === 0) request(check, "network", "`git` needs", "git");
  if (isSync) grants.add("git");
  return [...grants].sort();
}
