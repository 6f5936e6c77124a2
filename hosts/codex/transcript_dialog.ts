/** Reads what the user tells Codex outside a prompt: answers to its questions, and goals. @module */
import { type Json, type JsonObject, textIn, valueAt } from "../../home/json.ts";
import { dialogEvents, messageEvents, partsOf, questionText, textsOf } from "../common/messages.ts";
import type { TranscriptEvent } from "../transcript.ts";
import { parseIfText } from "./transcript_work.ts";

const USER_GOAL = /^<codex_internal_context source="user_goal">\nUser set the goal: (".*")$/m;

function answerEvents(questions: JsonObject[], output: Json | undefined): TranscriptEvent[] {
  const answers = valueAt(parseIfText(textsOf(output)[0] ?? valueAt(output, "content")), "answers");
  return questions.flatMap((question) => {
    const given = textsOf(valueAt(answers, textIn(question.id) ?? "", "answers") ?? []);
    const answer = question.isSecret ? "[private]" : given.map((text) => text.replace(/^user_note: /, "")).join("\n");
    return dialogEvents(questionText(question), answer);
  });
}

/** The goal that the user set with this item. One that the model sets has a turn, and progress reports repeat it. */
function goalIn(item: JsonObject): string | undefined {
  if (item.type === "thread_goal_updated") {
    const field = (key: string): Json | undefined => valueAt(item.goal, key);
    const isNew = !item.turnId && !field("tokensUsed") && field("createdAt") === field("updatedAt");
    return isNew ? textIn(field("objective")) : undefined;
  }
  const [text = ""] = item.role === "user" ? textsOf(item.content) : [];
  return text.startsWith("<codex_internal_context") ? textIn(parseIfText(USER_GOAL.exec(text)?.[1])) : undefined;
}

/** Makes a function that takes each item in order, and gives the turns in it that are not prompts or replies. */
export function dialogReader(): (item: JsonObject) => TranscriptEvent[] {
  const open = new Map<unknown, JsonObject[]>();
  let lastGoal: string | undefined;
  return (item) => {
    if (item.type === "function_call" && item.name === "request_user_input") {
      open.set(item.call_id, partsOf(valueAt(parseIfText(item.arguments), "questions")));
    }
    const questions = item.type === "function_call_output" && open.get(item.call_id);
    if (questions) return answerEvents(questions, item.output);
    const goal = goalIn(item);
    return goal && goal !== lastGoal ? messageEvents("user", `/goal ${lastGoal = goal}`) : [];
  };
}
