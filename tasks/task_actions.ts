import * as z from "zod";
import { UsageError } from "../home/error.ts";
import { now } from "../home/identity.ts";
import { type Action, type Call, defineAction } from "../policy/action.ts";
import type { TaskEdit, TaskReply } from "./edit/write.ts";
import { matchChoice, MAX_LISTED, MAX_TITLE, PRIORITIES, TASK_STATUSES, TYPES } from "./task.ts";
import { printChange, printQuery, printScan, printTask } from "./views/print.ts";
import type { QueryReply, TaskQuery } from "./views/query.ts";

/** A string with a length limit. The limit stays out of the JSON schema, which takes up context in every session. */
export function textUpTo(limit: number): z.ZodString {
  return z.string().refine((text) => text.length <= limit, `it is over the limit of ${limit} characters`);
}

function listOf(item: z.ZodString): z.ZodArray<z.ZodString> {
  return z.array(item).refine((items) => items.length <= MAX_LISTED, `it has over ${MAX_LISTED} items`);
}

/** An enum that accepts the same spellings as a task's file does, such as `high` for `P1`. */
function choice<const Choice extends string>(choices: readonly Choice[]): z.ZodType<Choice> {
  return z.preprocess((text) => typeof text === "string" && matchChoice(text, choices) || text, z.enum(choices));
}

const list = listOf(textUpTo(MAX_TITLE));
const prose = textUpTo(100_000);
const word = textUpTo(MAX_TITLE);
const id = word;
const offset = z.int().min(0).optional();

const FIELDS = {
  description: prose.optional(),
  checklist: list.optional().describe("items to add"),
  due: word.optional().describe("2027-03-05, friday 3pm, in 2 weeks"),
  repeat: word.optional().describe("every friday, 3 days after done"),
  priority: choice(PRIORITIES).optional(),
  status: choice(TASK_STATUSES).optional(),
  type: choice(TYPES).optional(),
  labels: list.optional(),
  assignee: word.optional(),
  depends_on: list.optional(),
  blocked_by: list.optional().describe("ids or reasons"),
  parent: id.optional(),
};

const QUERY = z.object({
  status: z.preprocess(
    (given) => typeof given === "string" ? given.split(/\s*,\s*/) : given,
    z.array(choice([...TASK_STATUSES, "all"])),
  ).optional(),
  project: word.optional(),
  label: word.optional(),
  parent: id.optional(),
  due: word.optional().describe("by this day; or overdue, none"),
  text: word.optional(),
  sort: z.enum(["urgency", "due", "priority", "updated", "created", "id"]).optional(),
  limit: z.int().min(1).optional(),
  offset,
});

const force = z.boolean().optional().describe("despite a likely duplicate");

async function create(input: TaskEdit & { title: string }, { home, project }: Call): Promise<TaskReply> {
  return await (await import("./edit/write.ts")).createTask(home, input, project);
}

async function query(input: TaskQuery, { home, caller }: Call): Promise<QueryReply> {
  return await (await import("./views/query.ts")).queryTasks(home, input, caller);
}

async function update(name: string, edit: TaskEdit, { home, caller, version }: Call): Promise<TaskReply> {
  return await (await import("./edit/write.ts")).updateTask(home, name, { ...edit, version }, caller);
}

/** The `kevin task` commands and the `task_*` tools. */
export const TASK_COMMAND_ACTIONS: Action[] = [
  defineAction({
    command: "task create",
    tool: "task_create",
    prose: ["checklist"],
    description: "Create a task, and its project if new. The default project is this folder's, or inbox.",
    input: z.object({ project: word.optional(), title: word, ...FIELDS, force }),
    effect: "add",
    run: create,
    print: (task) => `${printChange(task)}\n${task.path}`,
  }),
  defineAction({
    command: "task add",
    prose: ["checklist"],
    description: "Create a task from one line, such as: Buy milk tomorrow at 5pm. A date or repeat in it is taken out.",
    input: z.object({ words: word, project: word.optional(), ...FIELDS, force }),
    positional: ["words"],
    joinsWords: true,
    effect: "add",
    async run({ words, ...input }, call) {
      const { parseQuickTask } = await import("./edit/quick_add.ts");
      return await create({ ...input, ...await parseQuickTask(words, input, now(call.home)) }, call);
    },
    print: printChange,
  }),
  defineAction({
    command: "task list",
    description: "List the open tasks, most urgent first. It takes the options of `task query`.",
    input: QUERY.extend({ words: word.optional().describe("a project, or else words to look for") }),
    positional: ["words"],
    joinsWords: true,
    effect: "read",
    async run({ words = "", ...input }, call) {
      const { projectNames, projectsNamed } = await import("./index/project_folders.ts");
      const isProject = words && !input.project && projectsNamed(projectNames(call.home), words).length > 0;
      return await query(
        { ...input, ...isProject ? { project: words } : { text: `${input.text ?? ""} ${words}` } },
        call,
      );
    },
    print: printQuery,
  }),
  defineAction({
    command: "task get",
    tool: "task_get",
    description: "Read a task with its checklist, thread and children.",
    input: z.object({ id, offset }),
    positional: ["id"],
    effect: "read",
    run: async ({ id, offset }, { home }) => await (await import("./views/query.ts")).getTask(home, id, offset),
    print: printTask,
  }),
  defineAction({
    command: "task query",
    tool: "task_query",
    description: "List tasks, most urgent first. Finished ones need a status.",
    input: QUERY,
    effect: "read",
    run: query,
    print: printQuery,
    onServe: async (home) => (await import("../home/watch.ts")).keepWatching(home),
  }),
  defineAction({
    command: "task update",
    tool: "task_update",
    prose: ["checklist"],
    description: "Change a task's fields. An empty value clears one.",
    input: z.object({ id, title: word.optional(), ...FIELDS }),
    positional: ["id"],
    effect: "change",
    run({ id, ...edit }, call): Promise<TaskReply> {
      if (Object.keys(edit).length === 0) throw new UsageError("Give at least one field to change.");
      return update(id, edit, call);
    },
    print: printChange,
  }),
  defineAction({
    command: "task tick",
    tool: "task_tick",
    description: "Tick a checklist item, by number or words.",
    input: z.object({
      id,
      item: z.preprocess((item) => typeof item === "number" ? `${item}` : item, word),
      undo: z.boolean().optional(),
    }),
    positional: ["id", "item"],
    joinsWords: true,
    effect: "change",
    run: ({ id, item, undo }, call) => update(id, { tick: { item, done: !undo } }, call),
    print: printChange,
  }),
  defineAction({
    command: "task thread",
    tool: "task_thread",
    description: "Add a note to a task's thread.",
    input: z.object({ id, note: prose }),
    positional: ["id", "note"],
    joinsWords: true,
    effect: "add",
    run: ({ id, note }, call) => update(id, { note }, call),
    print: printChange,
  }),
  defineAction({
    command: "task move",
    tool: "task_move",
    description: "Move a task to another project.",
    input: z.object({ id, project: word, force: z.boolean().optional() }),
    positional: ["id", "project"],
    effect: "change",
    run: ({ id, ...edit }, call) => update(id, edit, call),
    print: printChange,
  }),
  defineAction({
    command: "task close",
    tool: "task_close",
    description: "Close a task as done, or cancel it. A repeat makes the next, unless cancelled.",
    input: z.object({
      id,
      note: prose.optional(),
      on: word.optional().describe("the day, if not today"),
      cancel: z.boolean().optional(),
      skip: z.boolean().optional().describe("cancel, but still repeat"),
    }),
    positional: ["id"],
    effect: "change",
    run: ({ id, note, on, cancel, skip }, call) =>
      update(id, { status: cancel || skip ? "cancelled" : "done", note: note || undefined, on, skip }, call),
    print: printChange,
  }),
  defineAction({
    command: "task reopen",
    tool: "task_reopen",
    description: "Reopen a task.",
    input: z.object({ id }),
    positional: ["id"],
    effect: "change",
    run: ({ id }, call) => update(id, { status: "open" }, call),
    print: printChange,
  }),
  defineAction({
    command: "task scan",
    tool: "task_scan",
    description: "Find overdue, due soon, stale and newly unblocked tasks, and cycles.",
    input: z.object({}),
    effect: "read",
    run: async (_, { home }) => await (await import("./views/query.ts")).scanHome(home),
    print: printScan,
  }),
  defineAction({
    command: "task export",
    description: "Print the open tasks that have a date as iCalendar. Save it with: kevin task export > tasks.ics",
    input: QUERY.pick({ project: true, label: true, parent: true }),
    effect: "read",
    async run(filter, { home }) {
      const index = await (await import("./repeats/current_tasks.ts")).loadCurrentTasks(home);
      return await (await import("./calendar/export.ts")).exportCalendar(home, index, filter);
    },
    print: ({ calendar }) => calendar.replace(/\n$/, ""),
  }),
  defineAction({
    tool: "task_export",
    description: "Write dated tasks to an iCalendar file.",
    input: z.object({}),
    effect: "read",
    async run(_, { home }) {
      await (await import("./repeats/current_tasks.ts")).loadCurrentTasks(home);
      return await (await import("./calendar/export.ts")).writeCalendar(home);
    },
    print: ({ path }) => path,
    onServe: async (home) => (await import("./calendar/saved_calendar.ts")).applyRulesToCalendar(home),
  }),
];
