/** Keeps a page's summary, which every session sees in the catalogue, from outliving the facts that it sums up. @module */
import { KevinError } from "../../home/error.ts";
import { MONTHS } from "../../home/written_date.ts";
import { wordWeight } from "../../recall/english.ts";
import { splitWords, termOf } from "../../recall/terms.ts";
import { writtenDates } from "../dates/written_days.ts";
import { type ParsedPage, textField } from "../pages/page.ts";

/** The words that a text turns on. A date gives its month's name too, so that "March" matches 2027-03-14. */
function keyTerms(text: string): Set<string> {
  const months = writtenDates(text).map(({ month }) => MONTHS[month - 1]!);
  const words = splitWords(text).filter(({ text, form }) => form === "plain" && wordWeight(text) === 1);
  return new Set([...words.map(({ text }) => text.replace(/^0*(\d+)(?:st|nd|rd|th)?$/, "$1")), ...months].map(termOf));
}

/**
 * Refuses a change that replaces facts and keeps a summary which may state them. `isConfirmed` says that the model sent
 * the summary again. With `mustConfirm` it has to, since a summary can say the old fact in other words.
 */
export function refuseStaleSummary(
  current: ParsedPage,
  page: Omit<ParsedPage, "history">,
  replaced: string[],
  { isConfirmed, mustConfirm }: { isConfirmed: boolean; mustConfirm: boolean },
): void {
  const summary = textField(current.fields.summary);
  if (replaced.length === 0 || summary === "" || textField(page.fields.summary ?? summary) !== summary) return;
  const shared = keyTerms(summary).intersection(keyTerms(replaced.join("\n")));
  if (!shared.isSubsetOf(keyTerms(`${textField(current.fields.title)}\n${page.body}`))) {
    throw new KevinError(`its summary, "${summary}", repeats what this change replaces. Give a new \`summary\``);
  }
  if (isConfirmed || !(mustConfirm || shared.values().some((term) => /\d/.test(term)))) return;
  throw new KevinError(
    `this change replaces a fact, so give its \`summary\`: a new one, or "${summary}" again if that still holds`,
  );
}
