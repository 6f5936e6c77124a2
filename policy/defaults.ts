import type { JsonObject } from "../home/json.ts";
import { LAYOUT } from "../home/layout.ts";
import { toolRule } from "./policy.ts";

/**
 * Every `.env` but `.env.example`, which git has to read. They are spelled out because neither host can make an
 * exception to a deny, and Claude Code inverts `[!e]`.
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
  // A plugin's own timeout cannot lift the 1.5 s after which the session-end hook is killed.
  CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS: "15000",
};

/** The rules that hold whatever the user removes: the store is not read, and the policy is not written. */
export function fixedDenies(policyPaths: readonly string[]): string[] {
  return [
    `Read(/${LAYOUT.secrets}/**)`,
    ...policyPaths.map((path) => `Edit(/${path}${/\.json$|config$/.test(path) ? "" : "/**"})`),
  ];
}

/** The portable policy of a new home. `tools` are the core tools, each with whether the host must ask first. */
export function defaultSettings(tools: { name: string; asks?: true }[], policyPaths: readonly string[]): JsonObject {
  const rulesFor = (asks: boolean): string[] =>
    tools.filter((tool) => Boolean(tool.asks) === asks).map(({ name }) => toolRule(name));
  return {
    autoMemoryEnabled: false,
    env: { ...DEFAULT_ENV },
    permissions: {
      // The rules that start at the disk's root bind file tools everywhere; the sandbox needs those in the home.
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
