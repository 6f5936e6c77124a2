/** Finds the inflections of a word among the index's terms, with Snowball's stemmers. @module */
import { stemmer as ar } from "@orama/stemmers/arabic";
import { stemmer as da } from "@orama/stemmers/danish";
import { stemmer as nl } from "@orama/stemmers/dutch";
import { stemmer as fi } from "@orama/stemmers/finnish";
import { stemmer as fr } from "@orama/stemmers/french";
import { stemmer as de } from "@orama/stemmers/german";
import { stemmer as el } from "@orama/stemmers/greek";
import { stemmer as hu } from "@orama/stemmers/hungarian";
import { stemmer as id } from "@orama/stemmers/indonesian";
import { stemmer as it } from "@orama/stemmers/italian";
import { stemmer as nb } from "@orama/stemmers/norwegian";
import { stemmer as pt } from "@orama/stemmers/portuguese";
import { stemmer as ro } from "@orama/stemmers/romanian";
import { stemmer as ru } from "@orama/stemmers/russian";
import { stemmer as es } from "@orama/stemmers/spanish";
import { stemmer as sv } from "@orama/stemmers/swedish";
import { stemmer as tr } from "@orama/stemmers/turkish";
import { stemmer as uk } from "@orama/stemmers/ukrainian";
import { folded, termOf } from "../terms.ts";
import type { Vocabulary } from "../vocabulary.ts";
import type { Language } from "./table.ts";

const STEMMERS: Record<string, (word: string) => string> = {
  ...{ ar, da, de, el, es, fi, fr, hu, id, it, nb, nl, pt, ro, ru, sv, uk },
  // One pass leaves "çatı" of "çatıda", but "çat" of "çatı".
  tr: (word) => tr(tr(word)),
};

/** The articles and prepositions that are written onto the front of a word, longest first. */
const PREFIXES: Record<string, string[]> = {
  ar: ["وبال", "وال", "بال", "فال", "كال", "لل", "ال", "و", "ب", "ل"],
  he: ["וה", "שה", "מה", "ה", "ו", "ב", "ל"],
};

/** Terms have lost their accents, which the stemmers need. These guess them back in a word's ending. */
const ACCENTS: Record<string, (word: string) => string> = {
  es: (word) => word.replace(/cion$/, "ción").replace(/ia(?=[ns]?$|mos$)/, "ía"),
  fr: (word) => word.replace(/ee?$/, "é"),
  ru: (word) => word.replace(/(?<=[аеиоуы])и(?=те$|$)/, "й"),
  tr: (word) => [...word].reduce((start, letter) => start + (harmonised(start, letter) ?? letter), ""),
};

/** Regular changes that the stemmers leave. Each gives the word's form from which to stem. */
const BASES: Record<string, (word: string) => string> = {
  ar: (word) => word.replace(/(?<=...)(?:ات|ة|ت(?:ي|نا|ه|ها|ك))$/, ""),
  cs: (word) => folded(word).replace(/(?<=...)(?:[aei]ch|[ae]mi|ov[ei]|[aeu]m|ou|[aeiouy])$/, ""),
  fa: (word) => word.replace(/(?<=...)(?:های|ها|ان)$/, ""),
  hi: (word) => word.replace(/(?<=..)(?:ियों|ियाँ|ियां|ाओं|ाएँ|ाएं|ों|ें|ा|े|ी)$/, ""),
  pl: (word) => folded(word).replace(/(?<=...)(?:ach|ami|owi|owie|ow|om|i?em|z?ie|[aeiouy])$/, ""),
  he: (word) => word.replace(/(?<=..)(?:ים|ות|ה)$/, ""),
  nl: (word) => word.replace(/zen$/, "s").replace(/ven$/, "f"),
  pt: (word) => word.replace(/(?:[aã]o|[oõ](?:es?)?)$/, "o"),
  tr: (word) => word.replace(/(?<=..[aeıioöuü])s[ıiuü](?:n(?:[ıiuü]n?|d?[ae]n?))?$/, ""),
};

const MIN_STEM_LENGTH = 3;
const MAX_ENDING_LENGTH = 8;

/** A Turkish ending's vowel follows the vowel before it. */
function harmonised(start: string, letter: string): string | undefined {
  const vowel = start.match(/[aeıioöuü]/g)?.at(-1) ?? "";
  return ({ ai: "ı", ıi: "ı", öu: "ü", üu: "ü" } as Record<string, string>)[vowel + letter];
}

/** A term, with the accents of the word that was asked for as far as the two agree. */
function accentedLike(word: string, term: string): string {
  if (folded(word) === word) return term;
  let length = word.length;
  while (!term.startsWith(folded(word.slice(0, length)))) length--;
  return word.slice(0, length) + term.slice(folded(word.slice(0, length)).length);
}

/** The word itself, and what is left of it without each prefix that it may have. */
function withoutPrefixes(word: string, prefixes: string[]): string[] {
  const rests = prefixes.filter((prefix) => word.startsWith(prefix)).map((prefix) => word.slice(prefix.length));
  return [word, ...rests.filter(({ length }) => length >= MIN_STEM_LENGTH).slice(0, 1)];
}

function stemsOf(word: string, code: string): string[] {
  const stem = STEMMERS[code] ?? ((same) => same);
  const forms = [word, ACCENTS[code]?.(word) ?? word].flatMap((form) => [form, BASES[code]?.(form) ?? form]);
  return [...new Set(forms)].map((form) => folded(stem(form))).filter(({ length }) => length >= MIN_STEM_LENGTH);
}

/** The terms of the home that are forms of a lower-case word in any of these languages. */
export function inflectionsOf(word: string, languages: Language[], vocabulary: Vocabulary): string[] {
  const found = new Set<string>();
  const scans = new Map<string, string[]>();
  const startingWith = (start: string): string[] => {
    if (!scans.has(start)) scans.set(start, vocabulary.startingWith(start, start.length + MAX_ENDING_LENGTH));
    return scans.get(start)!;
  };
  for (const { code } of languages) {
    const prefixes = PREFIXES[code] ?? [];
    for (const base of withoutPrefixes(word, prefixes)) {
      const stems = stemsOf(base, code);
      if (stems.length === 0) continue;
      const shortest = Math.min(...stems.map(({ length }) => length));
      // The last letter of a stem can change, as in cheval and chevaux, or be cut from a term as an English ending.
      const mayChange = code === "tr" || code === "nl" || /[elsy]/.test(folded(base)[shortest - 1] ?? "");
      const length = Math.max(MIN_STEM_LENGTH, shortest - Number(mayChange));
      for (const prefix of ["", ...prefixes]) {
        for (const term of startingWith(prefix + folded(base).slice(0, length))) {
          const rest = term.slice(prefix.length);
          // The index has taken English endings off, such as a final "s", and may have left just the stem.
          const own = [rest, ...[rest, `${rest}s`].flatMap((form) => stemsOf(accentedLike(base, form), code))];
          if (own.some((stem) => stems.includes(stem))) found.add(term);
        }
      }
    }
  }
  found.delete(termOf(folded(word)));
  return [...found];
}
