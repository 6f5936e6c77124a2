import { isObject, type JsonObject, valueAt } from "../../home/json.ts";
import { LAYOUT } from "../../home/layout.ts";
import type { DesiredSettings } from "../../home/merge/settings.ts";
import { isCredential } from "../../home/redaction/credential.ts";
import { shellWord } from "../../home/text.ts";
import { DEFAULT_ENV, fixedDenies } from "../../policy/defaults.ts";
import { GLOB_CHARACTER, type PathPattern, type PathRule, withinKnownFolders } from "../../policy/path_rule.ts";
import { buildPolicy } from "../../policy/policy.ts";
import type { Decision } from "../../policy/rule.ts";
import { POLICY_PATHS } from "../mod.ts";
import type { WiringInput } from "../wiring.ts";

/** A pattern as one absolute glob. The sandbox ignores a path with an escaped wildcard, so `?` stands in for it. */
export function absoluteGlob({ base, glob }: PathPattern): string {
  const literal = base.split(GLOB_CHARACTER).join("?");
  return glob === undefined ? literal : `${literal.replace(/\/$/, "")}/${glob}`;
}

/** The rule for everything in a folder, given by its absolute path. */
export function folderRule(tool: "Read" | "Edit", folder: string): string {
  return `${tool}(/${absoluteGlob({ base: folder }).replace(/[()]/g, "\\$&")}/**)`;
}

/** Rewrites a path rule with absolute paths, so that it means the same from any launch folder. */
function absoluteRules(rule: PathRule, folders: string[]): string[] {
  if (!rule.text.includes("(")) return [rule.text];
  const tool = rule.access === "read" ? "Read" : "Edit";
  const below = rule.text.endsWith("/**)") ? "/**" : "";
  return [rule, ...withinKnownFolders(rule, folders)].map((pattern) =>
    `${tool}(/${(absoluteGlob(pattern) + below).replace(/^\/\//, "/").replace(/[()]/g, "\\$&")})`
  );
}

/**
 * A hook that exports the `env` of `settings.json` to the agent's shell when Claude Code is launched in a subfolder.
 * Copying the variables into the local `env` would override later edits to `settings.json`, even at the home's root.
 */
function variablesHook({ policy, settings }: WiringInput): JsonObject {
  const exports = Object.entries(policy.env).filter(([name, value]) =>
    /^[A-Za-z_]\w*$/.test(name) && !Object.hasOwn(DEFAULT_ENV, name) && !isCredential(name, value) &&
    valueAt(settings.local, "env", name) === undefined
  ).map(([name, value]) => `export ${name}=${shellWord(value)}`);
  if (exports.length === 0) return {};
  const script = '[ "$CLAUDE_PROJECT_DIR" -ef "$1" ] || printf "%s\\n" "$2" >>"$CLAUDE_ENV_FILE"';
  const handler = {
    type: "command",
    command: "sh",
    args: ["-c", script, "kevin-env", policy.home, exports.join("\n")],
  };
  return { hooks: { SessionStart: [{ hooks: [handler] }] } };
}

/**
 * A copy of the policy for `settings.local.json`. Launched in a subfolder, Claude Code loads only that file, and
 * resolves its relative rules against the subfolder. Allows are not copied, so removing one takes effect at once.
 */
export function localPolicy(input: WiringInput): DesiredSettings {
  const { policy, settings, protectedFolders } = input;
  const fixed = buildPolicy(
    [{ source: LAYOUT.settings, value: { permissions: { deny: fixedDenies(POLICY_PATHS) } } }],
    policy,
  );
  const paths = [...fixed.paths, ...policy.paths];
  const folders = [policy.home, ...policy.extraDirectories];
  const rules = (decision: Decision): string[] => [
    ...paths.filter((rule) => rule.decision === decision && !rule.isSandbox).flatMap((r) => absoluteRules(r, folders)),
    ...policy.rules.filter((rule) => rule.decision === decision && !["Read", "Edit"].includes(rule.tool))
      .map(({ text }) => text),
  ];
  const sandboxDenies = (access: string): string[] =>
    paths.filter((rule) => rule.isSandbox && rule.decision === "deny" && rule.access === access)
      .map(absoluteGlob);
  const shared = (keys: string[], ...path: string[]): JsonObject =>
    Object.fromEntries(keys.flatMap((key) => {
      const value = valueAt(settings.shared, ...path, key);
      return value === undefined || isObject(value) ? [] : [[key, value]];
    }));
  return {
    defaults: {
      ...shared(["autoMemoryEnabled"]),
      ...variablesHook(input),
      env: shared(Object.keys(DEFAULT_ENV), "env"),
      sandbox: shared(
        ["enabled", "failIfUnavailable", "autoAllowBashIfSandboxed", "allowUnsandboxedCommands"],
        "sandbox",
      ),
    },
    enforced: {
      permissions: {
        deny: [...rules("deny"), ...protectedFolders.map((folder) => folderRule("Edit", folder))],
        ask: rules("ask"),
      },
      sandbox: { filesystem: { denyRead: sandboxDenies("read"), denyWrite: sandboxDenies("write") } },
    },
  };
}
