/** What the name of a variable, field or option says about its value. @module */

const set = (words: string): Set<string> => new Set(words.split(" "));

const PASSWORD = /(?:password|passwd|passphrase|passcode)$|^(?:pass|pwd|pw|pin)$/;
const TOKEN = /(?:token|secret|apikey|accesskey|privatekey|secretkey)$|^(?:credentials?|creds|auth|pat|cookie)$/;
/** Words that name a secret only after another word: `PWD` is a folder, and `pass: 12` counts tests. */
const NEED_A_PREFIX = set("pass pwd pw pat auth cookie key");
const SECRET_KEYS = set(
  "api secret private access signing encryption license licence auth client master subscription account app service",
);
const NON_SECRET_KEYS = set(
  "public pub publishable primary foreign sort partition cache idempotency hot storage object",
);
const NON_SECRET_TOKENS = set("next page continuation cancellation cancel pad eos bos unk max");
/** When a name ends in one of these words, its value describes something and is not itself a secret. */
const LABELS = set(
  "name user username login email id url uri endpoint host hostname domain port region zone path file dir folder " +
    "sock home model mode type kind level env environment version format lang language locale tz timezone " +
    "subscription label org organization owner repo project team profile provider bucket branch helper command " +
    "header prefix method length limit count size ttl timeout ms seconds expiry expires enabled required debug",
);

function wordsOf(name: string): string[] {
  return name.replace(/([a-z\d])([A-Z])/g, "$1 $2").toLowerCase().match(/[a-z]+/g) ?? [];
}

/** Whether a name says that its value is a label, such as a region or a user's name. */
export function isLabelName(name: string): boolean {
  return LABELS.has(wordsOf(name).at(-1) ?? "");
}

/**
 * The kind of secret that a name suggests, if any. In an upper-case variable any word counts (`TOKEN_PROD`). In other
 * names only the last word does, so `tokenCount` is not a secret.
 */
export function secretKind(name: string): "password" | "token" | undefined {
  if (!/pass|pw|pin|token|secret|key|cred|auth|pat|cookie/i.test(name) || isLabelName(name)) return undefined;
  const words = wordsOf(name);
  const isVariable = name === name.toUpperCase();
  for (let at = words.length - 1; at >= (isVariable ? 0 : words.length - 1); at--) {
    const [word, before = ""] = [words[at]!, words[at - 1]];
    if (before === "" && NEED_A_PREFIX.has(word) && !(isVariable && word === "pass" && words.length > 1)) continue;
    if (word === "pin" && !isVariable) continue;
    if (PASSWORD.test(word)) return "password";
    if (TOKEN.test(word) && !NON_SECRET_TOKENS.has(before)) return "token";
    if (word === "key" && (isVariable ? !NON_SECRET_KEYS.has(before) : SECRET_KEYS.has(before))) return "token";
  }
  return /secret_key_base$/i.test(name) ? "token" : undefined;
}

/** Whether a value only switches something on or off, or says that there is none. */
export function isFlagValue(value: string): boolean {
  return /^(?:|true|false|yes|no|on|off|0|1|none|null|nil|undefined|auto|enabled|disabled)$/i.test(value);
}

/** Whether a value stands for a secret that is kept elsewhere: `$VAR`, `{{ name }}`, `<your key>`, `***`. */
export function isReference(value: string): boolean {
  return /^(?:\$[{(]|\$(?:[A-Z_][A-Z\d_]*|[a-z_]+|\d)(?![\w$!@#%^&*])|\$env:|%\w+%|\{\{|\{\w+\}|<[^<>]*(?:>|$))/
    .test(value) || /^(?:[*•.…]+|x{3,}|your[-_ ][a-z_ -]+|\[(?:redacted|forgotten|private)\]?)$/i.test(value);
}
