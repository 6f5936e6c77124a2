/** Finds long random tokens of any vendor, and spares the hashes, ids, paths and public keys that look like them. @module */
import type { Span } from "./span.ts";

/** A token is at least this long. With no word such as `key` before it, it must be longer than most kinds of id. */
const MIN_LENGTH = { labelled: 20, alone: 30 };

/** A token has a run of at least this many letters and digits, which few paths and names do. */
const MIN_RUN = 10;

const SEPARATOR = 1;
const HEX_DIGIT = 2;
const OTHER_LETTER = 3;
/** What each ASCII character is in a token, or 0 if it is in none. */
const ROLES = new Uint8Array(128).fill(HEX_DIGIT, 48, 58).fill(OTHER_LETTER, 65, 91).fill(HEX_DIGIT, 97, 103)
  .fill(OTHER_LETTER, 103, 123);
for (const separator of "_+/=.-") ROLES[separator.charCodeAt(0)] = SEPARATOR;

function roleAt(text: string, at: number): number {
  const code = text.charCodeAt(at);
  return code < 128 ? ROLES[code]! : 0;
}

/** The words that are long enough to be a token, apart from plain hashes. Most text has none, and is skipped over. */
export function longWords(text: string): Span[] {
  const words: Span[] = [];
  for (let start = 0, end; start + MIN_LENGTH.labelled <= text.length; start = end + 1) {
    end = start + MIN_LENGTH.labelled - 1;
    while (end >= start && roleAt(text, end) !== 0) end--;
    if (end >= start) continue;
    let run = 0;
    let hasLongRun = false;
    let isHash = true;
    for (end = start; end < text.length; end++) {
      const role = roleAt(text, end);
      if (role === 0) break;
      run = role === SEPARATOR ? 0 : run + 1;
      if (run === MIN_RUN) hasLongRun = true;
      if (role === OTHER_LETTER) isHash = false;
    }
    if (hasLongRun && !isHash) words.push([start, end]);
  }
  return words;
}

/** How often each letter occurs in English and in code, per thousand. */
// deno-fmt-ignore
const LETTER_FREQUENCY = [
  75, 16, 38, 38, 120, 22, 21, 30, 70, 3, 9, 42, 28, 68, 70, 28, 2, 66, 68, 88, 30, 12, 14, 6, 16, 3,
];
/** For a small letter, a capital and a digit: the chance of each of those three coming next in a name. */
const NEXT_CLASS = [[0.84, 0.13, 0.03], [0.66, 0.3, 0.04], [0.12, 0.18, 0.7]];
const RANDOM_CLASS = [26 / 62, 26 / 62, 10 / 62];
/** Text is random when that is about 150 times likelier than its being words. */
const RANDOM_SCORE = 5;

/** The logarithm of how much likelier these letters and digits are to be random than to be words. */
function randomness(piece: string): number {
  let [score, previous] = [0, -1];
  for (let at = 0; at < piece.length; at++) {
    const code = piece.charCodeAt(at);
    const kind = code >= 97 ? 0 : code >= 65 ? 1 : 2;
    if (kind < 2) score += Math.log(1000 / 26 / LETTER_FREQUENCY[(code | 32) - 97]!);
    if (previous >= 0) score += Math.log(RANDOM_CLASS[kind]! / NEXT_CLASS[previous]![kind]!);
    previous = kind;
  }
  return score;
}

/** The parts of a word between its separators, without those that are a number or a hash. */
function piecesOf(word: string): string[] {
  return word.slice(0, 512).split(/[^A-Za-z\d]+/).filter((piece) => !/^(?:0x)?[\da-f]*$/i.test(piece));
}

/** Whether a word is random letters and digits, and not a name, a hash or a UUID. */
export function isRandom(word: string): boolean {
  const pieces = piecesOf(word);
  // In one case there is less to tell by, so it takes a long unbroken run with digits scattered through it.
  if (!pieces.some((piece) => /[a-z]/.test(piece) && /[A-Z]/.test(piece))) {
    return pieces.some((piece) => piece.length >= 20 && /\d[a-z]+\d/i.test(piece) && randomness(piece) > -8);
  }
  return pieces.some(({ length }) => length >= MIN_RUN) &&
    pieces.reduce((sum, piece) => sum + Math.max(-2, randomness(piece)), 0) > RANDOM_SCORE;
}

/** The prefixes that APIs give their objects' ids, and the forms of content addresses, wallets and public keys. */
const PUBLIC_FORM = new RegExp(
  "^(?:(?:toolu|srvtoolu|msg|msgbatch|req|call|resp|chatcmpl|cmpl|asst|thread|run|step|file|batch|ftjob|org|proj|user|" +
    "session|conv|cus|pi|ch|sub|price|prod|evt|in|acct|pm|txn|dpl|prj|team|ws|wrkspc|trace|span|job|task|order|id|" +
    "pk_live|pk_test|cs_live|cs_test|[A-Z]{1,4}(?=_[kl][wgA]))[_-](?!.*secret)|sha\\d+-|Qm\\w{44}$|baf[ky]|[bt]c1|age1|" +
    "_?_Z[NL]?K?\\d|npub1|AAAA[BCEG]|PL[\\w-]{32}$|1[\\w-]{43}$|[13][1-9A-HJ-NP-Za-km-z]{32,33}$)",
);
/** What comes just before a word that is no secret. */
const PUBLIC_LABEL = new RegExp(
  String
    .raw`(?:(?:\b|_)(?:u?u?ids?|guid|cid|sha\d*|h1|md5|hash|digest|checksum|integrity|commit|rev|etag|fingerprint|` +
    String
      .raw`nonce|cursor|address|wallet|base64|boundary|site-verification|pub(?:lic)?[ _-]?key|(?:next|page)[_-]?token)|` +
    String.raw`(?<=[a-z])(?-i:I[dD]|Hash|Cursor|PageToken))(?: is)?[\s"'\x60\\:=,(*\[]{1,8}$`,
  "i",
);
const SECRET_LABEL =
  /(?:\b|_)(?:keys?|token|secret|password|credentials?)\b(?: (?:for|to) [\w .-]{1,24}?)?(?: is| was| to)?[\s"'`\\:=,(*]{1,8}$/i;
/** A prefix that says what it is, such as `acme_live_` or `key-`. After one, even hexadecimal is a secret. */
const SECRET_PREFIX =
  /^(?:[a-z]{2,12}[_-])?(?:sk|pat|tok|token|key|api|apikey|secret|live)[_-](?:[a-z\d]{2,8}_)?(?=[A-Za-z\d]{24,}$)\D*\d/;
const PUBLIC_BLOCK =
  /-----BEGIN (?:CERTIFICATE|[A-Z ]{0,8}PUBLIC KEY|[A-Z]{3} SIGNATURE)[A-Z ]{0,10}-----[\w\s+/=\\]*/g;

function isPathOrFile(word: string): boolean {
  return /\.[a-z][a-z\d]{1,4}$|^\.{0,2}\/?(?:[\w.-]+\/)*?(?:[a-z][a-z_.-]{2,}|[A-Z][a-z]{3,})\//.test(
    word.slice(0, 512),
  );
}

function isToken(word: string, before: string): boolean {
  const hasPrefix = SECRET_PREFIX.test(word) && !word.startsWith("cache");
  if (isPathOrFile(word) || !(hasPrefix || isRandom(word))) return false;
  // A word in a URL is most often a document's id. `shapes.ts` knows the places in a URL that hold secrets.
  if (PUBLIC_LABEL.test(before) || /[\\~@]$|:\/\/\S*$/.test(before) || word.startsWith("//")) return false;
  if (hasPrefix || SECRET_LABEL.test(before)) return true;
  return word.length >= MIN_LENGTH.alone && piecesOf(word).join("").length >= MIN_LENGTH.labelled &&
    !PUBLIC_FORM.test(word);
}

/** The random tokens among a text's `longWords`. */
export function randomSecrets(text: string, words: Span[]): Span[] {
  const blocks = words.length > 0 ? [...text.matchAll(PUBLIC_BLOCK)] : [];
  const spans: Span[] = [];
  let block = 0;
  for (let [start, end] of words) {
    while (block < blocks.length && blocks[block]!.index + blocks[block]![0].length <= start) block++;
    if (block < blocks.length && blocks[block]!.index <= start) continue;
    // In a quoted string, a word may start with the letter of an escape such as `\n`.
    if (text[start - 1] === "\\" && "nrt".includes(text[start]!)) start++;
    // A word may be `--name=value.`, of which only the value is judged.
    start += /^(?:[\w.-]{1,64}=(?=[^=]))*/.exec(text.slice(start, Math.min(end, start + 256)))![0].length;
    while (text[end - 1] === ".") end--;
    if (end - start < MIN_LENGTH.labelled) continue;
    if (isToken(text.slice(start, end), text.slice(Math.max(0, start - 80), start))) spans.push([start, end]);
  }
  return spans;
}
