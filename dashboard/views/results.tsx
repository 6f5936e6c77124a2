/** What a search found. @module */
import type { DocumentKind } from "../../recall/kinds.ts";
import type { Results } from "../library/search.ts";
import { splitAtWords, wordsOf } from "../matching.ts";
import { Choices, Empty, Link } from "./components.tsx";
import { ItemRow } from "./rows.tsx";
import { type JSX, withQuery } from "./site.ts";

const KINDS: DocumentKind[] = ["task", "page", "lesson", "session", "note", "report"];

/** The matches, best first. */
export function ResultList(
  { results: { query: { text, kind, isFull }, matches, hasMore, notes } }: { results: Results },
): JSX.Element {
  const words = wordsOf(text);
  const choices = [undefined, ...KINDS].map((one) => ({
    name: one ? `${one[0]!.toUpperCase()}${one.slice(1)}s` : "All",
    to: withQuery("search", { q: text, kind: one }),
    isCurrent: one === kind,
  }));
  const count = matches.length === 1 ? "1 match" : `${hasMore ? "The best " : ""}${matches.length || "No"} matches`;
  return (
    <div class="single" data-query={text} data-count={count}>
      <h1 class="unseen">Search</h1>
      <Choices label="Kind" choices={choices} />
      <div class="panel">
        {notes.map((note) => <p class="note">{note}</p>)}
        {matches.length === 0 && <Empty>Try other words, or fewer.</Empty>}
        <ul>
          {matches.map(({ item, snippet, turn }) => (
            <ItemRow
              item={item}
              turn={turn}
              snippet={snippet && splitAtWords(snippet, words).map((part, at) => at % 2 ? <mark>{part}</mark> : part)}
              showsKind
            />
          ))}
        </ul>
        {hasMore && !isFull && <Link class="all" to={withQuery("search", { q: text, kind })}>More matches</Link>}
      </div>
    </div>
  );
}
