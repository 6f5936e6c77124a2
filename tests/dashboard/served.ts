/** Runs `kevin dashboard --serve` on a scratch home. @module */
import { messagesIn } from "../../operations/dashboard/messages.ts";
import { KEVIN, type ScratchHome } from "../support/home.ts";

/** A running dashboard. Disposing of it stops it as Ctrl-C does. */
export interface ServedDashboard extends AsyncDisposable {
  url: string;
  process: Deno.ChildProcess;
  /** The text of the page at an address. */
  get(address: string): Promise<string>;
  /** Sends a command as a form does. */
  post(command: string, input: object, version?: string): Promise<{ status: number; message: string }>;
}

/** Starts the dashboard, and waits for its URL. */
export async function serve(home: ScratchHome, args: string[] = [], env: object = {}): Promise<ServedDashboard> {
  const process = new Deno.Command(KEVIN, {
    args: ["dashboard", "--serve", "--json", ...args],
    cwd: home.root,
    clearEnv: true,
    env: { ...home.machine.env, ...env },
    stdin: "null",
    stdout: "piped",
  }).spawn();
  const { url } = (await messagesIn<{ url: string }>(process.stdout).next()).value;
  let hasEnded = false;
  const ended = process.status.then(() => hasEnded = true);
  return {
    url,
    process,
    get: async (address) => await (await fetch(url + address)).text(),
    async post(command, input, version) {
      const request = { method: "POST", headers: { origin: new URL(url).origin } };
      const response = await fetch(`${url}commands`, { ...request, body: JSON.stringify({ command, input, version }) });
      return { status: response.status, ...await response.json() };
    },
    async [Symbol.asyncDispose]() {
      if (!hasEnded) process.kill("SIGINT");
      await ended;
    },
  };
}
