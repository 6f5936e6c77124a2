import type { JsonObject } from "../home/json.ts";
import { LAYOUT } from "../home/layout.ts";
import { DOT_ENV } from "./built_in_rules.ts";
import { toolRule } from "./policy.ts";

/** Keeps Claude Code's file tools from denying a folder named `.env`. It must come after the rule for `.env`. */
export const ENV_FOLDER_EXCEPTION = `Read(!${DOT_ENV}/)`;

/**
 * The usual `.env.*` names, such as `.env.local` and `.env.test`, told from the templates by their last letters. The
 * built-in rules are exact, and these protect a clone that is not wired yet or runs an older Kevin.
 */
const ENV_VARIANTS = ["[a-df-su-z0-9]", "[a-km-su-z]e", "[a-rt-z]t", "[a-hj-z]st"].map((end) => `**/.env.*${end}`);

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
      deny: [
        ...fixedDenies(policyPaths),
        ...[DOT_ENV, "**/.envrc", ...ENV_VARIANTS].map((glob) => `Read(${glob})`),
        ENV_FOLDER_EXCEPTION,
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
