/** What `kevin doctor` needs to know of a host. @module */
import { isObject, type JsonObject } from "../home/json.ts";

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

/** How to look at one host's set-up without a model. */
export interface HostCheckup {
  minimumVersion: string;
  /** What the host's own files say of the home: trust, and user-level settings that get in the way. */
  inspect(root: string): Finding[] | Promise<Finding[]>;
  /** The wired hook that runs this `kevin` command on this event. Throws when there is none. */
  hook(root: string, event: string, command: string): Launch;
  /** The wired MCP server. Throws when there is none. */
  server(root: string): Launch;
  /** The start of a command line that runs the rest in the host's sandbox, or in one like it. */
  sandbox?: { prefix: string[]; hidesSecrets: boolean };
  /** A transcript of one prompt, with its path in the host's folder. */
  transcript(session: { id: string; cwd: string; prompt: string }): { path: string; rows: JsonObject[] };
}

/** The handlers of an event in a hooks table, which has the same shape on both hosts. */
export function handlersOf(file: JsonObject, event?: string): JsonObject[] {
  const objects = (list: unknown): JsonObject[] => Array.isArray(list) ? list.filter(isObject) : [];
  const table = isObject(file.hooks) ? file.hooks : {};
  const groups = event ? objects(table[event]) : Object.values(table).flatMap(objects);
  return groups.flatMap((group) => objects(group.hooks));
}

/** The check that a host's user-level files tie no folder to one home. `path` is for the message. */
export function userLevelFinding(name: string, path: string, hooks: JsonObject, env: unknown): Finding {
  const captures = handlersOf(hooks).some((handler) => /kevin.*session-(capture|start)/.test(JSON.stringify(handler)));
  const variable = Object.keys(isObject(env) ? env : {}).find((key) => /^(KEVIN|AGENT)_HOME$/.test(key));
  const found = [captures && "Kevin's memory hooks", variable].filter(Boolean).join(" and ");
  return finding(
    name,
    found && `${path} has ${found}, which would carry one home into every folder.`,
    `Remove ${found} from that file.`,
  );
}
