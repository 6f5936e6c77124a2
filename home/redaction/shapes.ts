/** Finds secrets by their form. Every pattern is anchored or bounded, so a scan takes linear time. @module */
import { assignedSecrets } from "./assignments.ts";
import { COMMAND_CUES, commandSecrets } from "./commands.ts";
import { cueTester } from "./cues.ts";
import { fieldSecrets } from "./fields.ts";
import { hexKeys, KEY_WORDS } from "./hex_keys.ts";
import { FOREIGN_PASSWORDS, isReference } from "./names.ts";
import { passphrases } from "./passphrases.ts";
import { ENGLISH_CUES, LOGIN_CUES, loginSecrets, statedSecrets } from "./prose.ts";
import type { Span } from "./span.ts";

interface Shape {
  /** The pattern's last capture group is the secret. */
  pattern: RegExp;
  /** A second pattern that the secret must match, to tell it from an ordinary word. */
  mustMatch?: RegExp;
  /** Something that every match contains. It spares most text a pattern that is slow to search for. */
  needs?: RegExp;
}

const NOT_A_WORD = /\d|[a-z][A-Z].*[a-z][A-Z]|[+=!@#$%^&*]|^\w{24}/;

const SHAPES: Shape[] = [
  {
    pattern:
      /(-----BEGIN[A-Z\d ]{0,24}PRIVATE KEY[A-Z ]{0,8}-----(?:(?:(?!-----)[^]){0,16384}-----END[A-Z\d ]{1,48}-----|(?:(?:[\s>]|\\[nr]){1,16}[A-Za-z\d+/=]{16,}){1,400}))/dg,
  },
  { pattern: /(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*(?:\.[\w-]{16,}){0,2})/dg },
  // The rule sets require each vendor's exact length, but a token that was cut short is still a secret.
  {
    pattern:
      /(?<![A-Za-z\d])((?:sk-ant-|sk-proj-|sk-or-|gh[pousr]_|github_pat_|glpat-|xox[abeoprs]-|xapp-|[sr]k_(?:live|test)_|whsec_|tvly-|pplx-|AIza|GOCSPX-|ya29\.|pypi-AgE|AGE-SECRET-KEY-)[\w-]{16,})/dg,
    needs: /[_-][\w-]{16}|AIza|ya29/,
  },
  // Telegram, Gemini, Brave and Bedrock. Their prefixes are short, so the body must not be a name.
  {
    pattern: /(?<!\d)(\d{6,12}:AA[\w-]{30,}|(?<![\w.])(?:AQ\.[\w-]{24,}|BSA[\w-]{24,}|ABSK[A-Za-z\d+/]{24,}=*))/dg,
    needs: /:AA|AQ\.|BSA|ABSK/,
    mustMatch: NOT_A_WORD,
  },
  // Airtable, LangSmith, Pulumi, Brevo and DeepL, whose tokens are mostly hexadecimal.
  {
    pattern:
      /(?<![\w-])(pat[A-Za-z\d]{14}\.[\da-f]{64}|(?:lsv2_[a-z]{2}_|pul-|x(?:key|smtp)sib-)[\da-f]{32}[\w-]*|[\da-f-]{36}:fx\b)/dg,
    needs: /pat[A-Za-z\d]{14}\.|lsv2_|pul-|sib-|:fx/,
  },
  { pattern: /(?<![\w-])((?:sk|xai|fc)-[\w-]{20,})/dg, mustMatch: /[A-Za-z\d]{16}/ },
  { pattern: /(?<![A-Za-z\d])((?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16})(?![A-Za-z\d])/dg },
  // A client secret of Microsoft Entra.
  { pattern: /(?<![\w~.-])([\w~.-]{3}\dQ~[\w~.-]{30,34}[\w~-])/dg },
  { pattern: /<(password|passphrase|secret|token|api_?key)>([^\s<>]{1,256})<\/\1>/dgi },
  // An AWS secret key has no prefix, but comes with its key id.
  {
    pattern: /(?:AKIA|ASIA)[A-Z\d]{16}[^]{1,120}?(?<![A-Za-z\d/+])([A-Za-z\d/+]{40})(?![A-Za-z\d/+])/dg,
    mustMatch: /[A-Z]/,
  },
  {
    pattern:
      /authorization[\\"'`\]]{0,3} ?[:=,][ \t\\"'`]{0,8}(?:bearer|basic|token|bot|api-?key|negotiate) +([^\s"'`\\]+)/dgi,
    mustMatch: /^(?!(?:tokens?|auth|authentication|header|scheme|and|or|with)\W*$)/i,
  },
  {
    pattern: /authorization[\\"'`\]]{0,3} ?[:=][ \t\\"'`]{0,8}([\w.~+/=:-]{8,})(?![\w-]* \w+=)/dgi,
    mustMatch: NOT_A_WORD,
  },
  { pattern: /authorization: ?(?:digest|oauth|aws4-[\w-]{1,20}) (\w+=[^\n']{1,2048})/dgi },
  { pattern: /\bbearer +([\w.~+/=-]{16,})/dgi, mustMatch: NOT_A_WORD },
  { pattern: /\bcookie: ?([\w.-]{1,64}=[^\n"'`]{8,})/dgi },
  { pattern: /:\/\/[^\s:/"'`[]{0,128}:(?!\d+[?#,])([^\s/"'`]{1,256})@(?=[\w[${<])/dg, needs: /@/ },
  { pattern: /:\/\/([\w-]{20,256})(?::x-oauth-basic)?@/dg, needs: /@/, mustMatch: /\d/ },
  { pattern: /[?&](?:key|app_?(?:id|key)|auth|code|sig|signature|x-amz-signature)=([\w%+/=.-]{20,})/dgi },
  { pattern: /\/(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{20,})/dg },
  // A database's address often has a password that was never escaped.
  {
    pattern:
      /\b(?:postgres(?:ql)?|mysql|mongodb(?:\+srv)?|rediss?|amqps?):\/\/[\w.-]{0,64}:(?!\d+[/?,])([^\s"'`,]{1,256})@(?=\w)/dg,
    needs: /@/,
  },
  { pattern: /\b\w{1,64}:([^\s"'`]{1,128})@(?:tcp|unix)\(/dg, needs: /@(?:tcp|unix)\(/ },
  // A line of `.pgpass`, Docker's `config.json`, Redis's settings, SQL, and the code that joins a wireless network.
  { pattern: /^[\w.*-]{1,200}:5432:[\w*-]{1,64}:[\w.@-]{1,64}:(\S{1,256})$/dgm, needs: /:5432:/ },
  { pattern: /"auth": ?"([A-Za-z\d+/]{12,512}={0,2})"/dg, mustMatch: NOT_A_WORD },
  {
    pattern: /^[ \t]{0,8}(?:requirepass|masterauth) "?([^\s"]{1,512})"?[ \t\r]{0,8}$/dgm,
    needs: /requirepass|masterauth/,
  },
  {
    pattern: /\b(?:identified (?:with \w{1,32} )?by|(?:with|encrypted|login) password) '([^\n']{1,256})'/dgi,
    needs: /(?:by|password) '/i,
  },
  { pattern: /\bWIFI:(?:[A-Z]:[^\n;]{0,64};){0,4}P:([^\n;]{1,128});/dg },
  { pattern: /--(?:[a-z]{1,16}-){0,2}(?:password|token|secret|api-key) +["']([^\n"']{1,512})["']/dg },
  {
    pattern: /--(?:[a-z]{1,16}-){0,2}(?:password|token|secret|api-key) +([^\s"'`-][^\s"'`]*)/dg,
    mustMatch: NOT_A_WORD,
  },
];

/** Each way to find secrets, with the words that a text must have for it to find any. */
const FINDERS: [cues: string[], find: (text: string) => Span[]][] = [
  [ENGLISH_CUES, (text) => statedSecrets(text, "english")],
  [FOREIGN_PASSWORDS, (text) => statedSecrets(text, "foreign")],
  [["password", "passphrase", "passcode", "phrase", "words", "mnemonic"], passphrases],
  [[...ENGLISH_CUES, "apikey", "secretkey", "accesskey", "privatekey"], fieldSecrets],
  [KEY_WORDS, hexKeys],
  [LOGIN_CUES, loginSecrets],
  [COMMAND_CUES, commandSecrets],
];
const SHAPE_CUES = [
  "bearer",
  "cookie",
  "hooks",
  "requirepass",
  "auth",
  "masterauth",
  "identified",
  "password",
  "wifi",
  "tcp",
  "unix",
  "fx",
];
const cuesIn = cueTester([SHAPE_CUES, ...FINDERS.map(([cues]) => cues)]);

/**
 * Text that has no cue and matches none of these cannot match a shape, so most text skips the shapes. Several patterns
 * whose alternatives start alike run several times faster than one combined pattern.
 */
const PREFILTERS = [
  /[_@?&-](?:[\w-]{16}|----BEGIN|(?<=:\/\/[^\s/]{1,400}@)|(?<=[?&])(?:key|app|auth|code|sig|x-)|(?:password|token|secret|key) )/i,
  /eyJ|AIza|ya29|A[KSBC][IC]A|:AA|AQ\.|BSA|ABSK|\dQ~/,
  /<\/(?:pass|secret|token|api)/i,
  /authoriz|:5432:|:\/\/[\w.-]{0,64}:\D|\.[\da-f]{64}/i,
];

/** Finds the secrets that can be recognised without a rule set or the secret store. */
export function shapedSecrets(text: string): Span[] {
  const [hasShapeCue, ...hasCue] = cuesIn(text);
  const spans = assignedSecrets(text).concat(...FINDERS.filter((_, at) => hasCue[at]).map(([, find]) => find(text)));
  if (!hasShapeCue && !PREFILTERS.some((prefilter) => prefilter.test(text))) return spans;
  for (const { pattern, mustMatch, needs } of SHAPES) {
    if (needs && !needs.test(text)) continue;
    for (let match; (match = pattern.exec(text));) {
      const secret = match.at(-1)!;
      if (!isReference(secret) && (mustMatch?.test(secret.slice(0, 512)) ?? true)) spans.push(match.indices!.at(-1)!);
    }
  }
  return spans;
}
