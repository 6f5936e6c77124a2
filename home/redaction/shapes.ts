/** Secrets that their own form gives away. Every pattern is anchored or bounded, so a scan is linear. @module */
import { assignedSecrets } from "./assignments.ts";
import { isReference } from "./names.ts";
import type { Span } from "./span.ts";

interface Shape {
  /** Its last group is the secret. */
  pattern: RegExp;
  /** What the secret must also hold, to tell it from a word. */
  holds?: RegExp;
}

const NOT_A_WORD = /\d|[a-z][A-Z].*[a-z][A-Z]|[+=!@#$%^&*]|^\w{24}/;

const SHAPES: Shape[] = [
  {
    pattern:
      /(-----BEGIN[A-Z\d ]{0,24}PRIVATE KEY[A-Z ]{0,8}-----(?:(?:(?!-----)[^]){0,16384}-----END[A-Z\d ]{1,48}-----|(?:(?:[\s>]|\\[nr]){1,16}[A-Za-z\d+/=]{16,}){1,400}))/dg,
  },
  { pattern: /(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*(?:\.[\w-]{16,}){0,2})/dg },
  // The preset wants each vendor's exact length. These are secrets also when a paste has cut them short.
  {
    pattern:
      /(?<![A-Za-z\d])((?:sk-ant-|sk-proj-|sk-or-|gh[pousr]_|github_pat_|glpat-|xox[abeoprs]-|[sr]k_(?:live|test)_|whsec_|tvly-|pplx-|AIza|GOCSPX-|ya29\.|pypi-AgE|AGE-SECRET-KEY-)[\w-]{16,})/dg,
  },
  { pattern: /(?<![\w-])((?:sk|xai|fc)-[\w-]{20,})/dg, holds: /[A-Za-z\d]{16}/ },
  { pattern: /(?<![A-Za-z\d])((?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16})(?![A-Za-z\d])/dg },
  // An AWS secret key has no prefix, but comes with its key id.
  {
    pattern: /(?:AKIA|ASIA)[A-Z\d]{16}[^]{1,120}?(?<![A-Za-z\d/+])([A-Za-z\d/+]{40})(?![A-Za-z\d/+])/dg,
    holds: /[A-Z]/,
  },
  {
    pattern:
      /authorization[\\"'`\]]{0,3} ?[:=,][ \t\\"'`]{0,8}(?:bearer|basic|token|bot|api-?key|negotiate) +([^\s"'`\\]+)/dgi,
    holds: /^(?!(?:tokens?|auth|authentication|header|scheme|and|or|with)\W*$)/i,
  },
  { pattern: /authorization[\\"'`\]]{0,3} ?[:=][ \t\\"'`]{0,8}([\w.~+/=:-]{8,})(?![\w-]* \w+=)/dgi, holds: NOT_A_WORD },
  { pattern: /authorization: ?(?:digest|oauth|aws4-[\w-]{1,20}) (\w+=[^\n']{1,2048})/dgi },
  { pattern: /\bbearer +([\w.~+/=-]{16,})/dgi, holds: NOT_A_WORD },
  { pattern: /\bcookie: ?([\w.-]{1,64}=[^\n"'`]{8,})/dgi },
  { pattern: /:\/\/[^\s:/"'`[]{0,128}:(?!\d+[?#,])([^\s/"'`]{1,256})@(?=[\w[${<])/dg },
  { pattern: /:\/\/([\w-]{20,256})(?::x-oauth-basic)?@/dg, holds: /\d/ },
  { pattern: /[?&](?:key|sig|signature|x-amz-signature)=([\w%+/=.-]{20,})/dgi },
  { pattern: /\/(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{20,})/dg },
  { pattern: /\bcurl [^\n]{0,300}?(?<= )(?:-u ?|--user[ =])["']?[^\s:"']{1,128}:([^\s"']+)/dg },
  { pattern: /\b(?:mysql\w{0,8} [^\n]{0,200}?(?<= )-p|sshpass -p ?)["']?([^\s"']+)/dg },
  { pattern: /--(?:[a-z]{1,16}-){0,2}(?:password|token|secret|api-key) +["']([^\n"']{1,512})["']/dg },
  { pattern: /--(?:[a-z]{1,16}-){0,2}(?:password|token|secret|api-key) +([^\s"'`-][^\s"'`]*)/dg, holds: NOT_A_WORD },
  {
    pattern: /\b(?:password|passphrase|passcode|api key) is:? ["'`]?([^\s"'`]{3,255}[^\s"'`.,;)])/dgi,
    holds: /\d|[!@#$%^&*]./,
  },
];

/**
 * Text with none of these has none of the shapes, and most text is passed after them. Patterns whose branches
 * begin alike are scanned for several times faster than one that has them all.
 */
const HINTS = [
  /[_@?&-](?:[\w-]{16}|----BEGIN|(?<=:\/\/[^\s/]{1,400}@)|(?<=[?&])(?:key|sig|x-)|(?:password|token|secret|key) )/i,
  /eyJ|AIza|ya29|A[KSBC][IC]A/,
  /authoriz|bearer |cookie:|sshpass/i,
  /hooks[./]|curl |mysql/,
  /(?:word|rase|code| key) is/i,
];

/** The secrets in a text that need no library and no store to be seen. */
export function shapedSecrets(text: string): Span[] {
  const spans = assignedSecrets(text);
  if (!HINTS.some((hint) => hint.test(text))) return spans;
  for (const { pattern, holds } of SHAPES) {
    for (let match; (match = pattern.exec(text));) {
      const secret = match.at(-1)!;
      if (!isReference(secret) && (holds?.test(secret.slice(0, 512)) ?? true)) spans.push(match.indices!.at(-1)!);
    }
  }
  return spans;
}
