/**
 * Search as you type. Recall knows words and not their first letters, so titles and ids are also matched letter by
 * letter, and those matches come first.
 * @module
 */
import type { DocumentKind } from "../../recall/kinds.ts";
import type { RecallResult } from "../../recall/mod.ts";
import { type Findable, findAmong, plainText, unpadded, wordsOf } from "../matching.ts";
import { plainLine } from "./documents.ts";
import { type DocumentItem, type Item, type TaskItem, titleOf } from "./item.ts";
import type { Library } from "./library.ts";
import { summariseSessions } from "./sessions.ts";

/** How many matches by title, and how many of recall's, a search gives as one types, and on its own page. */
const LIMITS = { typed: { named: 12, recalled: 10 }, full: { named: 200, recalled: 50 } };
/** Matches two or more letters of a script without spaces. */
const UNSPACED = /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}]{2,}/gu;

/** What to search for. */
export interface Query {
  text: string;
  kind?: DocumentKind;
  isFull?: boolean;
}

/** Something that a search found. */
export interface Match {
  item: Item;
  snippet?: string;
  turn?: number;
}

/** What a search found. Each item is in it once. */
export interface Results {
  query: Query;
  matches: Match[];
  /** Whether the full search would list more. */
  hasMore: boolean;
  notes: string[];
}

/** Runs recall. It gives `undefined` while the index is being built. */
export type Recall = (
  input: { query: string; kind?: DocumentKind; limit: number },
) => Promise<RecallResult | undefined>;

/** The words besides its text by which a task is found. */
export function taskKeywords({ task, isOverdue }: TaskItem): string {
  const { id, project, labels, assignee, status, type, due, repeat } = task;
  const facts = [project, ...labels.map((label) => `#${label}`), assignee, status, type, due, repeat];
  return [id, unpadded(id), ...facts, isOverdue && "overdue"].filter(Boolean).join(" ");
}

type Named = Findable & { item: Item };
const namesByList = new WeakMap<Item[], Named[]>();

function namesOf(items: (TaskItem | DocumentItem)[]): Named[] {
  const names = namesByList.get(items) ?? items.map((item) => {
    const title = plainText(titleOf(item));
    const more = item.kind === "task" ? taskKeywords(item) : item.lesson?.text ?? item.summary;
    return {
      item,
      id: item.kind === "task" ? unpadded(item.task.id) : undefined,
      title,
      text: `${title} ${plainText(more)}`,
    };
  });
  namesByList.set(items, names);
  return names;
}

const namesByLibrary = new WeakMap<Library, Named[]>();

/** All that is matched by title, with what is in use first. Call it early to spare the first keystroke the work. */
export function namedItems(library: Library): Named[] {
  const { tasks, documents: { page, lesson, note, report, project, identity } } = library;
  const names = namesByLibrary.get(library) ??
    [page, lesson, tasks.open, note, report, project, identity, tasks.finished].flatMap(namesOf);
  namesByLibrary.set(library, names);
  return names;
}

/** Recall's snippet as plain words, without the parts that the row says already. */
function snippetOf(passage: string, title: string): string {
  return passage.replace(/## (?:Description|Checklist|Thread)\b ?/g, "").split(" ¶ ").map((part) =>
    plainLine(part).trim()
  )
    .filter((part) => part && !title.includes(part.replace(/^…|…$/g, ""))).join(" … ").replaceAll(" - ", " ");
}

/** Searches the library. */
export async function search(library: Library, query: Query, recall: Recall): Promise<Results> {
  const { text, kind, isFull } = query;
  const [words, limits] = [wordsOf(text), LIMITS[isFull ? "full" : "typed"]];
  const named = findAmong(namedItems(library), words).filter(({ item }) => !kind || item.kind === kind);
  const matches = new Map(named.slice(0, limits.named).map(({ item }): [Item, Match] => [item, { item }]));
  // Recall would find every task of the project by the first half of an id, and `パス` by the last letter of `バス`.
  const [first] = named;
  const id = first?.item.kind === "task" && first.id === unpadded(words.join(" ")) ? first.item.task.id : undefined;
  const pairs = plainText(text).match(UNSPACED)?.flatMap((run) =>
    [...run].slice(1).map((letter, at) => [...run][at] + letter)
  );
  const required = id ? [id] : pairs && [...pairs, ...words.filter((word) => word.search(UNSPACED) < 0)];
  const isTooShort = /^[ -~]?$/.test(text.trim());
  const recalled = isTooShort ? { hits: [] } : await recall({ query: id ?? text, kind, limit: limits.recalled });
  for (const hit of recalled?.hits ?? []) {
    const item = library.byPath.get(hit.path) ?? library.sessions.byPath.get(hit.path) ??
      (hit.kind === "task" ? library.tasks.byId.get(hit.id) : undefined);
    const passage = hit.untrusted ? hit.snippet.replace(/^<untrusted.*\n|\n<\/untrusted>$/g, "") : hit.snippet;
    if (!item || required?.some((part) => plainText(`${hit.title} ${passage}`).includes(part)) === false) continue;
    if (item.kind === "session") await summariseSessions(library, [item]);
    matches.set(item, { item, snippet: snippetOf(passage, titleOf(item)), turn: hit.turn });
  }
  return {
    query,
    matches: [...matches.values()],
    hasMore: named.length > limits.named || recalled?.hits.length === limits.recalled,
    notes: !recalled ? ["The search index is being built. Until it is ready, only titles are searched."] : [
      ...(recalled.substitutions ?? []).filter(({ asked, searched }) =>
        !plainText(searched).startsWith(plainText(asked))
      )
        .map(({ asked, searched }) => `Searched for “${searched}” instead of “${asked}”.`),
      ...recalled.warnings ?? [],
    ],
  };
}
