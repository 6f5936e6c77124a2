/** Writes the dashboard, and opens it. @module */
import { join } from "path";
import { KevinError } from "../home/error.ts";
import { writeText } from "../home/files.ts";
import { now } from "../home/identity.ts";
import { LAYOUT } from "../home/layout.ts";
import type { GovernedHome } from "../policy/open_home.ts";
import { gatherFacts } from "./facts.ts";
import { renderPage } from "./page.ts";

const DASHBOARD = `${LAYOUT.reports}/dashboard.html`;
/** Some openers stay until the browser closes. One that has not failed by now has worked. */
const OPENER_MS = 1500;

/** Writes the dashboard, and gives its absolute path. */
export async function writeDashboard(home: GovernedHome): Promise<string> {
  writeText(home, DASHBOARD, await renderPage(await gatherFacts(home, now(home))));
  return join(home.root, DASHBOARD);
}

/** Hands a file to the desktop's browser. */
export async function openInBrowser(path: string): Promise<void> {
  const opener = Deno.build.os === "darwin" ? "open" : "xdg-open";
  const failure = (why: string): KevinError =>
    new KevinError(`Wrote ${path}, but ${opener} ${why}. Open it in a browser.`);
  let child: Deno.ChildProcess;
  try {
    child = new Deno.Command(opener, { args: [path], stdin: "null", stdout: "null", stderr: "null" }).spawn();
  } catch (error) {
    throw error instanceof Deno.errors.NotFound ? failure("is not installed") : error;
  }
  const patience = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => patience.resolve(undefined), OPENER_MS);
  const status = await Promise.race([child.status, patience.promise]);
  clearTimeout(timer);
  child.unref();
  if (status?.success === false) throw failure("could not open it");
}
