/** Reads what is said in Claude Code's dialogs, which its transcripts record as tool calls and results. @module */
import { isObject, type JsonObject, textIn, valueAt } from "../../home/json.ts";
import { dialogEvents, messageEvents, partsOf, questionText, textsOf } from "../common/messages.ts";
import type { TranscriptEvent } from "../transcript.ts";

const PLAN_FILE = /\/\.claude\/plans\/[^/]+\.md$/;
const REFUSAL = /^(?:The user doesn't want to proceed with this tool use|Permission for this tool use was denied)\./;
/** How Claude Code, or a program that drives it, describes a refusal when the user typed nothing. */
const ABOUT_THE_USER =
  /^(?:(?:the )?user (?:wants|doesn't|does not|did|has(?! to)|declined|denied|rejected|refused|chose|cancell?ed|dismissed)\b|(?:permission )?denied\b|permission (?:for this|to use) |\[Request interrupted)/i;

/** The words that the user typed when refusing a call, or `""`. Text that a tool printed can never count. */
function refusalWords(result: JsonObject, row: JsonObject): string {
  if (result.is_error !== true || valueAt(row, "permissionDecision", "decision") === "accept") return "";
  const text = textsOf(result.content).join("\n");
  const isFromClient = row.holdsPersonsWords && valueAt(row, "permissionDecision", "source") === "user_reject";
  const words = textIn(row.userFeedback) ??
    (REFUSAL.test(text)
      ? /user said:\n([^]*?)(?:\n\nNote: The user's|\s<system-reminder>|$)/.exec(text)?.[1]
      : isFromClient && text);
  return words && (row.feedbackTyped || !ABOUT_THE_USER.test(words)) ? words : "";
}

/** The answers as the model is told them, `"question"="answer"`, for a transcript that has no other record of them. */
function answersIn(result: JsonObject): JsonObject {
  const text = result.is_error ? "" : textsOf(result.content).join("\n");
  const pairs = text.matchAll(/(?:: |, )"([^\n]{1,2000}?)"="([^]{0,8000}?)"(?=, "|\. |\.?$)/g);
  return Object.fromEntries([...pairs].map((pair) => pair.slice(1)));
}

/** Each question with the user's choice and notes. A question that went unanswered stands alone. */
function answerEvents(questions: JsonObject[], details: JsonObject, key: string | undefined): TranscriptEvent[] {
  const pairs = questions.flatMap((question, at) => {
    const asked = textIn(question.question) ?? "";
    const annotation = valueAt(details, "annotations", asked);
    // A dialog that timed out was answered by the host.
    const isAnswered = !details.afkTimeoutMs && !valueAt(annotation, "unanswered");
    const chosen = isAnswered ? textsOf(valueAt(details, "answers", asked)).join(", ") : "";
    const answer = [chosen.replace(/^(?:\[No preference\]|\(notes only\))$/, ""), textIn(valueAt(annotation, "notes"))];
    return dialogEvents(questionText(question), answer.filter(Boolean).join("\n"), key && `${key} ${at}`);
  });
  return [...pairs, ...messageEvents("user", textIn(details.response) ?? "", key)];
}

/** Reads questions and their answers, plans and their verdicts, and the words typed with a refusal. */
export class DialogReader {
  /** The calls that wait for the user, by id. */
  #open = new Map<unknown, JsonObject>();
  #lastPlan?: string;

  /** Starts a new exchange, in which a plan is stored again even if it is unchanged. */
  reset(): void {
    this.#lastPlan = undefined;
  }

  /** The events of a `tool_use` part of a row. */
  onCall(call: JsonObject, row: JsonObject): TranscriptEvent[] {
    const argument = (key: string): string | undefined => textIn(valueAt(call.input, key));
    if (call.name === "AskUserQuestion" || call.name === "ExitPlanMode") this.#open.set(call.id, call);
    if (call.name === "ExitPlanMode") return this.#planEvents(argument("plan"), row);
    const writesPlan = call.name === "Write" && (row.namesPlanFile || PLAN_FILE.test(argument("file_path") ?? ""));
    return writesPlan ? this.#planEvents(argument("content"), row) : [];
  }

  /** The events of a `tool_result` part of a row. */
  onResult(result: JsonObject, row: JsonObject): TranscriptEvent[] {
    const call = this.#open.get(result.tool_use_id);
    this.#open.delete(result.tool_use_id);
    const details = isObject(row.toolUseResult) ? row.toolUseResult : {};
    const [key, words] = [textIn(row.uuid), refusalWords(result, row)];
    const events = call?.name === "AskUserQuestion"
      ? answerEvents(
        partsOf(valueAt(call.input, "questions")),
        isObject(row.toolUseResult) ? details : { answers: answersIn(result) },
        key,
      )
      : [];
    if (call?.name === "ExitPlanMode") {
      const isRefused = words !== "" || valueAt(row, "permissionDecision", "source") === "user_reject" ||
        textsOf(result.content).some((text) => REFUSAL.test(text));
      const subject = isRefused ? "refused" : details.planWasEdited ? "edited and approved" : "approved";
      events.push(...this.#planEvents(textIn(details.plan), row));
      if (isRefused || !(result.is_error || details.awaitingLeaderApproval)) {
        events.push({ kind: "verdict", subject, call: `verdict ${textIn(call.id)}` });
      }
    }
    return [...events, ...messageEvents("user", words, key)];
  }

  /** One plan is recorded when it is written, when it is presented and when it is approved. It is given once. */
  #planEvents(written: string | undefined, row: JsonObject): TranscriptEvent[] {
    const plan = written?.trim();
    if (!plan || plan === this.#lastPlan) return [];
    this.#lastPlan = plan;
    return messageEvents("assistant", plan, textIn(row.uuid));
  }
}
