/** Keeps removed text out of the files that Kevin derives. @module */
import { applyRulesToDashboard } from "../../dashboard/write.ts";
import { ifPresent } from "../../home/disk.ts";
import { fileInfo, locate } from "../../home/files.ts";
import { now } from "../../home/identity.ts";
import { LAYOUT } from "../../home/layout.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { refreshCatalogue } from "../../knowledge/pages/catalogue.ts";
import { applyRulesToPackCaches } from "../../packs/caches.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { eraseIndex } from "../../recall/mod.ts";
import { applyRulesToCalendar } from "../../tasks/calendar/saved_calendar.ts";
import { dayOf } from "../../tasks/dates/days.ts";
import { applyRulesToReportIndex, refreshReportIndex } from "../../tasks/reports/write.ts";
import { loadTasks } from "../../tasks/index/task_index.ts";
import { refreshSummary } from "../../tasks/views/summary.ts";
import { TEXT_CACHES } from "./searched_files.ts";

/** Makes the search index, the caches and the saved views follow the secrets and forgotten strings as they now are. */
export async function applyRulesToViews(home: HomeWithPolicy): Promise<void> {
  await eraseIndex(home);
  await applyRulesToPackCaches(home);
  for (const folder of TEXT_CACHES) {
    ifPresent(() => Deno.removeSync(locate(home, folder, "write"), { recursive: true }));
  }
  await refreshCatalogue(home);
  await refreshSummary(home, await loadTasks(home), dayOf(now(home)), await loadRedactor(home, "show"));
  await applyRulesToReportIndex(home);
  applyRulesToCalendar(home);
  await applyRulesToDashboard(home);
}

/**
 * Deletes or rebuilds everything that is derived from the home's files. Derived files can hold a text truncated or
 * escaped, where a search would miss it, so this is done whether or not the text was found in them.
 */
export async function rebuildDerived(home: HomeWithPolicy): Promise<void> {
  ifPresent(() => Deno.removeSync(`${home.root}/${LAYOUT.dashboard}`));
  await applyRulesToViews(home);
  if (fileInfo(home, LAYOUT.reportIndex)) await refreshReportIndex(home, await loadRedactor(home, "show"));
}
