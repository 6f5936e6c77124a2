/**
 * Kevin's memory and tasks, for your own Deno programs. Each call does what the command of the same name does, under
 * the home's policy, with the same checks, locks and redaction.
 *
 * ```ts
 * import { openKevin } from "@kevin/kevin";
 *
 * const kevin = openKevin("."); // the home, or any folder in it
 * await kevin.capture("The ferry to Hydra leaves at 07:40");
 * const [hit] = await kevin.recall("When does the ferry leave?");
 * console.log(hit?.date, hit?.snippet);
 * ```
 *
 * @module
 */
import { KevinError } from "./home/error.ts";
import { findHome } from "./home/home.ts";
import { typedPath } from "./home/places.ts";
import { LESSON_ACTIONS } from "./knowledge/lessons/actions.ts";
import { CAPTURE_ACTIONS } from "./knowledge/notes/actions.ts";
import { performUnattended } from "./operations/perform.ts";
import { RECALL_ACTIONS } from "./packs/recall_actions.ts";
import type { RecallInput } from "./recall/actions.ts";
import type { Hit } from "./recall/mod.ts";
import { SESSION_ACTIONS } from "./sessions/actions.ts";
import type { SessionHeader } from "./sessions/mod.ts";
import type { ShownSession } from "./sessions/show.ts";
import { TASK_ACTIONS } from "./tasks/actions.ts";
import type { Task } from "./tasks/task.ts";

export { type Hit, KevinError, type ShownSession, type Task };

const ACTIONS = [RECALL_ACTIONS, CAPTURE_ACTIONS, LESSON_ACTIONS, SESSION_ACTIONS, TASK_ACTIONS].flat();

/** Where something was stored, relative to the home. `duplicate` says that it was there already. */
export interface Stored {
  path: string;
  duplicate: boolean;
}

/** An open home. A call that fails throws a `KevinError`, whose message says what to do. */
export interface Kevin {
  /** The home's real path. */
  readonly root: string;

  /** Searches sessions, pages, lessons, notes, reports and tasks. The best hit is first. */
  recall(query: string, filter?: Partial<Omit<RecallInput, "query">>): Promise<Hit[]>;

  /** Stores a note. Mark text that the user did not write as `untrusted`. */
  capture(text: string, options?: { title?: string; untrusted?: boolean }): Promise<Stored>;

  /**
   * Stores a correction or preference, which every later session starts with.
   *
   * ```ts
   * import { openKevin } from "@kevin/kevin";
   *
   * await openKevin(".").lesson("Give distances in kilometres");
   * ```
   */
  lesson(text: string, options?: { pin?: boolean; project?: string }): Promise<Stored>;

  /**
   * Lists the stored sessions.
   *
   * ```ts
   * import { openKevin } from "@kevin/kevin";
   *
   * const kevin = openKevin(".");
   * for (const { id } of await kevin.sessions()) console.log((await kevin.session(id)).turns.length);
   * ```
   */
  sessions(): Promise<Pick<SessionHeader, "id" | "host" | "started">[]>;

  /** Reads a whole session, by its host's id. */
  session(id: string): Promise<ShownSession>;

  /**
   * Creates a task, and its project if that is new. A likely duplicate of either is refused without `force`.
   *
   * ```ts
   * import { openKevin } from "@kevin/kevin";
   *
   * const kevin = openKevin(".");
   * const task = await kevin.createTask({ project: "garden", title: "Water the basil", due: "tomorrow" });
   * console.log((await kevin.tasks({ project: "garden" })).total);
   * await kevin.closeTask(task.id);
   * ```
   */
  createTask(
    task: {
      project?: string;
      title: string;
      due?: string;
      repeat?: string;
      parent?: string;
      priority?: string;
      description?: string;
      force?: boolean;
    },
  ): Promise<Task>;

  /** Lists one page of tasks, most urgent first. Finished ones need a `status`. */
  tasks(
    query?: {
      status?: string;
      project?: string;
      label?: string;
      parent?: string;
      due?: string;
      text?: string;
      limit?: number;
      offset?: number;
    },
  ): Promise<{ total: number; tasks: Task[] }>;

  /** Closes a task as done. */
  closeTask(id: string): Promise<Task>;
}

/** Opens the home that holds `folder`. */
export function openKevin(folder: string): Kevin {
  const root = findHome(typedPath(folder));
  if (root === undefined) throw new KevinError(`${folder} is not in a Kevin home. Make one with \`kevin init\`.`);
  const call = { root, meta: {}, tools: async () => (await import("./actions.ts")).TOOLS };
  const run = <Output>(command: string, input: object): Promise<Output> =>
    performUnattended(ACTIONS.find((action) => action.command === command)!, input, call) as Promise<Output>;
  return {
    root,
    recall: async (query, filter) => (await run<{ hits: Hit[] }>("recall", { ...filter, query })).hits,
    capture: (text, options) => run("capture", { ...options, text }),
    lesson: (text, options) => run("lesson", { ...options, text }),
    sessions: () => run("sessions list", {}),
    session: (id) => run("sessions show", { id }),
    createTask: (task) => run("task create", task),
    tasks: (query = {}) => run("task query", query),
    closeTask: (id) => run("task close", { id }),
  };
}
