/** `kevin session-start`. It always exits 0, since a host drops the context of a hook that fails. @module */
import { bareHome } from "../home/home.ts";
import { writeAll } from "../home/disk.ts";
import type { JsonObject } from "../home/json.ts";
import { hostName } from "../hosts/names.ts";
import { startOutput, startRequest } from "../hosts/session_hooks.ts";
import { hookMessage, reportFailure } from "../operations/sessions/failures.ts";
import { onStart } from "../operations/sessions/on_start.ts";
import { option, readPayload } from "./input.ts";

const root = option("home") ?? Deno.cwd();

try {
  const host = hostName(option("hook-protocol"));
  const problems: string[] = [];
  let payload: JsonObject = {};
  try {
    payload = readPayload();
  } catch (error) {
    // The session still gets its memory.
    problems.push(hookMessage(error));
  }
  const started = await onStart(root, startRequest(host, payload), problems);
  if (started) writeAll(Deno.stdout, startOutput(started.context, started.banner));
} catch (error) {
  const message = await reportFailure(bareHome(root), "session-start", hookMessage(error), true);
  writeAll(
    Deno.stdout,
    startOutput("Kevin's memory could not be loaded for this session.", `Kevin failed: ${message}`),
  );
}
