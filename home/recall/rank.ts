/** Finds the documents that best answer a query. @module */
import { type Lookup, ROWS_A_DOCUMENT } from "./database.ts";
import type { Period } from "./dates.ts";
import type { Entry } from "./entry.ts";
import type { Query } from "./query.ts";
import { type Match, nearness, P, type Scored, scoreDocument, type Weighed } from "./score.ts";

/** A document that answers a query. */
export interface Ranked extends Scored {
  number: number;
  entry: Entry;
}

/** What to search. */
export interface Scope {
  entries: Map<number, Entry>;
  /** Whether a document passes the filters. */
  admits(entry: Entry): boolean;
  /** The only days that count. */
  within?: Period;
}

interface Found extends Weighed {
  term: string;
  rows: number[];
  /** For a common term, the number of the first document whose rows were all read. Else 0. */
  readFrom: number;
}

/** The rows that one search reads. A term that has more than its share says little, and is read for the best only. */
const ROW_BUDGET = 40_000;
const MIN_ROWS = 2000;
const SECOND_LOOKS = 60;
/** Reports mostly retell other documents. */
const REPORT_WEIGHT = 0.8;

const documentOf = (row: number): number => Math.floor(row / ROWS_A_DOCUMENT);
const rarity = (count: number, among: number): number =>
  Math.log(1 + (Math.max(0, among - count) + 0.5) / (count + 0.5));

/** The documents that pass the filters, and the stretch of the index that they lie in. */
interface Field {
  admitted: Map<number, Entry>;
  first: number;
  last: number;
  size(from: number): { documents: number; passages: number };
}

function fieldOf({ entries, admits, within }: Scope): Field {
  const isInTime = ({ days }: Entry): boolean => !within || days.some(([day]) => isIn(day, within));
  const admitted = new Map<number, Entry>();
  let [first, last] = [Infinity, 0];
  entries.forEach((entry, number) => {
    if (!admits(entry) || !isInTime(entry)) return;
    admitted.set(number, entry);
    [first, last] = [Math.min(first, number), Math.max(last, number)];
  });
  const size = (from: number): { documents: number; passages: number } => {
    const total = { documents: 0, passages: 0 };
    entries.forEach(({ shapes }, number) => {
      if (number < from || number > last) return;
      total.documents++;
      total.passages += shapes.length;
    });
    return total;
  };
  return { admitted, first, last, size };
}

function isIn(day: string, { first, last }: Period): boolean {
  return day >= first && day <= last;
}

function findTerms(lookup: Lookup, { terms }: Query, { first, last, size }: Field): Found[] {
  const all = size(first);
  const limit = Math.max(MIN_ROWS, Math.floor(ROW_BUDGET / Math.max(4, terms.size)));
  return [...terms].flatMap(([term, weight]) => {
    const rows = lookup(term, first, last, limit);
    if (rows.length === 0) return [];
    const readFrom = rows.length < limit ? 0 : documentOf(rows[0]!) + 1;
    const { documents, passages } = readFrom ? size(readFrom - 1) : all;
    const holders = rows.filter((row, at) => at === 0 || documentOf(row) !== documentOf(rows[at - 1]!)).length;
    const [inPassage, inDocument] = [weight * rarity(rows.length, passages), weight * rarity(holders, documents)];
    return [{ term, rows, readFrom, inPassage, inDocument }];
  });
}

function byDocument(found: Found[], admitted: Map<number, Entry>): Map<number, Match[]> {
  const matches = new Map<number, Match[]>();
  for (const term of found) {
    let [current, passages] = [0, [] as number[]];
    for (const row of term.rows) {
      const number = documentOf(row);
      if (number !== current) {
        [current, passages] = [number, []];
        if (number >= term.readFrom && admitted.has(number)) {
          if (!matches.has(number)) matches.set(number, []);
          matches.get(number)!.push({ term, passages });
        }
      }
      passages.push(row - number * ROWS_A_DOCUMENT);
    }
  }
  return matches;
}

/** Of two that answer as well, the newer is first. */
function byScore(a: Ranked, b: Ranked): number {
  const [dayA = "", dayB = ""] = a.score === b.score ? [a, b].map(({ entry }) => entry.days.at(-1)?.[0]) : [];
  return b.score - a.score || (dayA === dayB ? b.number - a.number : dayA < dayB ? 1 : -1);
}

/** The documents that have a term of the query or are from a day that it names, the best first. */
export function rank(lookup: Lookup, query: Query, scope: Scope): { ranked: Ranked[]; worth: Map<string, number> } {
  const field = fieldOf(scope);
  const { admitted } = field;
  if (admitted.size === 0) return { ranked: [], worth: new Map() };
  const { documents, passages } = field.size(field.first);
  const found = findTerms(lookup, query, field);
  const matches = byDocument(found, admitted);

  const namedDay = ({ days }: Entry): [string, number] | undefined =>
    days.find(([day]) => query.periods.some((period) => isIn(day, period)));
  const dated = query.periods.length === 0 ? [] : [...admitted].filter(([, entry]) => namedDay(entry));
  const dateWorth = P.date * (2 + rarity(dated.length, documents));
  const bonuses = new Map<string, number>();
  const bonusOn = (day: string): number | undefined => {
    if (scope.within && !isIn(day, scope.within)) return undefined;
    if (!bonuses.has(day)) bonuses.set(day, dateWorth * nearness(day, query.periods));
    return bonuses.get(day);
  };
  const ranked = new Map<number, Ranked>();
  const judge = (number: number, matched: Match[]): void => {
    const entry = admitted.get(number)!;
    const bonus = (passage: number): number | undefined =>
      bonusOn(entry.days.findLast(([, from]) => from <= passage)?.[0] ?? "");
    const scored = scoreDocument(entry, matched, passages / documents, bonus);
    if (scored) {
      ranked.set(number, {
        number,
        entry,
        passage: scored.passage,
        score: scored.score * (entry.kind === "report" ? REPORT_WEIGHT : 1),
      });
    }
  };
  for (const [number, entry] of dated) {
    ranked.set(number, { number, entry, passage: namedDay(entry)![1], score: dateWorth });
  }
  matches.forEach((matched, number) => judge(number, matched));

  const common = found.filter(({ readFrom }) => readFrom > 0);
  if (common.length > 0) {
    const best = [...ranked.values()].sort(byScore).slice(0, SECOND_LOOKS).map(({ number }) => number);
    const spare = best.length < SECOND_LOOKS ? [...admitted.keys()].slice(-SECOND_LOOKS) : [];
    for (const number of new Set([...best, ...spare])) {
      const unread = common.filter(({ readFrom }) => number < readFrom).map((term): Match => ({
        term,
        passages: lookup(term.term, number, number, ROWS_A_DOCUMENT).map((row) => row % ROWS_A_DOCUMENT),
      }));
      judge(number, [...matches.get(number) ?? [], ...unread.filter(({ passages }) => passages.length > 0)]);
    }
  }
  return {
    ranked: [...ranked.values()].sort(byScore),
    worth: new Map(found.map(({ term, inPassage }) => [term, inPassage])),
  };
}
