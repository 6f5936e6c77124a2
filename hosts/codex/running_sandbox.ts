/** Reads the sandbox that a command is about to run in from the rollout, since the hook's payload does not show it. @module */
import { dirname } from "path";
import { readTextAt } from "../../home/bounded_read.ts";
import { ifAccessible, isWithin } from "../../home/disk.ts";
import { type JsonObject, valueAt } from "../../home/json.ts";
import { LAYOUT } from "../../home/layout.ts";
import type { RunningSandbox } from "../../policy/guard/call.ts";
import { CONFIG, LINKED_PROFILE, PROFILE } from "./manifest.ts";

const FIRST_READ_BYTES = 64 * 1024;
/** How long after a session's start Kevin's server and hooks may still be wiring its folder. */
const START_MS = 60_000;
const TURN_CONTEXT = '"type":"turn_context"';

/** The rollout from its last `turn_context` line on. Codex writes that line before the turn's first call. */
function currentTurn(path: string): string | undefined {
  using file = Deno.openSync(path);
  const { size } = file.statSync();
  for (let length = Math.min(FIRST_READ_BYTES, size);; length = Math.min(length * 4, size)) {
    const text = readTextAt(file, size - length, length);
    const found = text.lastIndexOf(TURN_CONTEXT);
    const start = text.lastIndexOf("\n", found) + 1;
    if (found >= 0 && (start > 0 || length === size)) return text.slice(start);
    if (length === size) return undefined;
  }
}

/** The row on the line of `text` that holds the offset, if that line is whole. */
function rowAt(text: string, offset: number): unknown {
  const end = text.indexOf("\n", offset);
  return offset < 0 || end < 0 ? undefined : JSON.parse(text.slice(text.lastIndexOf("\n", offset) + 1, end));
}

/** Each path and glob of a profile, with its access. */
function accessByPath(profile: unknown): Map<string, unknown> {
  const entries = [valueAt(profile, "file_system", "entries") ?? []].flat() as JsonObject[];
  return new Map(
    entries.map(({ path, access }) => [String(valueAt(path, "path") ?? valueAt(path, "pattern")), access]),
  );
}

/** What the model asked for with this call. A call made from code has no record of its own. */
function requestOf(turn: string, callId: unknown): RunningSandbox["request"] {
  const given = valueAt(rowAt(turn, turn.indexOf(`"call_id":${JSON.stringify(callId)}`)), "payload", "arguments");
  if (typeof given !== "string") return undefined;
  const input = JSON.parse(given);
  if (input.sandbox_permissions === "require_escalated") return "writes";
  return valueAt(input, "additional_permissions", "network", "enabled") === true ? "network" : "nothing";
}

/** Whether the home's wiring has a restriction that the running profile lacks. */
function lacksWiredPath(home: string, running: Map<string, unknown>): boolean {
  const record = ifAccessible(() => Deno.readTextFileSync(`${home}/${LAYOUT.applied}/${CONFIG}`)) ?? "{}";
  const wired = Object.entries(valueAt(JSON.parse(record), "permissions", PROFILE, "filesystem") ?? {});
  return wired.some(([path, access]) => (access === "deny" || access === "read") && !running.has(path));
}

/** Whether a linked folder's profile was written only as the session started, after Codex had read its config. */
function missedLinkedProfile({ cwd, session_id }: JsonObject, running: Map<string, unknown>): boolean {
  // A session's id is a version 7 UUID, which starts with the time in milliseconds.
  const started = parseInt(String(session_id).replace("-", "").slice(0, 12), 16);
  for (let folder = String(cwd); folder !== dirname(folder); folder = dirname(folder)) {
    const path = `${folder}/${CONFIG}`;
    const delay = Number(ifAccessible(() => Deno.statSync(path))?.mtime) - started;
    const text = delay >= 0 && delay < START_MS ? Deno.readTextFileSync(path) : "";
    if (!text.includes(LINKED_PROFILE)) continue;
    return [...text.matchAll(/("(?:[^"\\\n]|\\.)*") = "deny"/g)].some(([, key]) => !running.has(JSON.parse(key!)));
  }
  return false;
}

/** The sandbox of the call in a hook's payload, or `undefined` when there is no rollout, as under `--ephemeral`. */
export function readSandbox(payload: JsonObject, home: string): RunningSandbox | undefined {
  const { transcript_path, tool_use_id } = payload;
  const turn = typeof transcript_path === "string" && ifAccessible(() => currentTurn(transcript_path));
  const profile = turn && valueAt(rowAt(turn, 0), "payload", "permission_profile");
  if (!profile) return undefined;
  const running = accessByPath(profile);
  const isDropped = running.get(`${home}/${LAYOUT.secrets}`) !== "deny";
  return {
    state: isDropped ? "dropped" : lacksWiredPath(home, running) ? "behind" : "current",
    isBehindLink: () => missedLinkedProfile(payload, running),
    limitOn: (path) =>
      (["deny", "read"] as const).find((limit) =>
        [...running].some(([base, access]) => access === limit && isWithin(path, base))
      ),
    request: requestOf(turn, tool_use_id),
  };
}
