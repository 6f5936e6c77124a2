import { messageOf } from "../../home/error.ts";
import { type Finding, finding } from "../../hosts/checkup.ts";
import { HOSTS } from "../../hosts/mod.ts";
import type { ToolSummary } from "../../policy/action.ts";
import { readWiringState } from "../../setup/wiring_state.ts";
import { type Check, findingsOf } from "./check.ts";
import { homeChecks } from "./home_checks.ts";
import { hostChecks } from "./host_checks.ts";

/** One line of the doctor's report. */
export interface Result extends Finding {
  /** `Home`, or a host's title. */
  area: string;
  /** Set when `--fix` has put it right. */
  isFixed?: true;
}

async function resultsOf(area: string, check: Check, repairs: boolean): Promise<Result[]> {
  const repaired = new Map<string, string>();
  let findings = await findingsOf(check);
  for (const { name, status, detail, repair } of repairs ? findings : []) {
    if (status === "pass" || !repair) continue;
    const outcome = await Promise.try(repair).catch(messageOf);
    repaired.set(name, typeof outcome === "string" ? `${detail} ${outcome}` : detail);
  }
  // A repair counts only when the same check then passes.
  const again = repaired.size > 0 ? await findingsOf(check) : [];
  findings = findings.map((first) =>
    repaired.has(first.name) ? again.find(({ name }) => name === first.name) ?? again[0]! : first
  );
  return findings.map(({ name, status, detail, fix }) => {
    const isFixed = status === "pass" && repaired.has(name);
    return { area, name, status, detail: repaired.get(name) ?? detail, fix, ...isFixed && { isFixed } };
  });
}

/** Runs every check on the home at `root`, and with `repairs` applies the safe fixes first. */
export async function examine(root: string, tools: readonly ToolSummary[], repairs: boolean): Promise<Result[]> {
  const results: Result[] = [];
  for (const check of homeChecks(root, tools)) results.push(...await resultsOf("Home", check, repairs));
  const hosts = readWiringState(root)?.hosts ?? [];
  const unwired = hosts.length === 0 && "No host is wired on this machine.";
  results.push({ area: "Home", ...finding("hosts", unwired, "Install one, and run `kevin init`.") });
  for (const host of hosts) {
    for (const check of hostChecks(root, host)) results.push(...await resultsOf(HOSTS[host].title, check, repairs));
  }
  return results;
}
