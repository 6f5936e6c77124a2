import { IDENTITY_STACK, INDEXES, LAYOUT } from "../../home/layout.ts";
import type { SessionHooks } from "../session_hooks.ts";

/** How Codex treats the memory hooks. */
export const CODEX_SESSION_HOOKS: SessionHooks = {
  // The wiring lifts Codex's own limit, with `additionalContextLimit: 0`. This one is Kevin's.
  contextLimit: 80_000,
  // Codex follows no imports, and from a subfolder it drops the manual too.
  unloadedFiles: (isInSubfolder) => [...IDENTITY_STACK, ...isInSubfolder ? [LAYOUT.manual] : [], ...INDEXES],
  transcriptLags: false,
};
