/** `kevin session-start`. It always exits 0, since a host drops the context of a hook that fails. @module */
import { writeAll } from "../home/disk.ts";
import { bareHome } from "../home/home.ts";
import type { JsonObject } from "../home/json.ts";
import { HOST_NAMES, hostName, HOSTS } from "../hosts/mod.ts";
import { startGiven } from "../operations/prompt_context/given.ts";
import { onStart } from "../operations/session_start/hook.ts";
import { hookErrorMessage, reportFailure } from "../sessions/hook_failures.ts";
import { option, readPayload } from "./input.ts";

const root = option("home") ?? Deno.cwd();

let host = HOST_NAMES[0];

function reply(context: string, banner: string): void {
  writeAll(Deno.stdout, JSON.stringify(HOSTS[host].hooks.startReply(context.toWellFormed(), banner.toWellFormed())));
}

try {
  host = hostName(option("hook-protocol"));
  const problems: string[] = [];
  let payload: JsonObject = {};
  try {
    payload = readPayload();
  } catch (error) {
    // The session still gets its memory.
    problems.push(hookErrorMessage(error));
  }
  const [request, session] = [HOSTS[host].hooks.readStart(payload), HOSTS[host].hooks.sessionOf(payload)];
  if (!request) Deno.exit(0);
  const started = await onStart(root, host, request, problems, option("project"));
  if (started && session) startGiven(bareHome(root), session, started.context, request.resumed !== undefined);
  if (started && session && request.fork) {
    const { inheritGiven } = await import("../operations/prompt_context/fork.ts");
    inheritGiven(bareHome(root), host, session, request.fork);
  }
  if (started) reply(started.context, started.banner);
} catch (error) {
  const message = await reportFailure(bareHome(root), "session-start", hookErrorMessage(error), true);
  reply("Kevin's memory could not be loaded for this session.", `Kevin failed: ${message}`);
}
