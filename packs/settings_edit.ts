/** Edits to the settings files, which a pack describes and set-up applies. @module */
import { isObject, type JsonObject, valueAt } from "../home/json_value.ts";
import { LAYOUT } from "../home/layout.ts";
import type { Policy } from "../policy/policy.ts";
import { readSettingsFiles } from "../policy/settings.ts";

/** Changes parsed settings in place. It is called once for the committed file and once for the local one. */
export type SettingsEdit = (settings: JsonObject, path: string) => void;

/** Sets a variable in a settings file's `env`, or removes it. */
export function setVariable(settings: JsonObject, name: string, value: string | undefined): void {
  if (value !== undefined) settings.env = { ...isObject(settings.env) ? settings.env : {}, [name]: value };
  else if (isObject(settings.env)) delete settings.env[name];
}

/**
 * Sets variables in the committed settings, or in the local ones if `isLocal` is true or the variable is already there.
 * An `undefined` value is removed from both.
 */
export function setVariables(
  policy: Policy,
  values: Record<string, string | undefined>,
  isLocal = false,
): SettingsEdit {
  const local = readSettingsFiles(policy.home).find(({ source }) => source === LAYOUT.localSettings)!.value;
  return (settings, path) => {
    for (const [name, value] of Object.entries(values)) {
      const target = isLocal || valueAt(local, "env", name) !== undefined ? LAYOUT.localSettings : LAYOUT.settings;
      if (path === target || value === undefined) setVariable(settings, name, value);
    }
  };
}
