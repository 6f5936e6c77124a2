/** Reads OpenCode's sessions, in which each step of the model is a message, and each message has parts. @module */
import { stat } from "../../home/disk.ts";
import { isObject, type JsonObject, textIn, valueAt } from "../../home/json.ts";
import { patchedPaths } from "../../policy/guard/patch.ts";
import {
  dialogEvents,
  memoryEvents,
  messageEvents,
  partsOf,
  questionText,
  reportEvents,
  tagContent,
  textsOf,
} from "../common/messages.ts";
import { transcriptFolders } from "../manifest.ts";
import { SERVER } from "../server_name.ts";
import {
  type TranscriptCandidates,
  TranscriptError,
  type TranscriptEvent,
  type TranscriptFormat,
  type TranscriptHeader,
} from "../transcript.ts";
import { isDatabase, openSession, titleOf, transcriptsUnder, versionOf } from "./database.ts";
import { OPENCODE } from "./manifest.ts";
import { ASK_MARK } from "./plugin/names.ts";
import { typedPrompt } from "./typed_prompt.ts";

const READING_TOOLS = ["read", "grep", "glob", "list", "lsp"];
/** Tools that only plan or ask. */
const NOT_WORK = ["todowrite", "todoread", "question", "plan_enter", "plan_exit", "invalid"];
/** The whole of the message that OpenCode makes for a command that the user ran with `!`. */
const USER_COMMAND = "The following tool was executed by the user";

const databaseFile = (): string => transcriptFolders(OPENCODE)[0]!;

function workOf(tool: string, state: unknown, isUsers: boolean): TranscriptEvent[] {
  const input = (key: string): string => textIn(valueAt(state, "input", key)) ?? "";
  if (READING_TOOLS.includes(tool)) return [{ kind: "read" }];
  if (tool === "bash") return [{ kind: isUsers ? "typed" : "ran", subject: input("command").replace(ASK_MARK, "") }];
  if (tool === "edit" || tool === "write") return [{ kind: "changed", subject: input("filePath") }];
  if (tool === "apply_patch") return patchedPaths(input("patchText")).map((subject) => ({ kind: "changed", subject }));
  if (tool === "skill") return [{ kind: "skill", subject: input("name") }];
  if (tool.startsWith(`${SERVER}_`)) return [{ kind: "used", subject: tool.slice(SERVER.length + 1), isOwn: true }];
  return NOT_WORK.includes(tool) ? [] : [{ kind: "used", subject: tool }];
}

/** Whether a call of a tool has failed. */
export function hasFailed(state: unknown): boolean {
  return valueAt(state, "status") === "error" || Boolean(valueAt(state, "metadata", "exit"));
}

function toolEvents({ tool, callID, state }: JsonObject, key: string, isUsers: boolean): TranscriptEvent[] {
  if (valueAt(state, "status") === "pending") return [];
  const [call, output] = [textIn(callID) ?? key, textIn(valueAt(state, "output"))];
  const answers = [valueAt(state, "metadata", "answers") ?? []].flat();
  const questions = tool === "question" && output ? partsOf(valueAt(state, "input", "questions")) : [];
  return [
    ...workOf(String(tool), state, isUsers).map((event) => "subject" in event ? { ...event, call } : event),
    ...hasFailed(state) ? [{ kind: "failed", call } as const] : [],
    ...output ? [{ kind: "output" as const, call, parts: [output] }] : [],
    ...tool === "task" ? reportEvents(tagContent(output ?? "", "task_result"), call) : [],
    ...questions.flatMap((question, at) =>
      dialogEvents(questionText(question), textsOf(answers[at]).join("\n"), `${key}.${at}`)
    ),
  ];
}

/** The user's own words in a message, without the files and notes that OpenCode and Kevin add to it. */
export function promptIn(parts: JsonObject[]): ReturnType<typeof typedPrompt> {
  const subtask = parts.find(({ type }) => type === "subtask");
  if (subtask) return { text: subtask.command ? `/${subtask.command}` : textIn(subtask.prompt) ?? "" };
  const text = textsOf(parts.filter(({ synthetic, ignored }) => !synthetic && !ignored)).join("\n\n");
  return typedPrompt(text || (parts.some(({ type }) => type === "file") ? "[attachment]" : ""));
}

/**
 * A fork copies its parent's messages with new ids and the same times, so a turn's key is its place in its message.
 * With the time, that gives the copy the same id.
 */
function reader(): (row: JsonObject) => TranscriptEvent[] {
  let [lastPrompt, isUsersCommand, willRepeat] = ["", false, false];
  return (row) => {
    const parts = partsOf(row.parts ?? []);
    if (row.role === "assistant" && !row.summary) {
      return parts.flatMap((part, at) => {
        if (part.type === "tool") return toolEvents(part, `part ${at}`, isUsersCommand);
        return part.type === "text" && !part.synthetic
          ? messageEvents("assistant", textIn(part.text) ?? "", `part ${at}`)
          : [];
      });
    }
    if (row.role !== "user") return [];
    const { text, skill } = promptIn(parts);
    // When a request was too large, OpenCode compacts and then sends the prompt again, as a new message.
    const isRepeat = willRepeat && text.startsWith(lastPrompt);
    willRepeat = parts.some(({ type, overflow }) => type === "compaction" && overflow);
    isUsersCommand = parts[0]?.text === USER_COMMAND;
    if (isRepeat || !text) return [];
    lastPrompt = text;
    return [
      ...messageEvents("user", text, "prompt"),
      ...skill ? [{ kind: "skill", subject: skill } as const] : [],
      ...memoryEvents(textsOf(parts.filter(({ synthetic }) => synthetic))),
    ];
  };
}

/** Runs a search of the user's own database. One that cannot be read must not stop the search of other hosts. */
function unlessUnreadable<T>(search: (file: string) => T): T | undefined {
  try {
    return stat(databaseFile()) && search(databaseFile());
  } catch (error) {
    if (!(error instanceof TranscriptError)) throw error;
  }
}

/** OpenCode's transcript format. */
export default {
  find(...projects): TranscriptCandidates {
    const folders = transcriptFolders(OPENCODE).map((path) => ({ path, info: stat(path), isLeaf: false }));
    return { folders, paths: unlessUnreadable((file) => transcriptsUnder(file, projects)) ?? [] };
  },
  isTranscriptName: (name) => /^opencode.*\.db$/.test(name),
  fileKind: "OpenCode's database",
  database: { versionOf, transcriptsIn: (file) => isDatabase(file) ? transcriptsUnder(file, ["/"]) : undefined },
  erasesUndone: true,
  open: openSession,
  recognises: (row) => isObject(row.session),
  head([first]): TranscriptHeader {
    const { id, directory, parent_id, time_created } = first!.session as JsonObject;
    return { id: textIn(id), cwd: textIn(directory), created: Number(time_created), isSubagent: Boolean(parent_id) };
  },
  reader,
  timeOf: (row) => Number(valueAt(row, "time", "created")) || undefined,
  titleOf(session): string | undefined {
    const title = unlessUnreadable((file) => titleOf(`${file}/${session}`));
    return title?.startsWith("New session - ") ? undefined : title;
  },
} satisfies TranscriptFormat;
