import type { Action } from "./action.ts";
import { DASHBOARD_ACTIONS } from "./dashboard/actions.ts";
import { DOCTOR_ACTIONS } from "./doctor/actions.ts";
import { GUARD_ACTIONS } from "./guard/actions.ts";
import { MEMORY_ACTIONS } from "./memory/actions.ts";
import { NOTICE_ACTIONS } from "./notices/actions.ts";
import { PACK_ACTIONS } from "./packs/actions.ts";
import { POLICY_ACTIONS } from "./policy/actions.ts";
import { RECALL_ACTIONS } from "./recall/actions.ts";
import { SEARCH_ACTIONS } from "./search/actions.ts";
import { SECRET_ACTIONS } from "./secrets/actions.ts";
import { SEED_ACTIONS } from "./seeds/actions.ts";
import { SESSION_ACTIONS } from "./sessions/actions.ts";
import { SETUP_ACTIONS } from "./setup/actions.ts";
import { TASK_ACTIONS } from "./tasks/actions.ts";
import { UPGRADE_ACTIONS } from "./upgrade/actions.ts";

/** Every command and tool, under the headings of `kevin --help`. */
export const ACTION_GROUPS: Record<string, Action[]> = {
  "Set-up": [...SETUP_ACTIONS, ...DOCTOR_ACTIONS, ...UPGRADE_ACTIONS, ...SEED_ACTIONS],
  "Memory": [...RECALL_ACTIONS, ...MEMORY_ACTIONS, ...SESSION_ACTIONS],
  "The day": [...TASK_ACTIONS, ...DASHBOARD_ACTIONS, ...NOTICE_ACTIONS],
  "Policy and keys": [...POLICY_ACTIONS, ...GUARD_ACTIONS, ...SECRET_ACTIONS],
  "Reaching outside": [...PACK_ACTIONS, ...SEARCH_ACTIONS],
};

/** Every command and tool. */
export const ACTIONS: readonly Action[] = Object.values(ACTION_GROUPS).flat();
