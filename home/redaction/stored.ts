import type { Home } from "../home.ts";
import { readAccount, readSecrets } from "../secrets.ts";
import { isCredential } from "./credential.ts";
import { isFlagValue, isLabelName, secretKind } from "./names.ts";

/**
 * Whether a value in the secret store should be redacted. Any value there is assumed to be a secret, unless it is a
 * flag, a label, a plain word, a short number or very short.
 */
export function isStoredSecret(name: string, value: string): boolean {
  if (isFlagValue(value.trim())) return false;
  if (secretKind(name.toUpperCase()) || isCredential(name, value)) return true;
  return !isLabelName(name) && value.length >= 6 && !/^(?:\p{L}{1,12}|[\d.]{1,7})$/u.test(value);
}

/** The ways in which a value is commonly written: as it is, in a URL, in JSON, in base64, and a line at a time. */
function spellings(value: string): string[] {
  const inUrl = /:\/\/[^\s:/]*:([^\s/]{8,})@/.exec(value)?.[1];
  const base64 = new TextEncoder().encode(value).toBase64({ omitPadding: true });
  return [
    value,
    encodeURIComponent(value.toWellFormed()),
    JSON.stringify(value).slice(1, -1),
    ...inUrl ? [inUrl] : [],
    ...value.length >= 8 ? [base64] : [],
    ...value.split(/\r?\n/).filter((line) => line.length >= 32 && !line.startsWith("-----")),
  ];
}

/** Every spelling of every secret in the store. Throws where the store is hidden. */
export function storedSecrets(home: Home): string[] {
  const stored = [...readSecrets(home), ...readAccount(home)].filter(([name, value]) => isStoredSecret(name, value));
  return [...new Set(stored.flatMap(([, value]) => spellings(value.trim())))];
}
