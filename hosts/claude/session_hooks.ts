import { IDENTITY_STACK, INDEXES, LAYOUT } from "../../home/layout.ts";
import type { SessionHooks } from "../session_hooks.ts";

/** How Claude Code treats the memory hooks. */
export const CLAUDE_SESSION_HOOKS: SessionHooks = {
  // One character more, and the model gets a file's path and the first 2,000.
  contextLimit: 10_000,
  // The bridge imports these, but under `-p` an import from outside the launch folder is skipped.
  unloadedFiles: (isInSubfolder) => isInSubfolder ? [...IDENTITY_STACK, LAYOUT.manual, ...INDEXES] : [],
  launchVariable: "CLAUDE_PROJECT_DIR",
  transcriptLags: true,
};
