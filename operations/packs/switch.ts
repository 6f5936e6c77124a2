import { LAYOUT } from "../../home/layout.ts";
import { readSecrets } from "../../home/secrets.ts";
import { reachableHosts } from "../../packs/http/settings.ts";
import { isEnabled, packVariable } from "../../packs/pack.ts";
import { homePlaces } from "../../packs/search/places.ts";
import type { GovernedHome } from "../../policy/open_home.ts";
import { readPolicy } from "../../policy/policy.ts";
import { stepsLeft } from "../search/status.ts";
import { applyPlan } from "../setup/apply.ts";
import { stepsOf } from "../setup/describe.ts";
import { planHome } from "../setup/plan_home.ts";
import { editSettings, setVariable } from "./edit_settings.ts";
import { currentStatus, packNamed, type PackStatus } from "./status.ts";

/** What turning a pack on or off did. */
export interface Switched extends PackStatus {
  /** The settings and wiring files that changed. */
  changed: string[];
  /** Whether a session that is running has to be started again. */
  restart: boolean;
  /** What the user should know or do now. */
  next: string[];
}

/** What an enabled pack still needs from the user. */
function unconfigured(home: GovernedHome, { name, keys }: PackStatus): string[] {
  // Which of its keys are needed depends on the providers that the user lists.
  if (name === "search") return stepsLeft(homePlaces(home), () => readSecrets(home));
  const steps = keys.filter(({ stored }) => !stored)
    .map(({ name, purpose }) => `In a terminal, run \`kevin secret set ${name}\`: ${purpose}`);
  if (name === "http" && reachableHosts(home.policy).length === 0) {
    steps.push("In a terminal, run `kevin pack http allow <host>`, or `kevin pack http bind <SECRET> <origin>`.");
  }
  if (name === "worktree" && home.policy.extraDirectories.length === 0) {
    steps.push("In a terminal, run `kevin pack worktree add <repository>`.");
  }
  return steps;
}

/** Adds a pack's grants to the settings and the hosts' wiring, or takes exactly those out. */
export async function switchPack(home: GovernedHome, name: string, on: boolean): Promise<Switched> {
  const { root, policy } = home;
  const pack = packNamed(name);
  const plan = await planHome(root, { packs: { [pack.name]: on } });
  await applyPlan(plan);
  // The reconciler leaves what the user wrote by hand, and that may be the switch itself.
  if (isEnabled(readPolicy(root), name) !== on) {
    await editSettings(root, (settings, path) => {
      if (!on || path === LAYOUT.localSettings) setVariable(settings, packVariable(name), undefined);
    });
  }
  const status = currentStatus(root, name);
  const changed = stepsOf(plan).map(({ path }) => path).filter((path) => !path.startsWith(".state/"));
  const restart = isEnabled(policy, name) !== on || changed.length > 0;
  const next = [
    ...plan.notes,
    ...on ? unconfigured(home, status) : [],
    restart
      ? on
        ? "Restart any running session: the server gets the pack's tools and permissions when it starts."
        : "Its tools are refused from now on. Restart any running session to take the permissions from its server."
      : "Nothing changed, so no restart is needed.",
  ];
  return { ...status, changed, restart, next };
}
