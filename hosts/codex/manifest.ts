import { IDENTITY_STACK, INDEXES } from "../../home/layout.ts";
import type { HostManifest } from "../manifest.ts";

/** Where the generated configuration lives. */
export const CONFIG = ".codex/config.toml";

/** The name of the permission profile that Kevin generates. */
export const PROFILE = "kevin";

/** Where the generated hooks live. */
export const HOOKS = ".codex/hooks.json";

/** The name of the permission profile in a linked folder. */
export const LINKED_PROFILE = "kevin-linked";

/** Codex. All of its files in a home are generated from the home's settings. */
export const CODEX: HostManifest = {
  title: "Codex",
  program: "codex",
  user: {
    variable: "CODEX_HOME",
    standard: ".codex",
    settings: ["config.toml", "hooks.json", "rules", "plugins"],
    // Wiring leaves a server alone that the user has defined there in another way.
    readByWiring: ["config.toml"],
    signIns: ["auth.json", ".credentials.json"],
    transcripts: ["sessions", "archived_sessions"],
    sessionNames: "session_index.jsonl",
  },
  wiringFolders: [".codex", ".agents"],
  settingsFiles: [CONFIG, HOOKS],
  machinePaths: [".codex", ".agents"],
  mayHoldKeys: [CONFIG],
  skillFolder: ".agents/skills",
  skillPrefix: "$",
  instructionFiles: ["AGENTS.md", "AGENTS.override.md"],
  skipsInstructions: true,
  // Codex follows no imports.
  unloadedFiles: { atRoot: [...IDENTITY_STACK, ...INDEXES], inSubfolder: [...IDENTITY_STACK, ...INDEXES] },
  // With a denied path, the sandbox puts a placeholder `.git` in the launch folder, and Codex takes that for the root.
  skipsParentInstructions: { file: CONFIG, text: LINKED_PROFILE },
  // This limit is Kevin's own. The wiring turns Codex's limit off with `additionalContextLimit: 0`.
  contextLimit: 80_000,
  settingsCommands: { programs: ["codex"], groups: ["config", "mcp", "plugin", "plugins", "features"] },
  // Codex treats a hook's `ask` as a failure of the hook.
  canAsk: false,
  advice: {
    askPrefix: ["env", "ASK_USER=1"],
    writes: '`sandbox_permissions: "require_escalated"`',
    network: 'To get the network, run a command with `sandbox_permissions: "with_additional_permissions"` and ' +
      '`additional_permissions: {"network": {"enabled": true}}`, and the user will be asked. `require_escalated` ' +
      "gives no network here. For git, also list the repository's `.git` under `file_system.write`.",
    relaunch: "quit, and run `codex` in the home without `-s`, `--approve-for-me` or " +
      "`--dangerously-bypass-approvals-and-sandbox`. `codex resume` continues this session.",
  },
};
