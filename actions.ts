/** The registry of every command and tool. @module */
import { MANUAL_ACTIONS } from "./hosts/claude/manuals/actions.ts";
import { COMPILE_ACTIONS } from "./knowledge/compile/actions.ts";
import { LESSON_ACTIONS } from "./knowledge/lessons/actions.ts";
import { LINT_ACTIONS } from "./knowledge/lint/actions.ts";
import { CAPTURE_ACTIONS } from "./knowledge/notes/actions.ts";
import { PAGE_ACTIONS } from "./knowledge/pages/actions.ts";
import { DASHBOARD_ACTIONS } from "./operations/dashboard/actions.ts";
import { DOCTOR_ACTIONS } from "./operations/doctor/actions.ts";
import { FORGET_ACTIONS } from "./operations/forget/actions.ts";
import { GUARD_ACTIONS } from "./operations/guard/actions.ts";
import { HISTORY_ACTIONS } from "./operations/history/actions.ts";
import { IMPORT_ACTIONS } from "./operations/import/actions.ts";
import { NOTICE_ACTIONS } from "./operations/notices/actions.ts";
import { POLICY_ACTIONS } from "./operations/policy/actions.ts";
import { SECRET_ACTIONS } from "./operations/secrets/actions.ts";
import { SYNC_ACTIONS } from "./operations/sync/actions.ts";
import { TODAY_ACTIONS } from "./operations/today/actions.ts";
import { PACK_ACTIONS } from "./packs/actions.ts";
import { RECALL_ACTIONS } from "./packs/recall_actions.ts";
import type { Action, ToolSummary } from "./policy/action.ts";
import { SESSION_ACTIONS } from "./sessions/actions.ts";
import { SETUP_ACTIONS } from "./setup/actions.ts";
import { COMPLETION_ACTIONS } from "./setup/completion/actions.ts";
import { LINK_ACTIONS } from "./setup/links/actions.ts";
import { MACHINE_SEARCH_ACTIONS } from "./setup/machine_search_actions.ts";
import { PACK_MANAGEMENT_ACTIONS } from "./setup/packs/actions.ts";
import { SEED_ACTIONS } from "./setup/seeds/actions.ts";
import { SERVER_ACTIONS } from "./setup/servers/actions.ts";
import { UPGRADE_ACTIONS } from "./setup/upgrade/actions.ts";
import { TASK_ACTIONS } from "./tasks/actions.ts";

/** Every command and tool, under the headings of `kevin --help`. */
export const ACTION_GROUPS: Record<string, Action[]> = {
  "Set-up": [SETUP_ACTIONS, LINK_ACTIONS, DOCTOR_ACTIONS, UPGRADE_ACTIONS, SEED_ACTIONS, COMPLETION_ACTIONS].flat(),
  "Memory": [
    RECALL_ACTIONS,
    CAPTURE_ACTIONS,
    LESSON_ACTIONS,
    COMPILE_ACTIONS,
    PAGE_ACTIONS,
    LINT_ACTIONS,
    FORGET_ACTIONS,
    IMPORT_ACTIONS,
    SESSION_ACTIONS,
  ].flat(),
  "The day": [TODAY_ACTIONS, TASK_ACTIONS, SYNC_ACTIONS, DASHBOARD_ACTIONS, NOTICE_ACTIONS, MANUAL_ACTIONS].flat(),
  "History": HISTORY_ACTIONS,
  "Policy and keys": [POLICY_ACTIONS, GUARD_ACTIONS, SECRET_ACTIONS].flat(),
  "Reaching outside": [SERVER_ACTIONS, PACK_MANAGEMENT_ACTIONS, MACHINE_SEARCH_ACTIONS, PACK_ACTIONS].flat(),
};

/** Every command and tool. */
export const ACTIONS: readonly Action[] = Object.values(ACTION_GROUPS).flat();

/** Every tool, including those of packs that are off. The front doors pass this list to the code that needs it. */
export const TOOLS: readonly ToolSummary[] = ACTIONS.flatMap(({ tool, pack, asks }) =>
  tool ? [{ name: tool, pack, asks }] : []
);
