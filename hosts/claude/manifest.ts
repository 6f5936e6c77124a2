import { IDENTITY_STACK, INDEXES, LAYOUT } from "../../home/layout.ts";
import type { HostManifest } from "../manifest.ts";

/** The variables that send Claude Code to a cloud provider, which then bills the session. */
export const PROVIDER_SWITCHES: readonly string[] = [
  "CLAUDE_CODE_USE_ANTHROPIC_AWS",
  "CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD",
  "CLAUDE_CODE_USE_BEDROCK",
  "CLAUDE_CODE_USE_FOUNDRY",
  "CLAUDE_CODE_USE_MANTLE",
  "CLAUDE_CODE_USE_VERTEX",
];

/** The variables whose key Claude Code prefers to a subscription's token. */
export const KEY_VARIABLES: readonly string[] = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"];

/** Claude Code. Its two settings files are also the home's policy. */
export const CLAUDE: HostManifest = {
  title: "Claude Code",
  program: "claude",
  user: {
    variable: "CLAUDE_CONFIG_DIR",
    standard: ".claude",
    settings: ["settings.json", "settings.local.json", "plugins", "hooks", ".claude.json", "../.claude.json"],
    // Wiring keeps a status line that the user has set there.
    readByWiring: ["settings.json"],
    signIns: [".credentials.json"],
    transcripts: ["projects"],
  },
  wiringFolders: [".claude"],
  settingsFiles: [LAYOUT.settings, LAYOUT.localSettings],
  machinePaths: [LAYOUT.localSettings],
  mayHoldKeys: [LAYOUT.localSettings],
  skillFolder: ".claude/skills",
  skillPrefix: "/agent-kevin:",
  instructionFiles: ["CLAUDE.md", "CLAUDE.local.md"],
  // `.claude/CLAUDE.md` imports these, but under `-p` an import from outside the launch folder is skipped.
  unloadedFiles: { atRoot: [], inSubfolder: [...IDENTITY_STACK, LAYOUT.manual, ...INDEXES] },
  // Above this limit, the model gets only the first 2,000 characters and the path of a file with the rest.
  contextLimit: 10_000,
  settingsCommands: { programs: ["claude", "agent"], groups: ["config", "mcp", "plugin", "plugins", "features"] },
  launchVariable: "CLAUDE_PROJECT_DIR",
  // The first shows whether a session is headless, and the others which account it is billed to.
  hookVariables: [
    "CLAUDE_CODE_ENTRYPOINT",
    "AGENT_SUBSCRIPTION",
    "KEVIN_ACCOUNT",
    ...KEY_VARIABLES,
    ...PROVIDER_SWITCHES,
  ],
  // It takes about a second, and longer on a busy machine or while Claude Code is starting.
  reloadMs: 3000,
  canAsk: true,
  showsNotices: true,
};
