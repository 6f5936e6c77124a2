/** English word lists for search: irregular forms, stop words, time phrases and synonyms. @module */
import { stem } from "porter2";

/** Irregular forms that the stemmer misses, each group with its base form first. They let "buy" find "bought". */
const IRREGULAR = `
  be am is are was were been, have has had, do does did done, go goes went gone, become became, begin began begun,
  bite bitten, blow blew blown, break broke broken, bring brought, build built, buy bought, catch caught,
  choose chose chosen, come came, deal dealt, dig dug, draw drew drawn, dream dreamt, drink drank drunk,
  drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown,
  forget forgot forgotten, forgive forgave forgiven, freeze froze frozen, get got gotten, give gave given,
  grow grew grown, hang hung, hear heard, hide hid hidden, hold held, keep kept, know knew known, lead led,
  learn learnt, leave left, lend lent, lose lost, make made, mean meant, meet met, overcome overcame, pay paid,
  rebuild rebuilt, rewrite rewrote rewritten, ride rode ridden, ring rang, run ran, say said, see saw seen, seek sought,
  sell sold, send sent, shake shook shaken, shoot shot, show shown, sing sang sung, sit sat, sleep slept,
  speak spoke spoken, spend spent, stand stood, steal stole stolen, stick stuck, strike struck, swim swam swum,
  take took taken, teach taught, tear tore torn, tell told, think thought, throw threw thrown, understand understood,
  wake woke woken, wear wore worn, win won, write wrote written, child children, person people, man men, woman women,
  foot feet, tooth teeth, mouse mice, wife wives, knife knives, shelf shelves, index indices, analysis analyses`;

const BASE_FORMS = new Map(
  IRREGULAR.split(",").flatMap((row) => row.trim().split(" ").map((form, _, [base]) => [form, base!] as const)),
);

/** The stem of a lower-case word, which all its forms share. */
export function stemOf(word: string): string {
  return stem(BASE_FORMS.get(word) ?? word);
}

const STOP_WORDS = new Set(
  `a about after again all also am an and any anything are arent as at be because been before being between both but by
  can cannot cant could couldnt did didnt do does doesnt doing done dont during each either else ever for from had has
  hasnt have havent having he her here hers herself him himself his how i if in into is isnt it its itself just many
  may me might more most much must my myself no nor not of off on once only onto or other our ours ourselves out over
  own please same shall she should shouldnt so some something such than that the their theirs them themselves then there
  these they this those through to too until up upon us very was wasnt we were werent what when where whether which
  while who whom whose why will with within wont would wouldnt you your yours yourself`.split(/\s+/),
);

/** Words that people use to ask about a conversation, and that seldom appear in the conversation itself. */
const ASKING_WORDS = new Set(
  `ask asked decide decided decision describe described discuss discussed happen happened kind kinds mention mentioned
  mentions recall remember remind said say says talk talked tell told type types`.split(/\s+/),
);

/** How much a lower-case word in a question says about its subject, from 0 for "the" to 1. */
export function wordWeight(word: string): number {
  return STOP_WORDS.has(word) ? 0 : ASKING_WORDS.has(word) ? 0.3 : 1;
}

const TIME_PHRASE = new RegExp(
  String.raw`\b(?:yesterday|today|tonight|tomorrow|ago|recently|the other day|(?:in|since) (?:19|20)\d\d|` +
    String.raw`(?:last|this|next|past|on) (?:mon|tues?|wed|wednes|thur?s?|fri|sat|satur|sun)(?:day)?|` +
    String
      .raw`(?:last|this|next|past) (?:night|morning|evening|week|weekend|month|year|spring|summer|autumn|fall|winter))\b`,
  "i",
);

/** Whether a text has a time phrase, such as "yesterday" or "next week". */
export function hasTimePhrase(text: string): boolean {
  return TIME_PHRASE.test(text);
}

/** Groups of everyday and programming words that people use for one another. */
const SYNONYM_GROUPS = `
  mother mom mum, father dad, grandmother grandma, grandfather grandpa, child kid, sibling brother, sibling sister,
  spouse wife, spouse husband, colleague coworker, boss manager, doctor physician, customer client, dog puppy,
  cat kitten, photo picture photograph image, movie film, tv television, song tune, book novel, car vehicle,
  bike bicycle, phone mobile, computer laptop pc, apartment flat, house home, shop store, company business firm,
  job work, salary pay wage, price cost, money cash, gift present, trip journey, holiday vacation, university college,
  exam test, contest competition, award prize, exercise workout, ill sick, medicine medication, buy purchase,
  start begin, finish complete, choose pick select, make create, help assist, favorite favourite, recommend suggest,
  goal aim, plan intend, problem issue trouble, challenge difficulty, big large, small little, fast quick, happy glad,
  afraid scared, worried anxious, color colour, center centre, gray grey, theater theatre, organize organise,
  license licence, email mail, appointment meeting, deadline due, invoice bill, bug defect, error failure exception,
  fix repair, delete remove, upgrade update, deploy release, config configuration settings, auth authentication login,
  db database, repo repository, doc documentation, env environment, dir directory folder, dependency dep,
  app application, lib library, package pkg, spec specification, param parameter argument arg, prod production,
  dev development, admin administrator, info information, message msg, performance perf, postgres postgresql,
  kubernetes k8s, javascript js, typescript ts`.split(",").map((group) => group.trim().split(" "));

let synonyms: Map<string, string[]> | undefined;

/** The synonyms of a term, as terms. */
export function synonymsOf(term: string): string[] {
  if (!synonyms) {
    synonyms = new Map();
    for (const terms of SYNONYM_GROUPS.map((group) => group.map(stemOf))) {
      for (const one of terms) {
        synonyms.set(one, [
          ...synonyms.get(one) ?? [],
          ...terms.filter((other) => other !== one),
        ]);
      }
    }
  }
  return synonyms.get(term) ?? [];
}

/** The term of the noun or adjective that the stemmer keeps apart from a word: "allergic" for "allergies". */
export function derivedTermsOf(word: string): string[] {
  const [, root, ending] = /^([a-z]{4,}[ghmr])(y|ies|ic|ics|ical)$/.exec(word) ?? [];
  return root ? [stemOf(root + (ending!.startsWith("ic") ? "y" : "ic"))] : [];
}
