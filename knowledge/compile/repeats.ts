/** Tidies up after two clones have compiled the same material, each in its own words. @module */
import { readIfText } from "../../home/derived_files.ts";
import { documentName } from "../../home/documents.ts";
import { KevinError } from "../../home/error.ts";
import type { Home } from "../../home/home.ts";
import { now } from "../../home/identity.ts";
import { LAYOUT } from "../../home/layout.ts";
import { isHeading, likeness } from "../../home/merge/alignment.ts";
import { retirementChanges } from "../lessons/changes.ts";
import { lessonsInForce } from "../lessons/read.ts";
import { MEMORY_HISTORY } from "../pages/list.ts";
import { withReplacedLines } from "../pages/merge.ts";
import { EMPTY_MEMORY_HISTORY, factOf, lineFingerprint, parsePage, rewritePage } from "../pages/page.ts";
import { normalized } from "../raw_names.ts";
import { transact, withKnowledgeLock } from "../transaction.ts";
import { type CompileRecord, compileRecordPaths, type PageRecord, readRecord } from "./records.ts";

/** Two lines from the same material that are this alike say the same thing. */
const RESTATEMENT = 0.4;

/** What was done to a file. `says` continues a sentence that starts with the path. */
interface Tidied {
  path: string;
  says: string;
}

/** The facts that an item wrote, and that its pages still state. */
function standingFacts(home: Home, pages: PageRecord[]): { path: string; line: string }[] {
  return pages.flatMap(({ path, lines }) =>
    parsePage(readIfText(home, path) ?? "", path).body.split("\n")
      .filter((line) => !isHeading(line) && lines.includes(lineFingerprint(line))).map((line) => ({ path, line }))
  );
}

/** Takes out each line of the earlier item that the later one says again. A fact that only one noticed stays. */
function dropRestated(home: Home, earlier: CompileRecord, later: CompileRecord): Tidied[] {
  const repeated = new Set(
    earlier.covered.filter(({ key, units }) =>
      later.covered.some((other) => other.key === key && units.every((unit) => other.units.includes(unit)))
    )
      .map(({ key }) => key),
  );
  const own = standingFacts(home, earlier.pages.filter(({ from }) => from.every((key) => repeated.has(key))));
  const others = standingFacts(home, later.pages.filter(({ from }) => from.some((key) => repeated.has(key))));
  const matches = own.flatMap((fact) =>
    others.map((other) => ({
      fact,
      other,
      score: likeness(fact.line, other.line) + Number(fact.path === other.path) / 100,
    }))
  )
    .filter(({ score }) => score >= RESTATEMENT).sort((a, b) => b.score - a.score);
  const used = new Set<object>();
  const isOwnLine = (path: string, line: string): boolean =>
    others.some((other) => other.path === path && other.line === line);
  const dropped = matches.filter(({ fact, other }) => !used.has(fact) && !used.has(other) && used.add(fact).add(other))
    .filter(({ fact }) => !isOwnLine(fact.path, fact.line));
  const day = now(home).toPlainDate().toString();
  return [...Map.groupBy(dropped, ({ fact }) => fact.path)].map(([path, pairs]) => {
    const before = readIfText(home, path)!;
    const page = parsePage(before, path);
    const lines = page.body.split("\n").filter((line) => !pairs.some(({ fact }) => fact.line === line));
    const elsewhere = pairs.find(({ other }) => other.path !== path && other.path !== LAYOUT.memory)?.other.path;
    const isEmptied = lines.every((line) => isHeading(line) || line.trim() === "");
    const body = [lines.join("\n").trimEnd(), ...isEmptied && elsewhere ? [`See [[${documentName(elsewhere)}]].`] : []]
      .join(
        "\n\n",
      );
    const after = rewritePage(before, path, { ...page, fields: {}, body });
    const reworded = pairs.filter(({ fact, other }) => factOf(fact.line) !== factOf(other.line)).map(({ fact }) => ({
      replaced: fact.line,
      day,
    }));
    const history = readIfText(home, MEMORY_HISTORY);
    transact(
      home,
      path === LAYOUT.memory && reworded.length > 0
        ? [{ path, before, after }, {
          path: MEMORY_HISTORY,
          before: history,
          after: withReplacedLines(history ?? EMPTY_MEMORY_HISTORY, MEMORY_HISTORY, reworded),
        }]
        : [{ path, before, after: withReplacedLines(after, path, reworded) }],
    );
    return { path, says: "was compiled from the same material on two machines. The later wording stands" };
  });
}

/** The pairs of items that showed a piece of the same material, the earlier first. One of each pair is new here. */
function overlappingItems(home: Home, isNew: (path: string) => boolean): [CompileRecord, CompileRecord][] {
  const paths = compileRecordPaths(home);
  if (!paths.some(isNew)) return [];
  const records = paths.flatMap((path) => {
    const record = readRecord(home, path);
    return record?.pages.length ? [{ record, isNew: isNew(path) }] : [];
  }).sort((a, b) => a.record.at + a.record.item < b.record.at + b.record.item ? -1 : 1);
  const shown = records.flatMap((entry) =>
    entry.record.covered.map(({ key, units }) => ({ entry, piece: `${key} ${units[0]}` }))
  );
  const pairs = [...Map.groupBy(shown, ({ piece }) => piece).values()]
    .flatMap((group) => group.flatMap((a, at) => group.slice(at + 1).map((b) => [a.entry, b.entry] as const)))
    .filter(([a, b]) => a !== b && (a.isNew || b.isNew));
  const byItems = Map.groupBy(pairs, ([a, b]) => a.record.item + b.record.item);
  return [...byItems.values()].map(([pair]) => [pair![0].record, pair![1].record]);
}

/** Retires all but the newest of the lessons that have the same words and settings. */
async function retireDoubledLessons(home: Home): Promise<void> {
  const { lessons } = await lessonsInForce(home);
  const alike = Map.groupBy(lessons, ({ text, pinned, project }) => [normalized(text), pinned, project].join());
  for (const [kept, ...others] of alike.values()) {
    for (const lesson of others) transact(home, retirementChanges(home, lesson, `said again as [[${kept!.id}]]`));
  }
}

/** Removes what is there twice because two clones did the same work. `changed` are the paths that came in, if known. */
export function dropRepeats(home: Home, changed: string[] | undefined): Promise<Tidied[]> {
  const paths = changed && new Set(changed);
  return withKnowledgeLock(home, async () => {
    if (changed?.some((path) => path.startsWith(LAYOUT.lessons)) ?? true) await retireDoubledLessons(home);
    return overlappingItems(home, (path) => paths?.has(path) ?? true).flatMap(([earlier, later]) => {
      try {
        return dropRestated(home, earlier, later);
      } catch (error) {
        // A page is broken or denied. Lint reports the first, and a repeated fact does no harm meanwhile.
        if (error instanceof KevinError) return [];
        throw error;
      }
    });
  });
}
