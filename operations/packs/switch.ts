import { UsageError } from "../../home/error.ts";
import { LAYOUT } from "../../home/layout.ts";
import { PACKS } from "../../packs/mod.ts";
import { isEnabled, type Pack, packVariable } from "../../packs/pack.ts";
import { type GovernedHome, openHome } from "../../policy/open_home.ts";
import { readPolicy } from "../../policy/policy.ts";
import { applyPlan } from "../setup/apply.ts";
import { stepsOf } from "../setup/describe.ts";
import { planHome } from "../setup/plan_home.ts";
import { editSettings, setVariable } from "./edit_settings.ts";
import { type PackStatus, packStatus } from "./status.ts";

/** What turning a pack on or off did. */
export interface Switched extends PackStatus {
  /** The settings and wiring files that changed. */
  changed: string[];
  /** Whether a session that is running has to be started again. */
  restart: boolean;
  /** What the user should know or do now. */
  next: string[];
}

function packNamed(name: string): Pack {
  const pack = PACKS.find((pack) => pack.name === name);
  if (pack) return pack;
  throw new UsageError(`There is no pack named "${name}". The packs are ${PACKS.map(({ name }) => name).join(", ")}.`);
}

/** Adds a pack's grants to the settings and the hosts' wiring, or takes exactly those out. */
export async function switchPack({ root, policy }: GovernedHome, name: string, on: boolean): Promise<Switched> {
  const pack = packNamed(name);
  const plan = await planHome(root, { packs: { [name]: on } });
  await applyPlan(plan);
  // The reconciler leaves what the user wrote by hand, and that may be the switch itself.
  if (isEnabled(readPolicy(root), name) !== on) {
    await editSettings(root, (settings, path) => {
      if (!on || path === LAYOUT.localSettings) setVariable(settings, packVariable(name), undefined);
    });
  }
  const status = packStatus(openHome(root), pack);
  const changed = stepsOf(plan).map(({ path }) => path).filter((path) => !path.startsWith(".state/"));
  const restart = isEnabled(policy, name) !== on || changed.length > 0;
  const missing = status.keys.filter(({ stored }) => on && !stored);
  const next = [
    ...plan.notes,
    ...missing.map(({ name, purpose }) => `In a terminal, run \`kevin secret set ${name}\`: ${purpose}`),
    restart
      ? on
        ? "Restart any running session: the server gets the pack's tools and permissions when it starts."
        : "Its tools are refused from now on. Restart any running session to take the permissions from its server."
      : "Nothing changed, so no restart is needed.",
  ];
  return { ...status, changed, restart, next };
}
