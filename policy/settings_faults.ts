import { isObject, type Json, valueAt } from "../home/json.ts";
import type { SettingsFile } from "./settings.ts";

type Check = [expected: string, passes: (value: Json) => boolean];

const BOOLEAN: Check = ["true or false", (value) => typeof value === "boolean"];
const STRING: Check = ["a string", (value) => typeof value === "string"];
const OBJECT: Check = ["an object", isObject];
const LIST: Check = ["a list", Array.isArray];
const STRINGS: Check = [
  "a list of strings",
  (value) => Array.isArray(value) && value.every((item) => typeof item === "string"),
];
const MODES = ["default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"];

/** The expected type of each key that Kevin reads or writes, and of other common keys. */
const TYPES: Record<string, Check> = {
  "permissions": OBJECT,
  "permissions.deny": LIST,
  "permissions.ask": LIST,
  "permissions.allow": LIST,
  "permissions.additionalDirectories": STRINGS,
  "permissions.defaultMode": [`one of ${MODES.join(", ")}`, (value) => MODES.includes(value as string)],
  "env": OBJECT,
  "sandbox": OBJECT,
  "sandbox.enabled": BOOLEAN,
  "sandbox.failIfUnavailable": BOOLEAN,
  "sandbox.autoAllowBashIfSandboxed": BOOLEAN,
  "sandbox.allowUnsandboxedCommands": BOOLEAN,
  "sandbox.excludedCommands": STRINGS,
  "sandbox.filesystem": OBJECT,
  "sandbox.filesystem.denyRead": STRINGS,
  "sandbox.filesystem.denyWrite": STRINGS,
  "sandbox.filesystem.allowRead": STRINGS,
  "sandbox.filesystem.allowWrite": STRINGS,
  "sandbox.network": OBJECT,
  "sandbox.network.allowedDomains": STRINGS,
  "autoMemoryEnabled": BOOLEAN,
  "disableAllHooks": BOOLEAN,
  "enableAllProjectMcpServers": BOOLEAN,
  "includeCoAuthoredBy": BOOLEAN,
  "enabledPlugins": OBJECT,
  "statusLine": OBJECT,
  "model": STRING,
  "outputStyle": STRING,
  "apiKeyHelper": STRING,
  "cleanupPeriodDays": ["a whole number above 0", (value) => Number.isInteger(value) && (value as number) > 0],
};

/** Returns the line of the first comment or trailing comma. Kevin accepts those, and Claude Code does not. */
function nonStandardLine(text: string): number | undefined {
  const withoutStrings = text.replace(/"(?:[^"\\]|\\.)*"/g, '""');
  const at = withoutStrings.search(/\/[/*]|,\s*[}\]]/);
  return at < 0 ? undefined : withoutStrings.slice(0, at).split("\n").length;
}

/** Returns a warning for each fault that makes Claude Code ignore a whole settings file, deny rules included. */
export function ignoredFileWarnings({ source, value, text }: SettingsFile): string[] {
  const line = nonStandardLine(text ?? "");
  const faults = line ? [`line ${line} has a comment or a trailing comma`] : [];
  for (const [key, [expected, passes]] of Object.entries(TYPES)) {
    const found = valueAt(value, ...key.split("."));
    if (found !== undefined && !passes(found)) faults.push(`${key} must be ${expected}`);
  }
  return faults.map((fault) => `Claude Code ignores all of ${source} until this is fixed: ${fault}.`);
}
