/** Finds keys that look like a hash or a UUID, which only the words around them give away. @module */
import { isPublicKeyKind } from "./names.ts";
import type { Span } from "./span.ts";

/** `hexKeys` finds nothing in text that has none of these words. */
export const KEY_WORDS: string[] = (
  "key apikey token secret schlüssel clé clef clave chave chiave sleutel nyckel nøkkel nøgle klucz klíč anahtarı " +
  "ключ токен キー トークン 키 토큰 密钥 密鑰 金鑰 令牌"
).split(" ");

/** With `0x`, anything shorter than a wallet's private key is an address. */
const HEX =
  /(?<![\w/.@#-])(?:0x[\da-f]{64}|[\da-f]{32,128}|([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}))(?![\w/-]|\.\w)/gi;
const KEY = `(?<![A-Za-z\\d])(?<kind>[A-Za-z\\d]+[ _-])?(?<word>(?:api|auth|access)?(?:${KEY_WORDS.join("|")}))`;
/** A value is on a later line only after a colon. Otherwise it may be the next commit in a log. */
const LABEL_BEFORE = new RegExp(
  String
    .raw`${KEY}(?: API)?(?: (?:for|of|from|I|we|you|they|s?he|für|pour|de|para|от|для)(?: [\w.'-]{1,24}){1,4}?(?= is| was| [eiи]|:))?` +
    String.raw`(?:['’]s| is(?: now)?| was| ist| lautet| est| es| é| è| är| er| to|は|는|은|是)?` +
    String.raw`(?:[ \t"'\x60*]{0,4}[:：=?]\s{0,8}(?:\x60{3}\w{0,10}\s{1,8})?)?[ \t"'\x60*(—–-]{0,4}$`,
  "i",
);
const LABEL_AFTER = new RegExp(
  String.raw`^["'\x60]? (?:as|is) (?:the|my|our|your)(?: [\w-]{1,20})?? ${KEY}(?=[.,;!]|\s*$|\n| (?:for|to|and) )`,
  "i",
);

/** Finds the hexadecimal strings and UUIDs that the text calls a key, a token or a secret. */
export function hexKeys(text: string): Span[] {
  const spans: Span[] = [];
  for (let match; (match = HEX.exec(text));) {
    const { 0: value, 1: isUuid, index: start } = match;
    const end = start + value.length;
    const before = text.slice(Math.max(0, start - 120), start);
    const label = LABEL_BEFORE.exec(before) ?? LABEL_AFTER.exec(text.slice(end, end + 64));
    if (!label) continue;
    const { kind = "", word = "" } = label.groups!;
    if (isPublicKeyKind(kind.slice(0, -1)) || /\bcache\b[^\n]{0,32}$/i.test(before)) continue;
    // A UUID that is only called a key is usually a row's.
    if (isUuid && /^key$/i.test(word) && !/api|licen[cs]e|secret|access|\bmy\b/i.test(before.slice(-40) + label[0])) {
      continue;
    }
    spans.push([start, end]);
  }
  return spans;
}
