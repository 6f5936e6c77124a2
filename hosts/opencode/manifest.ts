import { IDENTITY_STACK, INDEXES } from "../../home/layout.ts";
import { sandboxAdvice } from "../../policy/guard/approval.ts";
import { type HostManifest, transcriptFolders } from "../manifest.ts";
import { CONFIG, LAUNCH_FILES, PLUGIN_SETTINGS, SKILL_FOLDER } from "./plugin/names.ts";

/** OpenCode. It has no command hooks, so a plugin runs Kevin's, and no sandbox, so its shell runs in Kevin's. */
export const OPENCODE: HostManifest = {
  title: "OpenCode",
  program: "opencode",
  user: {
    variable: "XDG_DATA_HOME",
    subfolder: "opencode",
    standard: ".local/share/opencode",
    settingsFolder: { variable: "XDG_CONFIG_HOME", subfolder: "opencode", standard: ".config/opencode" },
    settings: [".", "../../.opencode"],
    // The database also holds an account's tokens, and so does its log, which comes and goes.
    signIns: ["auth.json", "mcp-auth.json", "opencode*.db*"],
    transcripts: ["opencode.db", "opencode.db-wal"],
  },
  wiringFolders: [".opencode"],
  settingsFiles: [CONFIG, PLUGIN_SETTINGS],
  machinePaths: [".opencode"],
  mayHoldKeys: [CONFIG],
  skillFolder: SKILL_FOLDER,
  skillPrefix: "/",
  instructionFiles: ["AGENTS.md"],
  // OpenCode follows no imports.
  unloadedFiles: { atRoot: [...IDENTITY_STACK, ...INDEXES], inSubfolder: [...IDENTITY_STACK, ...INDEXES] },
  // This limit is Kevin's own. OpenCode has none.
  contextLimit: 80_000,
  settingsCommands: { programs: ["opencode"], groups: ["mcp", "plugin", "plug", "agent", "auth", "providers", "db"] },
  canAsk: true,
  advice: sandboxAdvice("quit, and run `opencode` in the home without `--pure`."),
  kevinSandbox: {
    keyVariables: ["OPENCODE_*", "*_API_KEY", "*_AUTH_TOKEN", "AWS_BEARER_TOKEN_BEDROCK"],
    launchFiles: LAUNCH_FILES,
    watchedNames: LAUNCH_FILES,
    installsInto: [".opencode"],
  },
};

/** The path of a session's transcript. */
export function transcriptOf(session: string): string {
  return `${transcriptFolders(OPENCODE)[0]}/${session}`;
}
