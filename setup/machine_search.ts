/** `kevin agents install` and `uninstall`: show the plan, ask, then write. @module */
import { realPath, stat } from "../home/disk.ts";
import { installFolder, kevinRoot } from "../home/places.ts";
import type { Terminal } from "../policy/action.ts";
import { applyInstall, describeInstall, planInstall } from "./install.ts";
import { type AgentPlan, planAgentInstall, planAgentUninstall } from "../packs/search/claude_code/install.ts";
import { distrustOf } from "../packs/search/claude_code/trusted_folder.ts";

/** How a command ended. */
export interface AgentsResult {
  outcome: "done" | "unchanged" | "dry-run" | "declined";
  plan: string[];
  /** What the user should know or do now. */
  next: string[];
}

async function carryOut(
  { lines, changes, apply }: AgentPlan,
  isDryRun: boolean,
  terminal: Terminal,
  first?: () => Promise<void>,
): Promise<AgentsResult> {
  terminal.say(["Kevin's search in Claude Code, outside any home:", ...lines].join("\n"));
  if (isDryRun) return { outcome: "dry-run", plan: lines, next: [] };
  if (changes && !await terminal.confirm("Go ahead?")) return { outcome: "declined", plan: lines, next: [] };
  await first?.();
  return { outcome: changes ? "done" : "unchanged", plan: lines, next: apply() };
}

/** Hooks name the user's install. Without one they name the running copy, or an install of it if it is in no fit place. */
export function installAgent(isDryRun: boolean, terminal: Terminal): Promise<AgentsResult> {
  const folder = stat(`${installFolder()}/dist/search-hook`) ? realPath(installFolder()) : kevinRoot();
  if (folder !== kevinRoot() || !distrustOf(folder)) return carryOut(planAgentInstall(folder), isDryRun, terminal);
  const install = planInstall();
  const plan = planAgentInstall(install.folder);
  const whole = { ...plan, changes: true, lines: [...describeInstall(install), ...plan.lines] };
  return carryOut(whole, isDryRun, terminal, () => applyInstall(install));
}

/** Removes the skill, hooks and rules. */
export function uninstallAgent(isDryRun: boolean, terminal: Terminal): Promise<AgentsResult> {
  return carryOut(planAgentUninstall(), isDryRun, terminal);
}
