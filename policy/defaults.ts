import type { JsonObject } from "../home/json.ts";
import { LAYOUT } from "../home/layout.ts";
import { toolRule } from "./policy.ts";

/**
 * Globs for every `.env` file except `.env.example`, which git has to read. They are listed one by one because neither
 * host can make an exception to a deny rule, and Claude Code inverts `[!e]`.
 */
export const ENV_FILES: readonly string[] = [
  "**/.env",
  "**/.env.[A-DF-Za-df-z0-9_]*",
  "**/.env.e[a-wyz0-9]*",
  "**/.env.ex[b-z0-9]*",
  "**/.envrc",
];

/** The variables that Kevin sets for Claude Code. */
export const DEFAULT_ENV: Readonly<Record<string, string>> = {
  DISABLE_TELEMETRY: "1",
  DISABLE_ERROR_REPORTING: "1",
  DISABLE_FEEDBACK_COMMAND: "1",
  CLAUDE_CODE_DISABLE_FEEDBACK_SURVEY: "1",
  // Claude Code kills the session-end hook after 1.5 s, and a plugin's own timeout setting cannot raise that.
  CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS: "15000",
};

/** The deny rules that apply even if the user removes them: no reading the secret store, no writing the policy. */
export function fixedDenies(policyPaths: readonly string[]): string[] {
  return [
    `Read(/${LAYOUT.secrets}/**)`,
    ...policyPaths.map((path) => `Edit(/${path}${/\.json$|config$/.test(path) ? "" : "/**"})`),
  ];
}

/** The shared settings file of a new home. `tools` are the core tools, each with whether the host must ask first. */
export function defaultSettings(tools: { name: string; asks?: true }[], policyPaths: readonly string[]): JsonObject {
  const rulesFor = (asks: boolean): string[] =>
    tools.filter((tool) => Boolean(tool.asks) === asks).map(({ name }) => toolRule(name));
  return {
    autoMemoryEnabled: false,
    env: { ...DEFAULT_ENV },
    permissions: {
      // Each glob is denied twice: from the disk's root for the file tools, and from the home for the sandbox.
      deny: [
        ...fixedDenies(policyPaths),
        ...["", "//"].flatMap((root) => ENV_FILES.map((glob) => `Read(${root}${glob})`)),
      ],
      ask: [
        "Bash(git push *)",
        "Bash(gh pr create *)",
        ...new Set([...["curl_run", "seed_import"].map(toolRule), ...rulesFor(true)]),
      ],
      allow: [...["knowledge", "projects", "reports"].map((folder) => `Edit(/${folder}/**)`), ...rulesFor(false)],
    },
    sandbox: {
      enabled: true,
      failIfUnavailable: true,
      autoAllowBashIfSandboxed: true,
      filesystem: { denyRead: [`./${LAYOUT.secrets}`, "./**/.env"] },
    },
  };
}
