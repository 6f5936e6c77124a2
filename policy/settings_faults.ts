import { isObject, type Json, valueAt } from "../home/json.ts";
import type { Settings } from "./settings.ts";

type Check = [expected: string, passes: (value: Json) => boolean];

const FLAG: Check = ["true or false", (value) => typeof value === "boolean"];
const TEXT: Check = ["a string", (value) => typeof value === "string"];
const TABLE: Check = ["an object", isObject];
const LIST: Check = ["a list", Array.isArray];
const TEXTS: Check = [
  "a list of strings",
  (value) => Array.isArray(value) && value.every((item) => typeof item === "string"),
];
const MODES = ["default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"];

/** The keys that Kevin reads or writes, and the common ones beside them. */
const TYPES: Record<string, Check> = {
  "permissions": TABLE,
  "permissions.deny": LIST,
  "permissions.ask": LIST,
  "permissions.allow": LIST,
  "permissions.additionalDirectories": TEXTS,
  "permissions.defaultMode": [`one of ${MODES.join(", ")}`, (value) => MODES.includes(value as string)],
  "env": TABLE,
  "sandbox": TABLE,
  "sandbox.enabled": FLAG,
  "sandbox.failIfUnavailable": FLAG,
  "sandbox.autoAllowBashIfSandboxed": FLAG,
  "sandbox.allowUnsandboxedCommands": FLAG,
  "sandbox.excludedCommands": TEXTS,
  "sandbox.filesystem": TABLE,
  "sandbox.filesystem.denyRead": TEXTS,
  "sandbox.filesystem.denyWrite": TEXTS,
  "sandbox.filesystem.allowRead": TEXTS,
  "sandbox.filesystem.allowWrite": TEXTS,
  "sandbox.network": TABLE,
  "sandbox.network.allowedDomains": TEXTS,
  "autoMemoryEnabled": FLAG,
  "disableAllHooks": FLAG,
  "enableAllProjectMcpServers": FLAG,
  "includeCoAuthoredBy": FLAG,
  "enabledPlugins": TABLE,
  "statusLine": TABLE,
  "model": TEXT,
  "outputStyle": TEXT,
  "apiKeyHelper": TEXT,
  "cleanupPeriodDays": ["a whole number above 0", (value) => Number.isInteger(value) && (value as number) > 0],
};

/** The line of a comment or trailing comma, which Kevin reads past and Claude Code does not. */
function looseLine(text: string): number | undefined {
  const withoutStrings = text.replace(/"(?:[^"\\]|\\.)*"/g, '""');
  const at = withoutStrings.search(/\/[/*]|,\s*[}\]]/);
  return at < 0 ? undefined : withoutStrings.slice(0, at).split("\n").length;
}

/** The things in a settings file that make Claude Code discard all of it, deny rules included. */
export function voidingFaults({ source, value, text }: Settings): string[] {
  const line = looseLine(text ?? "");
  const faults = line ? [`line ${line} has a comment or a trailing comma`] : [];
  for (const [key, [expected, passes]] of Object.entries(TYPES)) {
    const found = valueAt(value, ...key.split("."));
    if (found !== undefined && !passes(found)) faults.push(`${key} must be ${expected}`);
  }
  return faults.map((fault) => `Claude Code ignores all of ${source} until this is fixed: ${fault}.`);
}
