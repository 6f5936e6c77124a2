/** The one-line form of each kind of item, and lists of them. @module */
import type { Child } from "hono/jsx";
import { counted } from "../../home/text.ts";
import { hostTitle } from "../../hosts/mod.ts";
import { daysBetween } from "../../tasks/dates/days.ts";
import { finishedDay, isFinished, type Task } from "../../tasks/task.ts";
import { TURNS_A_PAGE } from "../library/contents.ts";
import { commandName, type DocumentItem, type Item, type SessionItem, type TaskItem } from "../library/item.ts";
import { figure, Link, NotSaved } from "./components.tsx";
import { relativeDay } from "./days.ts";
import { commandData } from "./forms.tsx";
import { type JSX, useSite, withQuery } from "./site.ts";

/** How many more rows a fold holds. The rest are behind a link to the full list. */
const FOLDED_ROWS = 15;

/** What a row is given. */
interface RowProps<T> {
  item: T;
  /** The passage that a search matched. */
  snippet?: Child;
  /** The turn of a session to link to. */
  turn?: number;
  /** Whether the list has several kinds, so that the row says which it is. */
  showsKind?: boolean;
}

/** A link to one turn of a session. */
export function turnLink({ address }: Item, turn: number | undefined): { to: string; anchor?: string } {
  if (turn === undefined) return { to: address };
  return { to: withQuery(address, { page: Math.floor(turn / TURNS_A_PAGE) }), anchor: `turn-${turn}` };
}

function Row(
  { item, snippet, turn, showsKind, before, title, details, children }: RowProps<Item> & {
    before?: Child;
    title: string;
    details: (string | false | undefined)[];
    children: Child;
  },
): JSX.Element {
  const kind = item.kind === "identity" || item.kind === "project" ? "file" : item.kind;
  const detail = [showsKind && kind[0]!.toUpperCase() + kind.slice(1), ...details].filter(Boolean).join(" · ");
  // With an id, a row keeps the focus when a live update moves it.
  const id = useSite().isServed ? `${showsKind ? "mixed" : "row"}/${item.address}` : undefined;
  return (
    <li class="row" id={id}>
      {before}
      <div class="words">
        <Link class="title" dir="auto" {...turnLink(item, turn)}>{title}</Link>
        {detail && <span class="detail">{detail}</span>}
        {snippet && <span class="snippet" dir="auto">{snippet}</span>}
      </div>
      <div class="marks">{children}</div>
    </li>
  );
}

/** A task's status, unless it is simply open. */
export function StatusTag({ item: { task, isUnblocked } }: { item: TaskItem }): JSX.Element | null {
  const state = isUnblocked ? "unblocked" : task.status;
  return state === "open" ? null : <span class={`tag ${state}`}>{state}</span>;
}

/** When a task is due, or how late it is. A finished one has the day that it was closed. */
export function DueDay({ task }: { task: Task }): JSX.Element | null {
  const { today } = useSite().library;
  const day = isFinished(task) ? finishedDay(task) : task.due;
  if (!day) return null;
  const late = isFinished(task) ? -1 : daysBetween(day, today);
  return (
    <time class={late > 0 ? "when late" : late === 0 ? "when now" : "when"} datetime={day}>
      {late > 0 ? `${counted(late, "day")} late` : relativeDay(day, today)}
      {late <= 0 && !isFinished(task) && task.due_time && ` ${task.due_time}`}
    </time>
  );
}

/** How many of these tasks are finished, in words. */
export function progressOf(items: TaskItem[]): string {
  return `${items.filter(({ task }) => isFinished(task)).length} of ${items.length} finished`;
}

function TaskRow(props: RowProps<TaskItem>): JSX.Element {
  const { item: { task, isUnblocked } } = props;
  const waits = task.status === "blocked" && !isUnblocked && [...task.blocked_by, ...task.depends_on].join(", ");
  const isDone = isFinished(task);
  const before = (
    <>
      {useSite().isServed && (
        <button
          type="button"
          class={isDone ? "box round on" : "box round"}
          aria-label={`${isDone ? "Reopen" : "Close"} ${task.id}`}
          {...commandData({
            command: isDone ? "task reopen" : "task close",
            input: { id: commandName(props.item) },
          })}
        />
      )}
      <span class={`priority ${task.priority}`}>{task.priority}</span>
    </>
  );
  const children = useSite().library.tasks.byParent.get(task.id) ?? [];
  const details = [
    task.id,
    task.project,
    task.repeat,
    children.length > 0 && progressOf(children),
    ...task.labels.map((label) => `#${label}`),
    waits && `waits for ${waits}`,
  ];
  return (
    <Row {...props} before={before} title={task.title} details={details}>
      <StatusTag item={props.item} />
      <DueDay task={task} />
    </Row>
  );
}

function SessionRow(props: RowProps<SessionItem> & { isTimed?: boolean }): JSX.Element {
  const { item: { day, time, host, summary }, isTimed } = props;
  const { today } = useSite().library;
  const details = [hostTitle(host), ...summary?.projects ?? [], summary && counted(summary.turns, "turn")];
  return (
    <Row
      {...props}
      before={isTimed && <span class="dot" data-host={host} />}
      title={summary?.title ?? "Session"}
      details={details}
    >
      <time class="when" datetime={day}>{isTimed || (day === today && time) ? time : relativeDay(day, today)}</time>
    </Row>
  );
}

function DocumentRow(props: RowProps<DocumentItem>): JSX.Element {
  const { kind, title, summary, shownPath, day, untrusted, problem, lesson, isRetired } = props.item;
  const details = [
    lesson?.project && `For ${lesson.project}`,
    kind === "project" ? shownPath : !props.snippet && summary,
  ];
  return (
    <Row {...props} title={title} details={details}>
      {untrusted && <span class="tag untrusted">outside text</span>}
      {problem && <span class="tag late">needs a fix</span>}
      {lesson?.pinned && <span class="tag now">pinned</span>}
      {isRetired && <span class="tag">retired</span>}
      <time class="when" datetime={day}>{relativeDay(day, useSite().library.today)}</time>
    </Row>
  );
}

/** Any item's row. In a timeline, a session has its time in place of its day. */
export function ItemRow({ item, ...rest }: RowProps<Item> & { isTimed?: boolean }): JSX.Element {
  if (item.kind === "task") return <TaskRow item={item} {...rest} />;
  return item.kind === "session" ? <SessionRow item={item} {...rest} /> : <DocumentRow item={item} {...rest} />;
}

/** What a list is given. */
interface ListProps {
  items: Item[];
  /** How many rows show before the fold. Without it the list has no fold. */
  shown?: number;
  /** The address of the full list. Without it, the fold holds all the rest. */
  all?: string;
  name?: string;
  showsKind?: boolean;
}

/** A list of items. The saved page lists only those that it holds. */
export function Rows({ items, shown = Infinity, all, name, showsKind }: ListProps): JSX.Element {
  const { href, isServed } = useSite();
  const first = items.length <= shown + 1 ? items.length : shown;
  const wanted = all ? items.slice(0, first + FOLDED_ROWS) : items;
  const held = isServed ? wanted : wanted.filter(({ address }) => href(address));
  const list = (some: Item[]): JSX.Element => (
    <ul>{some.map((item) => <ItemRow item={item} showsKind={showsKind} />)}</ul>
  );
  const rest = held.length < items.length &&
    (all
      ? <Link class="all" to={all}>See all {figure(items.length)}</Link>
      : <NotSaved count={items.length - held.length} />);
  return (
    <>
      {list(held.slice(0, first))}
      {held.length <= first ? rest : (
        <details class="more" data-fold={name}>
          <summary>{figure(items.length - first)} more</summary>
          {list(held.slice(first))}
          {rest}
        </details>
      )}
    </>
  );
}

/** A list under a small heading, or nothing when it is empty. */
export function Group(props: ListProps & { name: string }): JSX.Element | null {
  if (props.items.length === 0) return null;
  return (
    <div class="group">
      <h3>
        {props.name} <span class="count">{figure(props.items.length)}</span>
      </h3>
      <Rows {...props} />
    </div>
  );
}
