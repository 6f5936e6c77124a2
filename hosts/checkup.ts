/** What `kevin doctor` needs to know of a host. @module */
import type { JsonObject } from "../home/json.ts";
import type { ProgramResult } from "../home/run_program.ts";

/** The outcome of one check. */
export interface CheckupFinding {
  name: string;
  status: "pass" | "warn" | "fail";
  detail: string;
  /** What to do about it. */
  fix?: string;
}

/** Makes a finding, which is a pass when there is no `problem`. */
export function finding(
  name: string,
  problem: string | undefined | false,
  fix: string,
  status: "warn" | "fail" = "fail",
): CheckupFinding {
  return problem ? { name, status, detail: problem, fix } : { name, status: "pass", detail: "" };
}

/** A program as the host would start it. */
export interface HostCommand {
  argv: string[];
  env: Record<string, string>;
}

/** One run of a hook by the doctor, in a made-up session. */
export type HookTrial =
  & { session: string }
  & (
    | { hook: "guard"; command: string }
    | { hook: "session-capture"; transcript: string }
    | { hook: "session-start" }
    | { hook: "prompt-context"; prompt: string }
  );

/** How to check one host's set-up without a model. Each host's `checkup.ts` exports one by default. */
export interface HostCheckup {
  minimumVersion: string;
  /** Checks the host's user-level files: whether it trusts the home, and whether any setting there interferes. */
  inspect(root: string): CheckupFinding[] | Promise<CheckupFinding[]>;
  /** The wired hook for a trial, with the payload that the host would give it. Throws when there is none. */
  hook(root: string, trial: HookTrial): HostCommand & { payload: JsonObject };
  /** Whether the host would block a call, given the guard's exit status and output. */
  isRefusal(ran: ProgramResult): boolean;
  /** The wired MCP server. Throws when there is none. */
  server(root: string): HostCommand;
  /** `prefix` runs the words after it in the host's sandbox, or in a similar one that may not hide the secrets. */
  sandbox?: { prefix: string[]; hidesSecrets: boolean };
  /** Writes a one-prompt transcript under `folder`, which stands in for the host's own, and returns its path. */
  writeTranscript(folder: string, session: { id: string; cwd: string; prompt: string }): string;
}
