import { execFile } from "node:child_process";
import { isObject, type JsonObject, parseJson } from "../../../home/json_value.ts";

/** The copy of Kevin that serves one launch folder. */
export interface Kevin {
  root: string;
  /** The option that tells it which home that is. */
  place: string;
  /** Runs a hook, and gives its reply, which is empty when it has none. Rejects if it fails or takes too long. */
  run(hook: string, payload: object): Promise<JsonObject>;
}

const TIMEOUTS_MS: Record<string, number> = { "session-start": 60_000, "prompt-context": 5000 };
const USUAL_TIMEOUT_MS = 30_000;
const MAX_REPLY_BYTES = 32 * 1024 * 1024;

/** Gives the means to run the hooks of the copy at `root`. With no `home`, they serve only a linked folder. */
export function kevinAt(root: string, directory: string, home: string | undefined): Kevin {
  const place = home === undefined ? "--linked" : `--home=${home}`;
  const run: Kevin["run"] = (hook, payload) =>
    new Promise((resolve, reject) => {
      const timeout = TIMEOUTS_MS[hook] ?? USUAL_TIMEOUT_MS;
      const child = execFile(
        `${root}/bin/kevin`,
        [hook, "--hook-protocol=opencode", place],
        { cwd: directory, timeout, killSignal: "SIGKILL", maxBuffer: MAX_REPLY_BYTES },
        (error, stdout, stderr) => {
          const reply = stdout.trim() === "" ? {} : parseJson(stdout);
          if (!error && isObject(reply)) return resolve(reply);
          const reason = error?.killed ? `It took more than ${timeout / 1000} seconds.` : error?.message ?? stdout;
          reject(new Error(stderr.trim() || reason));
        },
      );
      // In a folder that is not linked, Kevin exits without reading this.
      child.stdin!.on("error", () => {}).end(JSON.stringify({ directory, ...payload }));
    });
  return { root, place, run };
}
