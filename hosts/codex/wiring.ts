import type { JsonObject } from "../../home/json.ts";
import { entriesOf, fromEntries } from "../../home/merge/entries.ts";
import { isCredential } from "../../home/redaction/credential.ts";
import { FOLDER_VARIABLES } from "../mod.ts";
import type { Enforcement, HostWiring, Wanted, WiringInput } from "../wiring.ts";
import { hooksFile } from "./hooks_file.ts";
import { CONFIG, HOOKS } from "./manifest.ts";
import { projectCommands } from "./projection/commands.ts";
import { projectPaths } from "./projection/paths.ts";
import { projectTools, SERVER } from "./projection/tools.ts";

/** Where the generated command rules live. */
export const RULES = ".codex/rules/kevin.rules";

const DEFAULTS: JsonObject = {
  approval_policy: "on-request",
  project_doc_max_bytes: 65_536,
  // The shared background server fires SessionEnd a minute late, and gives hooks another launch's environment.
  features: { memories: false, omit_skill_descriptions: false, daemon_auto_start: false },
  memories: { use_memories: false, generate_memories: false },
  analytics: { enabled: false },
  feedback: { enabled: false },
  // Keeps inherited variables named like keys and tokens out of the agent's shell.
  shell_environment_policy: { ignore_default_excludes: false },
};

function serverAndShell({ kevin, policy, searchPath }: WiringInput): JsonObject {
  const env = Object.fromEntries(Object.entries(policy.env).filter(([name, value]) => !isCredential(name, value)));
  return {
    // Otherwise a user-level setting can let a model approve what the policy says to ask.
    approvals_reviewer: "user",
    shell_environment_policy: { set: { ...searchPath && { PATH: searchPath }, ...env } },
    mcp_servers: {
      [SERVER]: {
        command: `${kevin}/dist/deno`,
        // It has no `cwd`: by the launch folder, `bin/kevin` tells when this file has been copied to another home.
        args: ["task", "--quiet", "--config", `${kevin}/dist/deno.json`, "mcp", `--home=${policy.home}`],
        // Otherwise a slow server misses the first turn, and a broken one goes unnoticed.
        required: true,
        env_vars: [
          ...FOLDER_VARIABLES,
          "XDG_STATE_HOME",
          "XDG_CONFIG_HOME",
          "DENO_DIR",
        ],
        env,
      },
    },
  };
}

function wanted(input: WiringInput): Wanted[] {
  const [paths, commands, tools] = [projectPaths(input), projectCommands(input.policy), projectTools(input)];
  const parts = [serverAndShell(input), paths.config, commands.config, tools.config];
  return [
    {
      kind: "settings",
      path: CONFIG,
      defaults: DEFAULTS,
      enforced: fromEntries(parts.flatMap((part) => entriesOf(part))),
    },
    { kind: "settings", path: HOOKS, enforced: hooksFile(input, tools.needsGuard) },
    { kind: "block", path: RULES, text: commands.lines.join("\n") },
    // A plugin's or a linked skill is `$agent-kevin:sync`; only a copy answers to `$sync`.
    ...[...input.skills].map(([path, text]): Wanted => ({
      kind: "template",
      path: `.agents/skills/${path}`,
      text,
      whenFound: "keep",
    })),
  ];
}

function enforcement(input: WiringInput): Map<string, Enforcement> {
  return new Map(
    [projectPaths(input), projectCommands(input.policy), projectTools(input)].flatMap((part) => [...part.enforcement]),
  );
}

/** Codex's files are all generated from the home's settings. */
export default {
  sandboxPrograms: {},
  trust: 'It asks whether you trust the folder, then shows "Hooks need review". Trust both: ' +
    "until you do, nothing is captured and your secrets are readable.",
  blocks: [RULES],
  pluginFiles: [".codex-plugin"],
  committed: [],
  wanted,
  enforcement,
} satisfies HostWiring;
