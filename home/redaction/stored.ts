import type { DotenvEntry } from "../dotenv.ts";
import type { Home } from "../home.ts";
import { readAccount, readSecretEntries } from "../secrets.ts";
import { untruncatedSlug } from "../text.ts";
import { isCredential } from "./credential.ts";
import { isFlagValue, isLabelName } from "./names.ts";
import { namesSecret } from "./values.ts";

/** A shorter value is redacted only when its name says that it is a secret. */
const MIN_UNNAMED_LENGTH = 6;

/**
 * Whether a value in the secret store should be redacted. Any value there is assumed to be a secret, unless it is a
 * flag, a label, a plain word, a short number or very short.
 */
export function isStoredSecret(name: string, value: string): boolean {
  if (isFlagValue(value.trim())) return false;
  if (namesSecret(name.toUpperCase(), value) || isCredential(name, value)) return true;
  return !isLabelName(name) && value.length >= MIN_UNNAMED_LENGTH && !/^(?:\p{L}{1,12}|[\d.]{1,7})$/u.test(value);
}

/** The ways in which a value is commonly written: as it is, in a URL, in JSON, in base64, in a file name, and a line at a time. */
function spellings(value: string): string[] {
  const inUrl = /:\/\/[^\s:/]*:([^\s/]{8,})@/.exec(value)?.[1];
  const slug = untruncatedSlug(value);
  const base64 = new TextEncoder().encode(value).toBase64({ omitPadding: true });
  return [
    value,
    encodeURIComponent(value.toWellFormed()),
    JSON.stringify(value).slice(1, -1),
    ...inUrl ? [inUrl] : [],
    ...value.length >= 8 ? [base64] : [],
    ...slug.length >= 8 && /\d/.test(slug) && /[a-z]/.test(slug) ? [slug] : [],
    ...value.split(/\r?\n/).filter((line) => line.length >= 32 && !line.startsWith("-----")),
  ];
}

/** What may be the value of an entry that cannot be read: all that follows its name, and each word of that. */
function guessedValues(source: string): [name: string, value: string][] {
  const [, name = "SECRET", rest] =
    /^(?:(?:export|set|setenv|declare -x) +)?(?:([\w.$:-]+?)(?:[ \t]*=|:[ \t]|[ \t]))?([^]*)/
      .exec(source.trim())!;
  const words = rest!.split(/[\s"'`“”‘’;#]+/).filter(Boolean);
  const whole = rest!.replace(/[ \t]#.*/, "").replace(/^[\s"'`“”‘’]+/, "").replace(
    /(?<![\s"'`“”‘’;])[\s"'`“”‘’;]+$/,
    "",
  );
  const assigned = words.map((word): [string, string] => {
    const [, own = "", value] = /^(?:(\w+)=(?=[^=]))?(.*)/.exec(word)!;
    return [own, value!];
  });
  return [[name, whole], [name, words[0] ?? ""], ...assigned];
}

/** A part of a longer value is redacted by itself if it is this long, and mixes letters with digits. */
const KEY_PART = /^(?=.*\d)(?=.*[A-Za-z]).{7,}$/;

/**
 * An entry's values. The key in use may be only a part of what is read here: other programs end an unquoted value at a
 * `#` or a `;` and drop backslashes, and people write `Bearer …`, a list of keys, or a remark after the key.
 */
function valuesOf({ name, value, source }: DotenvEntry): [name: string, value: string][] {
  if (value === undefined) return guessedValues(source);
  const start = /^[^=]*=\s*["'`]/.test(source) ? "" : value.replace(/#.*|;$/, "");
  const others = [
    ...[start, value.replace(/\\(?=\W)/g, "")].filter(({ length }) => length >= MIN_UNNAMED_LENGTH),
    // A document, such as a service account's JSON, also holds names and addresses.
    ...namesSecret(name!.toUpperCase(), value) && !/^[{[]|:\/\//.test(value)
      ? value.split(/[\s\p{Cf},;"'<>}]+|:-|(?:^|\b[A-Z][A-Z_]*)=(?=[^=])/u).filter((part) => KEY_PART.test(part))
      : [],
  ];
  return [value, ...others].map((one) => [name!, one]);
}

/** Every spelling of a key that is not in the store, such as one in a variable or a header. */
export function spellingsOfSecret([name, value]: [name: string, value: string]): string[] {
  return valuesOf({ line: 0, source: "", name, value }).flatMap(([, part]) => spellings(part.trim()));
}

/** Every spelling of every secret in the store. Throws where the store is hidden. */
export function storedSecrets(home: Home): string[] {
  const stored = [...readSecretEntries(home).flatMap(valuesOf), ...readAccount(home)].filter(([name, value]) =>
    isStoredSecret(name, value)
  );
  return [...new Set(stored.flatMap(([, value]) => spellings(value.trim())))];
}
