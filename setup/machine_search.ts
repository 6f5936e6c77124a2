/** `kevin agents install` and `uninstall`: show the plan, ask, then write. @module */
import { realPath, stat } from "../home/disk.ts";
import { installFolder, kevinRoot } from "../home/places.ts";
import {
  type MachineSearchPlan,
  planMachineSearchInstall,
  planMachineSearchUninstall,
} from "../packs/search/claude_code/install.ts";
import { reasonToDistrust } from "../packs/search/claude_code/trusted_folder.ts";
import type { Terminal } from "../policy/action.ts";
import { applyInstall, describeInstall, planInstall } from "./install.ts";

/** The result of `kevin agents install` or `uninstall`. */
interface AgentsResult {
  outcome: "done" | "unchanged" | "dry-run" | "declined";
  plan: string[];
  /** What the user should know or do now. */
  next: string[];
}

async function confirmAndApply(
  { lines, changes, apply }: MachineSearchPlan,
  isDryRun: boolean,
  terminal: Terminal,
  beforeApply?: () => Promise<void>,
): Promise<AgentsResult> {
  terminal.say(["Kevin's search in Claude Code, outside any home:", ...lines].join("\n"));
  if (isDryRun) return { outcome: "dry-run", plan: lines, next: [] };
  if (changes && !await terminal.confirm("Go ahead?")) return { outcome: "declined", plan: lines, next: [] };
  await beforeApply?.();
  return { outcome: changes ? "done" : "unchanged", plan: lines, next: apply() };
}

/**
 * Adds Kevin's search to Claude Code in every folder. The hooks run the user's install, or the running copy if there is
 * none. If the running copy's folder cannot be trusted, it is installed first.
 */
export function installSearch(isDryRun: boolean, terminal: Terminal): Promise<AgentsResult> {
  const folder = stat(`${installFolder()}/dist/search-hook`) ? realPath(installFolder()) : kevinRoot();
  if (folder !== kevinRoot() || !reasonToDistrust(folder)) {
    return confirmAndApply(planMachineSearchInstall(folder), isDryRun, terminal);
  }
  const install = planInstall();
  const plan = planMachineSearchInstall(install.folder);
  const whole = { ...plan, changes: true, lines: [...describeInstall(install), ...plan.lines] };
  return confirmAndApply(whole, isDryRun, terminal, () => applyInstall(install));
}

/** Removes the skill, hooks and rules. */
export function uninstallSearch(isDryRun: boolean, terminal: Terminal): Promise<AgentsResult> {
  return confirmAndApply(planMachineSearchUninstall(), isDryRun, terminal);
}
