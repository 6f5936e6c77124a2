/** Writes the saved page. The code that renders it loads only then, since a sync and the MCP server import this. @module */
import { join } from "path";
import { writeText } from "../home/files.ts";
import { LAYOUT } from "../home/layout.ts";
import { rulesStamp } from "../home/rules_stamp.ts";
import type { HomeWithPolicy } from "../policy/open_home.ts";
import { predatesRules, recordRules } from "../tasks/views/saved_views.ts";

/** Writes the saved page, and returns its absolute path. */
export async function writeDashboard(home: HomeWithPolicy): Promise<string> {
  const rules = rulesStamp(home);
  writeText(home, LAYOUT.dashboard, await (await import("./saved_page.tsx")).renderSavedPage(home));
  recordRules(home, LAYOUT.dashboard, rules);
  return join(home.root, LAYOUT.dashboard);
}

/** Rewrites the saved page if it was written before the rules last changed. */
export async function applyRulesToDashboard(home: HomeWithPolicy): Promise<void> {
  if (predatesRules(home, LAYOUT.dashboard)) await writeDashboard(home);
}
