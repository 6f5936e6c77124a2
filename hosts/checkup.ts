/** What `kevin doctor` needs to know of a host. @module */
import type { JsonObject } from "../home/json.ts";
import type { Ran } from "../home/run_program.ts";

/** The outcome of one check. */
export interface Finding {
  name: string;
  status: "pass" | "warn" | "fail";
  detail: string;
  /** What to do about it. */
  fix?: string;
}

/** A check that passes when there is no `problem`. */
export function finding(
  name: string,
  problem: string | undefined | false,
  fix: string,
  status: "warn" | "fail" = "fail",
): Finding {
  return problem ? { name, status, detail: problem, fix } : { name, status: "pass", detail: "" };
}

/** A program as the host would start it. */
export interface Launch {
  argv: string[];
  env: Record<string, string>;
}

/** One run of a hook by the doctor, in a made-up session. */
export type HookTrial =
  & { session: string }
  & ({ hook: "guard"; command: string } | { hook: "session-capture"; transcript: string } | { hook: "session-start" });

/** How to check one host's set-up without a model. Each host's `checkup.ts` exports one by default. */
export interface HostCheckup {
  minimumVersion: string;
  /** What the host's own files say of the home: trust, and user-level settings that get in the way. */
  inspect(root: string): Finding[] | Promise<Finding[]>;
  /** The wired hook for a trial, with the payload that the host would give it. Throws when there is none. */
  hook(root: string, trial: HookTrial): Launch & { payload: JsonObject };
  /** Whether the host would block a call after the guard ended like this. */
  isRefusal(ran: Ran): boolean;
  /** The wired MCP server. Throws when there is none. */
  server(root: string): Launch;
  /** The start of a command line that runs the rest in the host's sandbox, or in one like it. */
  sandbox?: { prefix: string[]; hidesSecrets: boolean };
  /** Writes a transcript of one prompt under a folder that stands in for the host's own, and gives its path. */
  writeTranscript(folder: string, session: { id: string; cwd: string; prompt: string }): string;
}
