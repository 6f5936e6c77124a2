import { IDENTITY_STACK, INDEXES, LAYOUT } from "../../home/layout.ts";
import { sandboxAdvice } from "../../policy/guard/approval.ts";
import type { HostManifest } from "../manifest.ts";

/** The folder that Gemini loads as an extension. Its `skills/` are then the very files that it finds at a home's root. */
export const EXTENSION = ".agents";

/** The extension's manifest, which names the servers. */
export const EXTENSION_FILE = `${EXTENSION}/gemini-extension.json`;

/** The extension's hooks. */
export const HOOKS = `${EXTENSION}/hooks/hooks.json`;

/** Holds the home's random token, which is in the name of its rules file and in the guard's stamps. */
export const TOKEN_FILE = ".gemini/kevin.json";

/** Matches the variables that make Gemini, or a program that it starts, load code or go to another server. */
export const STEERING_VARIABLES =
  "BASH_ENV|SHELLOPTS|NODE_OPTIONS|NODE_EXTRA_CA|LD_(PRELOAD|AUDIT|LIBRARY)|DYLD_|XDG_|DENO_|GEMINI_(CLI|SYSTEM|SANDBOX)|GOOGLE_[A-Z_]*_URL";

const ADVICE = sandboxAdvice("quit, and run `gemini --resume` in the same folder.");

/** Gemini CLI. All of its files in a home are generated from the home's settings. */
export const GEMINI: HostManifest = {
  title: "Gemini CLI",
  program: "gemini",
  user: {
    variable: "GEMINI_CLI_HOME",
    subfolder: ".gemini",
    standard: ".gemini",
    settings: "settings.json trustedFolders.json GEMINI.md extensions policies skills commands agents".split(" "),
    // Wiring leaves out a server that the user has defined there.
    readByWiring: ["settings.json"],
    restrictions: ["extensions"],
    signIns: ["oauth_creds.json", "gemini-credentials.json", "mcp-oauth-tokens.json", ".env"],
    transcripts: ["tmp"],
  },
  wiringFolders: [".gemini", EXTENSION],
  settingsFiles: [EXTENSION_FILE, HOOKS, TOKEN_FILE],
  machinePaths: [".gemini", EXTENSION],
  mayHoldKeys: [".gemini/settings.json"],
  skillFolder: `${EXTENSION}/skills`,
  // Gemini has an `/init` of its own, and no slash command for a skill when it is headless.
  skillPrefix: "use the skill ",
  instructionFiles: ["GEMINI.md"],
  skipsInstructions: [LAYOUT.manual],
  // An import in one of Gemini's own instruction files could read the secret store.
  unloadedFiles: { atRoot: [...IDENTITY_STACK, ...INDEXES], inSubfolder: [...IDENTITY_STACK, ...INDEXES] },
  // This limit is Kevin's own.
  contextLimit: 80_000,
  settingsCommands: {
    programs: ["gemini"],
    groups: ["mcp", "extensions", "extension", "skills", "skill", "hooks", "hook"],
  },
  canAsk: true,
  advice: {
    ...ADVICE,
    network: `${ADVICE.network} The file tools reach only the launch folder, so use the shell for files elsewhere.`,
  },
  kevinSandbox: {
    keyVariables: ["GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_CLOUD_ACCESS_TOKEN", "GEMINI_CLI_CUSTOM_HEADERS"],
    launchFiles: [".gemini", EXTENSION],
    // Launched in a subfolder, Gemini takes variables from the nearest `.env`.
    watchedNames: [".gemini", `.env=${STEERING_VARIABLES}`],
  },
};
