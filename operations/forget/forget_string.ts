/** Forgets a string, and lifts the block on one. @module */
import { utf8Bytes } from "../../home/byte_budget.ts";
import { KevinError, UsageError } from "../../home/error.ts";
import { liftBlock, recordsBlocking, rememberForgotten } from "../../home/redaction/forgotten.ts";
import { FORGOTTEN } from "../../home/redaction/span.ts";
import { counted, shellWord } from "../../home/text.ts";
import { HOST_NAMES } from "../../hosts/mod.ts";
import { markForgetRecordsSeen } from "../../knowledge/forgotten_elsewhere.ts";
import { pagePaths } from "../../knowledge/pages/list.ts";
import { withKnowledgeLock } from "../../knowledge/transaction.ts";
import type { Call } from "../../policy/action.ts";
import { findText, maskedAppearances } from "./appearances.ts";
import { staysInLowerCase } from "./finder.ts";
import { forgetFile } from "./forget_file.ts";
import { type Rename, renamedPath } from "./names.ts";
import { removeText } from "./remove_text.ts";
import { confirmPlan, type ForgetResult, remains } from "./result.ts";
import { listHomeFiles, rewriteMethodOf, withoutDenyRules } from "./searched_files.ts";

/** A shorter text would match too much else. The length is in bytes, so that one Chinese character is enough. */
const MIN_BYTES = 3;

/** Reads the string from standard input, or has it typed without echo, so that it stays out of the shell's history. */
async function askText({ terminal }: Call, question: string): Promise<string> {
  const text = (await terminal.askSecret(question)).trim();
  if (utf8Bytes(text) >= MIN_BYTES) return text;
  throw new UsageError(`Give a session's id or a path, or at least ${MIN_BYTES} characters on standard input.`);
}

/** Whether a short name means nothing else in lower case, and so can go in any capitals. `Priya` can, and `Will` cannot. */
async function isOnlyAName(text: string): Promise<boolean> {
  const word = text.toLowerCase();
  if (!staysInLowerCase(text) || !/^\p{sc=Latin}+$/u.test(word) || ["kevin", ...HOST_NAMES].includes(word)) {
    return false;
  }
  return !(await import("../../recall/languages/dictionary.ts")).isEnglish(word);
}

/**
 * A page that was named for the text is probably all about it. At a terminal the user is asked whether it goes too.
 * `--yes` agrees only to the plan that was shown, so then the page stays and is listed.
 */
async function offerNamedPages(renames: Rename[], call: Call): Promise<Pick<ForgetResult, "files" | "review">> {
  const pages = pagePaths(withoutDenyRules(call.home));
  const result: Pick<ForgetResult, "files" | "review"> = { files: [], review: [] };
  for (const path of renames.map(({ from }) => renamedPath(from, renames)).filter((path) => pages.includes(path))) {
    if (call.terminal.isInteractive) call.terminal.say(`The page ${path} was named for the text, and can go too.`);
    const removal = call.terminal.isInteractive ? await forgetFile(path, false, call) : undefined;
    if (removal?.outcome === "forgotten") {
      result.files.push(...removal.files);
      result.review.push(...removal.review);
    } else result.review.push({ path, why: `was named for it: \`kevin forget ${shellWord(path)}\` removes the page` });
  }
  return result;
}

/** Removes a string from the whole home, and from whatever is stored later. */
export async function forgetString(isDryRun: boolean, call: Call): Promise<ForgetResult> {
  const { home } = call;
  const typed = await askText(call, "The text to forget");
  const text = await isOnlyAName(typed) ? typed.toLowerCase() : typed;
  const matches = findText(home, text);
  const files = maskedAppearances(matches, text)
    .map((file) => ({ ...file, action: rewriteMethodOf(file.path) === "delete" ? "delete" : "edit" }) as const);
  const heading = files.length > 0
    ? `The text is in ${counted(files.length, "file")}, and becomes ${FORGOTTEN}:`
    : "The text is in no file that Kevin edits. It can still be kept out of what is captured or imported later.";
  if (staysInLowerCase(text)) {
    call.terminal.say(
      "With no capitals, so short a text may be another word, and stays. Type it so to forget that too.",
    );
  }
  const outcome = await confirmPlan(heading, files, isDryRun, call);
  if (outcome !== "forgotten") return { outcome, files, review: [], remains: remains(home) };
  // The text is recorded as forgotten before it is removed, so that a concurrent capture cannot store it again.
  await withKnowledgeLock(withoutDenyRules(home), async () => {
    await rememberForgotten(home, text, [typed.replaceAll("\r\n", "\n"), ...matches.forms]);
    markForgetRecordsSeen(home);
  });
  const pages = await offerNamedPages(await removeText(home, text, FORGOTTEN), call);
  const { editable, others, unsearched } = listHomeFiles(home);
  const left = findText(home, text, [...editable, ...others]);
  const review = [
    ...pages.review,
    ...maskedAppearances(left, text).map(({ path }) => ({
      path,
      why: "still holds it, where Kevin cannot safely edit",
    })),
    ...left.lowerCase.filter((path) => !others.includes(path))
      .map((path) => ({
        path,
        why: "has it without capitals, where it may be another word: forget that spelling too",
      })),
    ...left.unsearched,
    ...unsearched,
  ];
  return {
    outcome,
    files: [...files, ...pages.files],
    review,
    left: left.files.length,
    remains: remains(home),
  };
}

/** Lets a forgotten string be stored again. What was removed stays removed. */
export async function liftString(isDryRun: boolean, call: Call): Promise<ForgetResult> {
  const home = withoutDenyRules(call.home);
  const records = await recordsBlocking(home, await askText(call, "The text to allow again"));
  if (records.length === 0) {
    throw new KevinError("That text is not blocked. Give it as it was forgotten, with nothing before or after it.");
  }
  const result = { files: records.map((path) => ({ path, action: "delete" }) as const), review: [], remains: [] };
  call.terminal.say("The text is blocked. If that is lifted, new text keeps it. What was removed does not come back.");
  if (isDryRun) return { outcome: "dry-run", ...result };
  if (!await call.terminal.confirm("Lift the block?")) return { outcome: "declined", ...result };
  await withKnowledgeLock(home, () => liftBlock(home, records));
  return { outcome: "lifted", ...result };
}
