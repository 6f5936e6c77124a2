/** One task, with its checklist and thread, and the forms that change it. @module */
import { checklistOf, sectionOf } from "../../tasks/format/body.ts";
import { dueText, isFinished, PRIORITIES, TASK_STATUSES, TYPES } from "../../tasks/task.ts";
import type { TaskContents } from "../library/contents.ts";
import { addressOf, commandName, type Item, type TaskItem } from "../library/item.ts";
import { Columns, Empty, Facts, Heading, Link, Panel, RestOfText } from "./components.tsx";
import { shortDay } from "./days.ts";
import { Backlinks } from "./document.tsx";
import { AddTask, CommandButton, commandData, Field, Folded, Form, ProjectNames } from "./forms.tsx";
import { Markdown, withoutTitle } from "./markdown.tsx";
import { DueDay, Group, progressOf, Rows, StatusTag } from "./rows.tsx";
import { type JSX, useSite } from "./site.ts";

/** What the task's view is given. */
interface TaskProps {
  item: TaskItem;
  contents: TaskContents;
  backlinks?: Set<Item>;
}

const NEWLINE = "\n";
const EMPTY_SECTION = /^## (?:Description|Checklist|Thread)[ \t]*$(?=\s*(?:^## |(?![^])))/gm;

/** The lines of a body that are the items of its checklist. */
function checklistLines(body: string): number[] {
  const section = sectionOf(body, "Checklist");
  const start = body.indexOf(section, body.search(/^#+[ \t]+checklist/im));
  const before = body.slice(0, start).split("\n").length - 1;
  return section.split("\n").flatMap((line, at) => checklistOf(`## Checklist\n${line}`).length > 0 ? before + at : []);
}

function Body({ item, contents: { body, version, keepsNumbers } }: TaskProps): JSX.Element {
  const { isServed } = useSite();
  const text = withoutTitle(body, item.task.title).replace(EMPTY_SECTION, "");
  const lines = isServed ? checklistLines(text) : [];
  const tick = (line: number, label: string, isDone: boolean): JSX.Element | undefined => {
    if (!lines.includes(line)) return undefined;
    const input = { id: commandName(item), item: keepsNumbers ? `${lines.indexOf(line) + 1}` : label, undo: isDone };
    return (
      <button
        type="button"
        role="checkbox"
        class={isDone ? "box on" : "box"}
        aria-checked={`${isDone}`}
        aria-label={label}
        {...commandData({ command: "task tick", input, version })}
      />
    );
  };
  return text.trim()
    ? <Markdown text={text} from={item.path} tick={tick} />
    : <Empty>It has no description yet.</Empty>;
}

function Editor({ item, contents: { description, version } }: TaskProps): JSX.Element {
  const { task } = item;
  return (
    <Folded id="edit" label="Edit">
      <Form id="edit-task" command="task update" input={{ id: commandName(item) }} version={version} submit="Save">
        <Field name="title" label="Title" value={task.title} isRequired isWide />
        <Field name="status" label="Status" value={task.status} options={TASK_STATUSES} />
        <Field name="priority" label="Priority" value={task.priority} options={PRIORITIES} />
        <Field name="type" label="Type" value={task.type} options={TYPES} />
        <Field name="due" label="Due" value={dueText(task)} hint="friday 3pm" />
        <Field name="repeat" label="Repeats" value={task.repeat} hint="every friday" />
        <Field name="labels" label="Labels" value={task.labels.join(", ")} separator="," />
        <Field name="assignee" label="Assignee" value={task.assignee} />
        <Field
          name="blocked_by"
          label="Blocked by"
          value={task.blocked_by.join("; ")}
          separator=";"
          hint="An id or a reason"
        />
        <Field name="depends_on" label="Depends on" value={task.depends_on.join(", ")} separator="," hint="Ids" />
        <Field name="parent" label="Part of" value={task.parent} hint="An id" />
        {description === undefined
          ? <p class="note wide">Part of the description is hidden here, so edit it in the task's file.</p>
          : <Field name="description" label="Description" value={description} rows={6} />}
        <Field name="checklist" label="Add to the checklist" hint="One item a line" rows={2} separator={NEWLINE} />
      </Form>
    </Folded>
  );
}

function Details({ item }: { item: TaskItem }): JSX.Element {
  const { today, tasks: { byId } } = useSite().library;
  const { task } = item;
  const day = (day: string | undefined): string | undefined => day && shortDay(day, today);
  const related = (ids: (string | undefined)[]): TaskItem[] => ids.flatMap((id) => byId.get(id ?? "") ?? []);
  const awaited = [...new Set([...task.blocked_by, ...task.depends_on])];
  const facts = {
    "Status": task.status === "open" && !item.isUnblocked ? "open" : <StatusTag item={item} />,
    "Priority": <span class={`priority ${task.priority}`}>{task.priority}</span>,
    "Due": isFinished(task) ? day(task.due) : task.due && <DueDay task={task} />,
    "Repeats": task.repeat,
    "Type": task.type !== "task" && task.type,
    "Labels": task.labels.map((label) => `#${label}`).join(" "),
    "Assignee": task.assignee,
    "Waits for": awaited.filter((id) => !byId.has(id)).join("; "),
    "Created": day(task.created),
    "Updated": day(task.updated),
    "Closed": day(task.closed),
    "File": <code class="path">{task.path}</code>,
  };
  return (
    <Panel title="Details">
      <Facts facts={facts} />
      <Group name="Waits for" items={related(awaited)} />
      <Group name="Part of" items={related([task.parent])} />
      <Folded id="move" label="Move">
        <Form id="move-task" command="task move" input={{ id: commandName(item) }} submit="Move it">
          <Field name="project" label="To the project" list="projects" isRequired isWide />
          <ProjectNames />
        </Form>
      </Folded>
    </Panel>
  );
}

/** A task's view. */
export function TaskView(props: TaskProps): JSX.Element {
  const { item, contents, backlinks } = props;
  const { task } = item;
  const { isServed, library } = useSite();
  const children = library.tasks.byParent.get(task.id) ?? [];
  const id = commandName(item);
  return (
    <>
      <Heading
        above={
          <>
            <Link to={addressOf("project", task.project)}>{task.project}</Link> · {task.id} <StatusTag item={item} />
          </>
        }
      >
        {task.title}
      </Heading>
      {isServed && (
        <p class="buttons">
          {isFinished(task) ? <CommandButton command="task reopen" input={{ id }}>Reopen</CommandButton> : (
            <>
              <CommandButton command="task close" input={{ id }} isMain>Mark done</CommandButton>
              {task.status !== "active" && (
                <CommandButton command="task update" input={{ id, status: "active" }}>Start</CommandButton>
              )}
              {task.repeat && (
                <CommandButton command="task close" input={{ id, skip: true }}>Skip this one</CommandButton>
              )}
              <CommandButton command="task close" input={{ id, cancel: true }}>Cancel task</CommandButton>
            </>
          )}
        </p>
      )}
      <Columns side={[<Details item={item} />, <Backlinks items={backlinks} />]}>
        <article class="panel">
          <Editor {...props} />
          <Body {...props} />
          {contents.isCut && <RestOfText />}
          <Form id="add-note" command="task thread" input={{ id }} submit="Add note" isInline>
            <Field name="note" label="Note" hint="Add a note to the thread" rows={1} isRequired />
          </Form>
        </article>
        {(children.length > 0 || (isServed && task.type === "epic")) && (
          <Panel title="Its tasks" aside={progressOf(children)}>
            <AddTask project={task.project} parent={task.id} />
            <Rows items={children.slice(0, 500)} shown={20} name="Its tasks" />
          </Panel>
        )}
      </Columns>
    </>
  );
}
