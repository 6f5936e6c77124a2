/**
 * `kevin dashboard --serve`. The web server runs in a process of its own, under the `dashboard` role. The command stays
 * beside it, with no port open, and does the few errands that need programs or git.
 * @module
 */
import { LIVE_CHECKS, type Problem } from "../../dashboard/library/health.ts";
import type { Addresses } from "../../dashboard/server/serve.ts";
import { KevinError, messageOf } from "../../home/error.ts";
import { kevinRoot } from "../../home/places.ts";
import type { Call } from "../../policy/action.ts";
import { openHome } from "../../policy/open_home.ts";
import { deriveFlags } from "../../setup/launch/role_flags.ts";
import { runDoctor } from "../doctor/doctor.ts";
import { TRIALS } from "../doctor/host_checks.ts";
import { SERVER_STARTS } from "../doctor/server_checks.ts";
import { repairIfDue } from "../history/repair/when_due.ts";
import { type Errand, type FromServer, messagesIn, type ToServer } from "./messages.ts";
import { openInBrowser } from "./open.ts";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** A dashboard that is listening. */
export interface RunningDashboard {
  url: string;
  /** Settles when the user has stopped it, and rejects if it ends by itself. */
  stopped(): Promise<void>;
}

async function runErrand(errand: Errand, call: Call): Promise<Problem[]> {
  const { root } = call.home;
  if (errand === "repair") {
    await repairIfDue(root, () => openHome(root));
    return [];
  }
  return await runDoctor(root, await call.tools(), false, [
    ...LIVE_CHECKS,
    ...errand === "trials" ? [] : [TRIALS, SERVER_STARTS],
  ]);
}

/** Starts the server, and returns once it listens. */
export async function startDashboard(call: Call, port: number, opens: boolean): Promise<RunningDashboard> {
  const { root, policy } = call.home;
  const flags = deriveFlags("dashboard", policy).flags
    .map((flag) => flag.startsWith("--allow-net=") ? `--allow-net=127.0.0.1:${port}` : flag);
  const server = new Deno.Command(Deno.execPath(), {
    args: ["run", ...flags, `${kevinRoot()}/dist/dashboard/main.js`, root, `${port}`],
    cwd: root,
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  const input = server.stdin.getWriter();
  const listening = Promise.withResolvers<Addresses>();
  const errands = new Set<Promise<unknown>>();
  let isStopping = false;
  // The server ends when its input does, so it cannot outlive this process.
  const stop = (): void => {
    isStopping = true;
    input.close().catch(() => {});
  };
  for (const signal of STOP_SIGNALS) Deno.addSignalListener(signal, stop);

  const answer = async (id: number, errand: Errand): Promise<void> => {
    const reply: ToServer = await runErrand(errand, call).then(
      (findings) => ({ id, findings }),
      (error) => ({ id, findings: [], error: messageOf(error) }),
    );
    await input.write(new TextEncoder().encode(`${JSON.stringify(reply)}\n`)).catch(() => {});
  };
  const ended = (async (): Promise<void> => {
    for await (const message of messagesIn<FromServer>(server.stdout)) {
      if ("url" in message) listening.resolve(message);
      else if ("error" in message) listening.reject(new KevinError(message.error));
      else {
        const work = answer(message.id, message.errand);
        // These must finish, since the trials take their canary out of the home only at the end.
        if (message.errand !== "checks") errands.add(work);
      }
    }
    const { signal, code } = await server.status;
    await Promise.all(errands);
    if (!isStopping && signal !== "SIGINT") {
      throw new KevinError(`The dashboard's server stopped (${signal ?? `status ${code}`}).`);
    }
  })();
  ended.then(() => listening.reject(new KevinError("Cancelled.")), listening.reject);

  const { url, singleUseUrl } = await listening.promise;
  return {
    url,
    async stopped(): Promise<void> {
      if (Deno.stderr.isTerminal()) console.error("Press Ctrl-C to stop it.");
      if (opens) {
        await openInBrowser(singleUseUrl, "The dashboard is running").catch((error) =>
          console.error(`kevin: ${messageOf(error)}`)
        );
      }
      await ended;
    },
  };
}
