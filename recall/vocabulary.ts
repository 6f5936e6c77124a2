/** Asks the index which words the home has. It holds only redacted text, so no answer comes from a secret. @module */
import { anyOf, ROWS_PER_DOCUMENT, type SearchIndex } from "./database.ts";
import { roleAt } from "./passages.ts";

/** The terms of an index. No call reads more than a few rows, or the rows of terms with one start. */
export interface Vocabulary {
  /** Whether a term is in a passage that is not an echo. A slip in an earlier question does not make a word. */
  has(term: string): boolean;
  /** Those of the terms that the index has, the commonest first. */
  among(terms: string[]): string[];
  /** The terms with this start, of at most `maxLength` characters. */
  startingWith(start: string, maxLength: number): string[];
  /** Whether a term is in a passage that does not look English. */
  isOutsideEnglish(term: string): boolean;
}

/** How many of a term's rows are looked at to judge it. */
const SAMPLE = 50;
const MAX_TERMS_SCANNED = 400;
const ENGLISH = anyOf(["the", "and", "with", "that", "this", "you", "it", "to"]);

/** Prepares the queries for an index's vocabulary. */
export function vocabularyOf({ database, catalogue }: SearchIndex): Vocabulary {
  const sample = (match: string, size = SAMPLE): string =>
    `SELECT rowid FROM passages WHERE passages MATCH ${match} LIMIT ${size}`;
  const list = <T>(sql: string): (...values: (string | number)[]) => T[] => {
    const statement = database.prepare(`SELECT json_group_array(item) AS list FROM (${sql})`);
    return (...values) => JSON.parse(String(statement.get(...values)!.list));
  };
  const rows = list<number>(`SELECT rowid AS item FROM (${sample("?")})`);
  const counts = list<number>(`SELECT (SELECT count(*) FROM (${sample("value")})) AS item FROM json_each(?)`);
  const range = list<string>(
    `SELECT term AS item FROM vocabulary WHERE term >= ? AND term <= ? LIMIT ${MAX_TERMS_SCANNED}`,
  );
  const first = database.prepare(sample("?", 1));
  const isEcho = (row: number): boolean =>
    roleAt(catalogue.entries.get(Math.floor(row / ROWS_PER_DOCUMENT))?.shapes ?? "", row % ROWS_PER_DOCUMENT) ===
      "echo";
  return {
    has(term): boolean {
      const found = rows(anyOf([term]));
      return found.length === SAMPLE || !found.every(isEcho);
    },
    among(terms): string[] {
      const found = counts(JSON.stringify(terms.map((term) => anyOf([term]))));
      return [...terms.keys()].filter((at) => found[at]).sort((a, b) => found[b]! - found[a]!).map((at) => terms[at]!);
    },
    startingWith: (start, maxLength) => range(start, `${start}\u{10FFFF}`).filter(({ length }) => length <= maxLength),
    isOutsideEnglish: (term) => first.get(`${anyOf([term])} NOT (${ENGLISH})`) !== undefined,
  };
}
