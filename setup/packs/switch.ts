import { UsageError } from "../../home/error.ts";
import { LAYOUT } from "../../home/layout.ts";
import { typedPath } from "../../home/places.ts";
import { applyRulesToPackCaches } from "../../packs/caches.ts";
import { isEnabled, packVariable } from "../../packs/enabled.ts";
import { loadPack } from "../../packs/load.ts";
import type { Pack } from "../../packs/pack.ts";
import { setVariable } from "../../packs/settings_edit.ts";
import type { Call } from "../../policy/action.ts";
import { type HomeWithPolicy, openHome } from "../../policy/open_home.ts";
import { readPolicy } from "../../policy/policy.ts";
import { applyPlan } from "../reconciler/apply.ts";
import { planHome } from "../reconciler/plan_home.ts";
import { stepsOf } from "../reconciler/steps.ts";
import { editSettings } from "./edit_settings.ts";
import { currentStatus, packNamed, type PackStatus } from "./status.ts";

/** What turning a pack on or off did. */
export interface SwitchResult extends PackStatus {
  /** The settings and wiring files that changed. */
  changed: string[];
  /** Whether a session that is running has to be started again. */
  restart: boolean;
  /** What the user should know or do now. */
  next: string[];
}

/** What an enabled pack still needs from the user. */
function stepsLeft(home: HomeWithPolicy, pack: Pack, { keys }: PackStatus): string[] {
  const storeKeys = keys.filter(({ stored }) => !stored)
    .map(({ name, purpose }) => `In a terminal, run \`kevin secret set ${name}\`: ${purpose}`);
  return pack.stepsLeft?.(home, storeKeys) ?? storeKeys;
}

/**
 * Adds a pack's grants to the settings and the hosts' wiring, or removes exactly those grants. `from` is a folder that
 * has what the pack would download.
 */
export async function switchPack(call: Call, name: string, on: boolean, from?: string): Promise<SwitchResult> {
  const { home, home: { root, policy } } = call;
  const pack = packNamed(name);
  const { download, prepare } = await loadPack(name);
  if (from !== undefined && !download) {
    throw new UsageError(`The ${name} pack downloads nothing, so it takes no --from.`);
  }
  // The server has no network, and a tool call could not wait this long.
  const doesSlowSteps = on && call.caller === "person";
  if (doesSlowSteps) await download?.(call, from && typedPath(from));
  const plan = await planHome(root, { tools: await call.tools(), packs: { [pack.name]: on } });
  await applyPlan(plan);
  // The reconciler never removes what the user wrote by hand, which may include the pack's on/off variable.
  if (isEnabled(readPolicy(root), name) !== on) {
    await editSettings(call, [(settings, path) => {
      if (!on || path === LAYOUT.localSettings) setVariable(settings, packVariable(name), undefined);
    }]);
  }
  if (doesSlowSteps) await prepare?.(call);
  if (!on) await applyRulesToPackCaches(openHome(root), [pack]);
  const status = currentStatus(root, name);
  const changed = stepsOf(plan).map(({ path }) => path).filter((path) => !path.startsWith(".state/"));
  const restart = isEnabled(policy, name) !== on || changed.length > 0;
  const next = [
    ...plan.notes,
    ...on ? stepsLeft(home, pack, status) : [],
    restart
      ? on
        ? "Restart any running session: the server gets the pack's tools and permissions when it starts."
        : "Its tools are refused from now on. Restart any running session to take the permissions from its server."
      : "Nothing changed, so no restart is needed.",
  ];
  return { ...status, changed, restart, next };
}
