/** Finds secrets by the name that they are assigned to: `X_TOKEN=…`, `password: …`, `"api_key": "…"`. @module */
import { foreignPasswordBefore, isFlagValue, isReference, type SecretKind, secretKind } from "./names.ts";
import { isRandom } from "./random.ts";
import { matchAt, type Span } from "./span.ts";
import { fitsKind, isOrdinaryWord, isPath } from "./values.ts";

// Matching each `:` or `=` and looking behind it is several times faster than trying every word as a name.
const SIGN =
  /[:=：＝](?<=((?:(?:api|secret|access|private|license|recovery|design|pin) )?[\w.-]{0,64})([\\"'`*\]」】]{0,3})([ \t\u00a0\u202f\u3000]{0,32})[:=：＝])/gi;
const AFTER_SIGN = /[=>]?(?:\*\*(?= ))?[ \t\u00a0\u202f\u3000]{0,32}(?:\r?\n[ \t]{1,32}(?=["']))?/y;
const QUOTED =
  /(\\?["'`]|[“‘„「『]|«\s?)((?:\\(?!["'`])[^\n]|(?!\1)\\[^\n]|(?!\1|\s»)[^\\\n“”’」』»]){0,4096})(?:\1|[“”’」』]|\s?»)/dy;
/** Chinese, Japanese and Korean go on with no space after a value. */
const BARE = /(?:\\?["'`])?((?:[^\s"'`\\&\u3000-\u9fff\uac00-\ud7af，；！？（）]|&(?![\w.-]{1,32}=|&)|\\(?![n"']))+)/dy;

/** A call, an index, a generic type, a regular expression, or the opening of a block. */
const CODE =
  /^[!(&*]*[A-Za-z_]\w{0,64}(?:(?:\??\.|::|->)[A-Za-z_]\w{0,64}){0,8}!?[(<[]|^[{[(|>=:]|^\/.{0,8}[\\([]|^&'?(?:str|mut)$/;
const PROPERTY = /^[A-Za-z_]+(?:(?:\??\.|::|->)[A-Za-z_]+)+!?$/;
/** An identifier has digits only inside a name such as `Uint8Array`. */
const IDENTIFIER =
  /^[&*]?(?:[A-Za-z_]|(?<=[iI]nt|[bB]ase|Auth|[uU]tf|[sS]ha|SHA|[bB]ytes|^[uif])(?:2|8|16|32|64|256))+\??$/;
const COMPOUND = /[a-z][A-Z][a-z]|[A-Za-z]_[A-Za-z]/;
/** How people start a secret that they make up. */
const WEAK_SECRET = /^(?:my|super|top)/i;
/** Words that variables and types are named with, and passwords seldom are. */
const VARIABLE_WORD =
  /input|value|hash|plain|param|field|entered|provided|given|chosen|current|stored|^(?:new|old|raw|user)[A-Z_]|Str(?:ing)?$/i;

/** The text before a name that puts it in code: a declaration, an open call, or the name of an owner. */
const IN_DECLARATION =
  /\b(?:let|const|var|val|mut|final|readonly|private|public|static|local|auto|[Ss]tring|type) +$|[A-Za-z\d_>]\((?:[^()]*,)?\s*$/;

/** An assignment whose value has no quotes. */
interface Unquoted {
  name: string;
  kind: SecretKind;
  value: string;
  /** The line before the name. */
  before: string;
  /** The first few characters after the value. */
  after: string;
  /** Whether there is a space after the sign. */
  isSpaced: boolean;
}

/** Whether a value is the name of a variable or a type. A literal in code would have quotes. */
function isIdentifier({ name, kind, value, before, after, isSpaced }: Unquoted): boolean {
  if (PROPERTY.test(value)) {
    return kind !== "password" || isSpaced && name.includes(".") || /pass|pw|secret|env|value/i.test(value);
  }
  if (!IDENTIFIER.test(value)) return false;
  // `password: dbPassword` passes a variable on, but `password: supersecret` is a weak password.
  const isNamesake = value.toLowerCase() === name.toLowerCase() ||
    (secretKind(value) && COMPOUND.test(value) && !WEAK_SECRET.test(value));
  if (isNamesake || IN_DECLARATION.test(before) || /^(?:self|this)\./.test(name)) return true;
  if (isSpaced && /^(?:;(?:\r?\n|$| \})| [=|] )/.test(after)) return true;
  if (!COMPOUND.test(value)) return VARIABLE_WORD.test(value) || (/token$/i.test(name) && /^[A-Z][a-z]+$/.test(value));
  const isListed = /\{[^{}]*$/.test(before) || (/^\s+$/.test(before) && /^,(?:\r?\n|$)/.test(after));
  // A token is random, and so is never a few whole words. A password may well be.
  const isWords = value.length <= 32 && !isRandom(value) && !WEAK_SECRET.test(value);
  return isListed || VARIABLE_WORD.test(value) || (isWords && kind !== "password" && kind !== "pass");
}

/** Whether an unquoted value is more likely code or prose than a secret. */
function isCodeOrProse(assignment: Unquoted): boolean {
  const { name, kind, value, after } = assignment;
  if (isOrdinaryWord(value) || isPath(value) || CODE.test(value) || !/[\p{L}\d]/u.test(value)) return true;
  if (isFlagValue(value) || isIdentifier(assignment) || /^https?:\/\/|^[a-z]$/.test(value)) return true;
  // A word before an article is a verb: `Forgot password: click the link`.
  if (/^[A-Z]?[a-z]{2,10}$/.test(value) && /^ (?:the|an?|your) /.test(after)) return true;
  if (kind === "token" && /^[a-z]{3,12}(?:ed|ing|able)$/.test(value)) return true;
  return /^(?:token|secret|credentials?|pass)$/i.test(name) && /^(?:[A-Za-z][a-z-]{0,14}|\d{1,5})$/.test(value) &&
    /^[,.;]? \S|^[,.;)]/.test(after);
}

/** Whether a quoted value is a message about a secret. A token has no spaces, but a passphrase may. */
function isMessage(name: string, kind: SecretKind, value: string): boolean {
  // A form's label, as in `"confirmPassword": "Confirm password"`.
  if (/^(?:[A-Z][a-z]+ [Pp]|P)assword[:?]?$/.test(value)) return true;
  if (!/^(?:\S{1,24} ){2}/.test(value)) return false;
  if (kind === "password" || kind === "pass") return /\bpassword\b/i.test(value) && /^[A-Z][a-z]+ /.test(value);
  return /^(?:\S{1,24} ){3}/.test(value) && !/mnemonic|seed|secret/i.test(name);
}

/** Finds the values that are assigned to a name that suggests a secret. */
export function assignedSecrets(text: string): Span[] {
  const spans: Span[] = [];
  let checkedUpTo = 0;
  // `matchAll` would copy the pattern for each text.
  for (let match; (match = SIGN.exec(text));) {
    const { 0: sign, 1: asciiName = "", 2: closing = "", 3: gap = "", index } = match;
    if (text.startsWith("==", index) || text.startsWith("://", index)) continue;
    const nameEnd = index - gap.length - closing.length;
    const name = foreignPasswordBefore(text, nameEnd) ?? asciiName;
    const kind = index < checkedUpTo ? undefined : secretKind(name);
    if (!kind) continue;
    const start = index + 1 + matchAt(AFTER_SIGN, text, index + 1)![0].length;
    // In `X_TOKEN= other=1` the token is empty.
    const hasNoSpaceBefore = sign === "=" && gap === "" && text[index + 1] !== ">";
    if (hasNoSpaceBefore && start > index + 1) continue;
    // A quote that opened before the name closes here: `input("Password: ")`.
    if (/^["'`][\s),;]/.test(text.slice(start, start + 2))) continue;
    const quoted = matchAt(QUOTED, text, start);
    const [from, to] = (quoted?.indices?.[2] ?? matchAt(BARE, text, start)?.indices?.[1]) ?? [start, start];
    let end = to;
    while (!quoted && end > from && ",;.)}]".includes(text[end - 1]!)) end--;
    const value = text.slice(from, end);
    if (value.length > 256) checkedUpTo = end;
    if (isFlagValue(value) || isReference(text.slice(from, to)) || isReference(value)) continue;
    if (!fitsKind(kind, value.slice(0, 256)) || (quoted && isMessage(name, kind, value))) continue;
    const nameStart = nameEnd - name.length;
    const before = /[^\n]*$/.exec(text.slice(Math.max(0, nameStart - 120), nameStart))![0];
    const isLiteral = quoted || (hasNoSpaceBefore && name === name.toUpperCase());
    const [after, isSpaced] = [text.slice(end, end + 6), start > index + 1];
    // A type may run on into a union, or into the end of its parameter list.
    const word = value.slice(0, 256).replace(/(?<=^\w+)(?:\)[):;,{]*|\|[A-Za-z{|]*|,[A-Za-z_]+[:=].*)$/, "");
    if (!isLiteral && isCodeOrProse({ name, kind, value: word, before, after, isSpaced })) continue;
    // A passphrase on a line of its own may have spaces in it.
    const isLine = !quoted && kind === "password" && sign === ":" && /^[ \t-]*$/.test(before);
    const more = isLine ? matchAt(/(?: [a-z]{3,12}){2,7}(?=\r?\n|$)/y, text, end)?.[0].length ?? 0 : 0;
    spans.push([from, checkedUpTo = end + more]);
  }
  return spans;
}
