/** What the merge of any one file needs to know of the home. @module */
import type { Home } from "../../../home/home.ts";
import { now } from "../../../home/identity.ts";
import { type ForgottenFinder, loadForgotten } from "../../../home/redaction/forgotten.ts";
import { FORGOTTEN } from "../../../home/redaction/span.ts";
import { textFinder } from "../../forget/finder.ts";
import { editMarkdown } from "../../forget/rewrite.ts";
import { momentOf } from "./file_history.ts";
import type { FileSide, MergeContext } from "./merge_file.ts";

/** The forgotten strings that are in a text, as it spells them. */
export async function forgottenIn(text: string, find: ForgottenFinder | undefined): Promise<Set<string>> {
  return new Set((await find?.(text))?.map((span) => text.slice(...span)));
}

/** The context for a merge. By default, what is forgotten is what the home's records say now. */
export function mergeContext(home: Home, find = loadForgotten(home)): MergeContext {
  return {
    today: now(home).toPlainDate().toString(),
    withoutForgotten: async (text) =>
      [...await forgottenIn(text, find)]
        .reduce((rest, found) => editMarkdown(rest, { find: textFinder(found), placeholder: FORGOTTEN }), text),
  };
}

/** A side with no history, all of whose changes since `base` count as made at one time. */
export function sideAt(home: Home, bytes: Uint8Array, time: number, base?: Uint8Array): FileSide {
  const [text, earlier] = [bytes, base].map((content) => new TextDecoder().decode(content));
  return { bytes, since: () => Promise.resolve(momentOf(time, now(home).timeZoneId, text!, earlier)) };
}
