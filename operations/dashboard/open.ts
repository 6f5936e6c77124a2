import { KevinError } from "../../home/error.ts";

/** Some openers run until the browser closes, so one that has not failed within this time counts as a success. */
const OPENER_TIMEOUT_MS = 1500;

/** Opens a file or a URL in the desktop's default browser. `done` says what has worked, if this does not. */
export async function openInBrowser(target: string, done: string): Promise<void> {
  const opener = Deno.build.os === "darwin" ? "open" : "xdg-open";
  const failure = (why: string): KevinError => new KevinError(`${done}, but ${opener} ${why}. Open it in a browser.`);
  let child: Deno.ChildProcess;
  try {
    child = new Deno.Command(opener, { args: [target], stdin: "null", stdout: "null", stderr: "null" }).spawn();
  } catch (error) {
    throw error instanceof Deno.errors.NotFound ? failure("is not installed") : error;
  }
  const timeout = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => timeout.resolve(undefined), OPENER_TIMEOUT_MS);
  const status = await Promise.race([child.status, timeout.promise]);
  clearTimeout(timer);
  child.unref();
  if (status?.success === false) throw failure("could not open it");
}
