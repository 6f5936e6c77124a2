import { messageOf } from "../../home/error.ts";
import { type CheckupFinding, finding } from "../../hosts/checkup.ts";
import { HOSTS } from "../../hosts/mod.ts";
import { loadPack } from "../../packs/load.ts";
import { enabledPacks } from "../../packs/mod.ts";
import type { ToolSummary } from "../../policy/action.ts";
import { openHome } from "../../policy/open_home.ts";
import { readWiringState } from "../../setup/wiring_state.ts";
import { type Check, runCheck } from "./check.ts";
import { homeChecks } from "./home_checks.ts";
import { hostChecks } from "./host_checks.ts";
import { linkCheck } from "./link_checks.ts";
import { serverChecks } from "./server_checks.ts";

/** One line of the doctor's report. */
export interface CheckResult extends CheckupFinding {
  /** `Home`, `MCP servers`, `Linked folders`, or a host's title. */
  area: string;
  /** Whether `--fix` repaired it. */
  isFixed?: true;
}

async function checkAndRepair(area: string, check: Check, shouldRepair: boolean): Promise<CheckResult[]> {
  const repaired = new Map<string, string>();
  let findings = await runCheck(check);
  for (const { name, status, detail, repair } of shouldRepair ? findings : []) {
    if (status === "pass" || !repair) continue;
    const outcome = await Promise.try(repair).catch(messageOf);
    repaired.set(name, typeof outcome === "string" ? `${detail} ${outcome}` : detail);
  }
  // A repair counts only when the same check then passes.
  const again = repaired.size > 0 ? await runCheck(check) : [];
  findings = findings.map((first) =>
    repaired.has(first.name) ? again.find(({ name }) => name === first.name) ?? again[0]! : first
  );
  return findings.map(({ name, status, detail, fix }) => {
    const isFixed = status === "pass" && repaired.has(name);
    return { area, name, status, detail: repaired.get(name) ?? detail, fix, ...isFixed && { isFixed } };
  });
}

/** Checks what the enabled packs have downloaded. */
function downloadCheck(root: string): Check {
  const run = async (): Promise<CheckupFinding[]> => {
    const findings: CheckupFinding[] = [];
    for (const { name } of enabledPacks(openHome(root).policy)) {
      const { checkDownload } = await loadPack(name);
      const fix = `Run \`kevin pack enable ${name}\`.`;
      if (checkDownload) findings.push(finding(`${name} pack`, await checkDownload(), fix, "warn"));
    }
    return findings;
  };
  return { name: "packs", run };
}

/** Runs every check on the home at `root`, but those named in `skipped`. With `shouldRepair`, it also applies the safe repairs. */
export async function runDoctor(
  root: string,
  tools: readonly ToolSummary[],
  shouldRepair: boolean,
  skipped: readonly string[] = [],
): Promise<CheckResult[]> {
  const results: CheckResult[] = [];
  const run = async (area: string, checks: Check[]): Promise<void> => {
    for (const check of checks.filter(({ name }) => !skipped.includes(name))) {
      results.push(...await checkAndRepair(area, check, shouldRepair));
    }
  };
  await run("Home", [...homeChecks(root, tools), downloadCheck(root)]);
  const hosts = readWiringState(root)?.hosts ?? [];
  const unwired = hosts.length === 0 && "No host is wired on this machine.";
  results.push({ area: "Home", ...finding("hosts", unwired, "Install one, and run `kevin init`.") });
  for (const host of hosts) await run(HOSTS[host].title, hostChecks(root, host));
  await run("MCP servers", serverChecks(root, tools));
  await run("Linked folders", [linkCheck(root)]);
  return results;
}
