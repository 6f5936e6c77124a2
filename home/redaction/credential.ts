import { isFlagValue, isLabelName, isReference } from "./names.ts";
import { shapedSecrets } from "./shapes.ts";
import { namesSecret } from "./values.ts";

/**
 * Whether a variable holds a credential, judging by its name and by the form of its value.
 *
 * ```ts
 * isCredential("DB_PASSWORD", "hunter2"); // true
 * isCredential("AGENT_SUBSCRIPTION", "work"); // false
 * ```
 */
export function isCredential(name: string, value: string): boolean {
  if (isFlagValue(value) || isReference(value)) return false;
  if (namesSecret(name.toUpperCase(), value) || namesSecret(name, value) || shapedSecrets(value).length > 0) {
    return true;
  }
  // A proxy's address may leave out its scheme.
  if (/_proxy$/i.test(name) && value.includes("@")) return true;
  if (isLabelName(name) && !value.includes("://")) return false;
  const runs = /^[/~.]/.test(value) ? [] : value.match(/[A-Za-z\d]{20,}/g) ?? [];
  return runs.some((run) => /\d/.test(run) && /\D/.test(run));
}
