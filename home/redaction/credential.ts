import { isReference, isSwitch, namesLabel, secretKind } from "./names.ts";
import { shapedSecrets } from "./shapes.ts";

/**
 * Whether a variable holds a credential, by its name or by the look of its value.
 *
 * ```ts
 * isCredential("DB_PASSWORD", "hunter2"); // true
 * isCredential("AGENT_SUBSCRIPTION", "work"); // false
 * ```
 */
export function isCredential(name: string, value: string): boolean {
  if (isSwitch(value) || isReference(value)) return false;
  if (secretKind(name.toUpperCase()) || secretKind(name) || shapedSecrets(value).length > 0) return true;
  if (namesLabel(name) && !value.includes("://")) return false;
  const runs = /^[/~.]/.test(value) ? [] : value.match(/[A-Za-z\d]{20,}/g) ?? [];
  return runs.some((run) => /\d/.test(run) && /\D/.test(run));
}
