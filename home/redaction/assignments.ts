/** Finds secrets by the name that they are assigned to: `X_TOKEN=…`, `password: …`, `"api_key": "…"`. @module */
import { isFlagValue, isReference, secretKind } from "./names.ts";
import type { Span } from "./span.ts";

// Matching each `:` or `=` and looking behind it is several times faster than trying every word as a name.
const SIGN = /[:=](?<=((?:(?:api|secret|access|private|license) )?[\w.-]{1,64})[\\"'`*\]]{0,3}([ \t]{0,32})[:=])/gi;
const AFTER_SIGN = /[=>]?(?:\*\*(?= ))?[ \t]{0,32}(?:\r?\n[ \t]{1,32}(?=["']))?/y;
const QUOTED = /(\\?["'`]|[“‘])((?:\\(?!["'`])[^\n]|(?!\1)\\[^\n]|(?!\1)[^\\\n”’]){0,4096})(?:\1|[”’])/dy;
const BARE = /(?:\\?["'`])?((?:[^\s"'`\\&]|&(?![\w.-]{1,32}=|&)|\\(?![n"']))+)/dy;

/** Type names, keywords and common words that continue a sentence. */
const ORDINARY_WORD = new RegExp(
  "^(?:str|string|number|int|bool|boolean|bytes|text|varchar|any|unknown|object|optional|required|await|new|async|" +
    "key|value|function|lambda|typeof|the|a|an|it|its|it's|is|was|this|that|these|i|we|you|they|my|our|your|not|see|use|ask|" +
    "same|must|should|can|cannot|if|when|what|which|how|in|at|to|for|from|and|or|just|please|never|always|" +
    "missing|invalid|expired|incorrect|wrong|empty|unset|set|reset|changed|stored|hidden|bearer|basic)$",
  "i",
);
/** A call, an index, a generic type, a regular expression, or the opening of a block. */
const CODE = /^[!(]*[A-Za-z_]\w{0,64}(?:\??\.[A-Za-z_]+){0,8}[(<[]|^[{[(|>=:]|^\/.{0,8}[\\([]/;
const PROPERTY = /^[A-Za-z_]+(?:\??\.[A-Za-z_]+)+!?$/;

/** Whether an unquoted value is more likely code or prose than a secret. `rest` is the text that follows it. */
function isCodeOrProse(name: string, value: string, rest: string): boolean {
  if (ORDINARY_WORD.test(value) || CODE.test(value) || !/[\p{L}\d]/u.test(value)) return true;
  if (/^[A-Za-z_]+$/.test(value) && secretKind(value)) return true;
  if (PROPERTY.test(value)) return secretKind(name) === "token" || /pass|pw|secret|env|value/i.test(value);
  return /^(?:token|secret|credentials?)$/i.test(name) && /^(?:[A-Za-z][a-z-]{0,14}|\d{1,5})$/.test(value) &&
    /^[,.;]? \S|^[,.;)]/.test(rest);
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Finds the values that are assigned to a name that suggests a secret. */
export function assignedSecrets(text: string): Span[] {
  const spans: Span[] = [];
  let checkedUpTo = 0;
  // `matchAll` would copy the pattern for each text.
  for (let match; (match = SIGN.exec(text));) {
    const { 0: sign, 1: name, 2: gap, index } = match;
    const kind = index < checkedUpTo ? undefined : secretKind(name!);
    if (!kind || text.startsWith("==", index) || text.startsWith("://", index)) continue;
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
    // A token has no spaces, so a quoted phrase is a message about a token.
    if (quoted && kind === "token" && /^(?:\S{1,24} ){3}/.test(value) && !/mnemonic|seed|secret/i.test(name!)) continue;
    const isLiteral = quoted || (hasNoSpaceBefore && name === name!.toUpperCase());
    if (!isLiteral && isCodeOrProse(name!, value, text.slice(end, end + 3))) continue;
    // A passphrase on a line of its own may have spaces in it.
    const isLine = !quoted && kind === "password" && sign === ":" &&
      /(?:^|\n)[ \t-]*$/.test(text.slice(Math.max(0, index - name!.length - 16), index - name!.length));
    const more = isLine ? matchAt(/(?: [a-z]{3,12}){2,7}(?=\r?\n|$)/y, text, end)?.[0].length ?? 0 : 0;
    spans.push([from, checkedUpTo = end + more]);
  }
  return spans;
}
