import { basename, dirname } from "path";
import { isObject, type JsonObject, valueAt } from "../../home/json.ts";
import { LAYOUT } from "../../home/layout.ts";
import type { DesiredSettings } from "../../home/merge/settings.ts";
import { shellWord } from "../../home/text.ts";
import { BUILT_IN, DOT_ENV, isWiredCopy, WIRED_PATH_MARK } from "../../policy/built_in_rules.ts";
import { DEFAULT_ENV, ENV_FOLDER_EXCEPTION, fixedDenies } from "../../policy/defaults.ts";
import { withoutExceptions } from "../../policy/exceptions.ts";
import { GLOB_CHARACTER, type PathPattern, type PathRule, withinKnownFolders } from "../../policy/path_rule.ts";
import { buildPolicy, type Policy } from "../../policy/policy.ts";
import type { Decision } from "../../policy/rule.ts";
import { plainVariables } from "../../policy/variables.ts";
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

function absoluteRule({ access }: PathRule, pattern: PathPattern, below = ""): string {
  const glob = (absoluteGlob(pattern) + below).replace(/^\/\//, "/").replace(/[()]/g, "\\$&");
  return `${access === "read" ? "Read" : "Edit"}(/${glob})`;
}

/** Rewrites a path rule with absolute paths, so that it means the same from any launch folder. */
function absoluteRules(rule: PathRule, folders: string[]): string[] {
  if (!rule.text.includes("(")) return [rule.text];
  const below = rule.text.endsWith("/**)") ? "/**" : "";
  return [rule, ...withinKnownFolders(rule, folders)].map((pattern) => absoluteRule(rule, pattern, below));
}

function isDotEnvDeny({ decision, access, glob, isSandbox }: PathRule): boolean {
  return decision === "deny" && access === "read" && glob === DOT_ENV && !isSandbox;
}

/**
 * A hook that exports the `env` of `settings.json` to the agent's shell when Claude Code is launched in a subfolder.
 * Copying the variables into the local `env` would override later edits to `settings.json`, even at the home's root.
 */
function variablesHook({ policy, settings }: WiringInput): JsonObject {
  const exports = Object.entries(plainVariables(policy)).filter(([name]) =>
    /^[A-Za-z_]\w*$/.test(name) && !Object.hasOwn(DEFAULT_ENV, name) &&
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

/** The parts of a Python environment named `.env`, which the sandbox's deny for that name would hide. */
const ENVIRONMENT_PARTS = ["bin", "lib*", "pyvenv.cfg"];

/** A path for the sandbox's lists, marked as a built-in rule's. */
function markedPath(folder: string, name: string): string {
  return `${folder}${WIRED_PATH_MARK}${name}`;
}

/** A built-in rule in Claude Code's syntax, spelled so that `isWiredCopy` knows those that must not bind Kevin. */
function builtInTexts(rule: PathRule, { home, extraDirectories }: Policy): string[] {
  if (isWiredCopy(rule.text)) return [rule.text];
  return withinKnownFolders(rule, [home, ...extraDirectories]).flatMap(withoutExceptions)
    .map((pattern) => absoluteRule(rule, pattern));
}

/** The sandbox's part of the rules. An `Edit` ask binds only the file tools, so scripts get a read-only file. */
function sandboxPaths(paths: PathRule[], folders: string[]): JsonObject {
  const denies = (access: string): string[] =>
    paths.filter((rule) => rule.isSandbox && rule.decision === "deny" && rule.access === access).map(absoluteGlob);
  const envFolders = paths.filter(isDotEnvDeny).flatMap((rule) => withinKnownFolders(rule, folders))
    .map(({ base }) => absoluteGlob({ base }));
  const asked = paths.filter(({ source, decision }) => source === BUILT_IN && decision === "ask");
  return {
    denyRead: [...denies("read"), ...envFolders.map((folder) => `${folder}/${DOT_ENV}`)],
    allowRead: envFolders.flatMap((folder) =>
      ENVIRONMENT_PARTS.map((part) => markedPath(folder, `${DOT_ENV}/${part}`))
    ),
    denyWrite: [
      ...denies("write"),
      // The sandbox has no read-only glob. A relative path covers the launch folder, whose files the session loads.
      ...asked.map(({ base, glob }) =>
        glob ? markedPath(".", basename(glob)) : markedPath(dirname(base), basename(base))
      ),
    ],
  };
}

/**
 * A copy of the policy for `settings.local.json`, with the built-in rules. Launched in a subfolder, Claude Code loads
 * only that file, and resolves its relative rules against the subfolder. Allows are not copied, so removing one takes
 * effect at once.
 */
export function localPolicy(input: WiringInput): DesiredSettings {
  const { policy, settings, protectedFolders } = input;
  const fixed = buildPolicy(
    [{ source: LAYOUT.settings, value: { permissions: { deny: fixedDenies(POLICY_PATHS) } } }],
    policy,
  );
  const paths = [...fixed.paths, ...policy.paths];
  const folders = [policy.home, ...policy.extraDirectories];
  const texts = (rule: PathRule): string[] => {
    // No exception reaches an absolute rule. Outside the launch folder, the guard keeps the file tools from `.env`.
    if (isDotEnvDeny(rule)) return [`Read(${DOT_ENV})`, ENV_FOLDER_EXCEPTION];
    return rule.source === BUILT_IN ? builtInTexts(rule, policy) : absoluteRules(rule, folders);
  };
  const rules = (decision: Decision): string[] => [
    ...paths.filter((rule) => rule.decision === decision && !rule.isSandbox).flatMap(texts),
    ...policy.rules.filter((rule) => rule.decision === decision && !["Read", "Edit"].includes(rule.tool))
      .map(({ text }) => text),
  ];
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
      sandbox: { filesystem: sandboxPaths(paths, folders) },
    },
  };
}
