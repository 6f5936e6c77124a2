/** Writes the dashboard, and opens it. @module */
import { join } from "path";
import { KevinError } from "../home/error.ts";
import { writeText } from "../home/files.ts";
import { now } from "../home/identity.ts";
import { LAYOUT } from "../home/layout.ts";
import { rulesStamp } from "../home/rules_stamp.ts";
import type { HomeWithPolicy } from "../policy/open_home.ts";
import { predatesRules, recordRules } from "../tasks/views/saved_views.ts";
import { gatherData } from "./data.ts";
import { renderPage } from "./page.ts";

const DASHBOARD = `${LAYOUT.reports}/dashboard.html`;
/** Some openers run until the browser closes, so one that has not failed within this time counts as a success. */
const OPENER_TIMEOUT_MS = 1500;

/** Writes the dashboard, and returns its absolute path. */
export async function writeDashboard(home: HomeWithPolicy): Promise<string> {
  const rules = rulesStamp(home);
  writeText(home, DASHBOARD, await renderPage(await gatherData(home, now(home))));
  recordRules(home, DASHBOARD, rules);
  return join(home.root, DASHBOARD);
}

/** Rewrites a saved dashboard if it was written before the rules last changed. */
export async function applyRulesToDashboard(home: HomeWithPolicy): Promise<void> {
  if (predatesRules(home, DASHBOARD)) await writeDashboard(home);
}

/** Opens a file in the desktop's default browser. */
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
  const timeout = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => timeout.resolve(undefined), OPENER_TIMEOUT_MS);
  const status = await Promise.race([child.status, timeout.promise]);
  clearTimeout(timer);
  child.unref();
  if (status?.success === false) throw failure("could not open it");
}
