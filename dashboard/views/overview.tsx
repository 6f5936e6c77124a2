/** The first view: the day's tasks, and the latest of everything else. @module */
import { counted } from "../../home/text.ts";
import { HOSTS } from "../../hosts/mod.ts";
import { monthOf, weekdayOf } from "../../tasks/dates/days.ts";
import { SOON_DAYS } from "../../tasks/views/urgency.ts";
import { plainLine } from "../library/documents.ts";
import { ActivityChart } from "./activity.tsx";
import { Columns, Empty, figure, Heading, Link, Panel, WithCode } from "./components.tsx";
import { relativeDay } from "./days.ts";
import { AddTask } from "./forms.tsx";
import { type Checkup, HealthSummary, problemsIn } from "./health.tsx";
import { MemorySummary, NoReports } from "./memory.tsx";
import { Group, Rows } from "./rows.tsx";
import { NoSessions } from "./sessions.tsx";
import { type JSX, useSite } from "./site.ts";
import { ProjectsPanel } from "./task_lists.tsx";

const MAX_DATES = 12;

function Figures({ checkup }: { checkup?: Checkup }): JSX.Element {
  const { library } = useSite();
  const { groups, open, closedThisWeek } = library.tasks;
  const table: [label: string, count: number, to: string, isAlarm?: true][] = [
    ["Overdue", groups.Overdue.length, "tasks", true],
    ["Due today", groups["Due today"].length, "tasks"],
    ["Open", open.length, "tasks"],
    ["Closed in 7 days", closedThisWeek, "finished"],
    ["To compile", library.compile?.pending.total ?? 0, "memory"],
    ["Problems", problemsIn(library, checkup).length, "health", true],
  ];
  return (
    <nav class="figures" aria-label="Summary">
      {table.map(([label, count, to, isAlarm]) => (
        <Link to={to}>
          <b class={count === 0 ? "zero" : isAlarm && "late"}>{figure(count)}</b> <span>{label}</span>
        </Link>
      ))}
    </nav>
  );
}

function FirstTask(): JSX.Element {
  const { isServed, library: { agent } } = useSite();
  const programs = Object.values(HOSTS).map(({ program }) => `\`${program}\``).join(" or ");
  const text = `${isServed ? "Type one above, or run" : "Run"} \`kevin task add Buy milk tomorrow\`. ` +
    `To ask ${agent.name}, run ${programs} in the home's folder and say “remind me to buy milk on Friday”.`;
  return (
    <Empty lead="No tasks yet.">
      <WithCode text={text} />
    </Empty>
  );
}

function DatesOnPages(): JSX.Element | null {
  const { dates, byPath, today } = useSite().library;
  if (dates.length === 0) return null;
  const rows = dates.slice(0, MAX_DATES).map(({ date, text, path = "", title }) => (
    <li class="row">
      <div class="words">
        <Link class="title" dir="auto" to={byPath.get(path)?.address ?? "memory"}>{plainLine(text)}</Link>
        <span class="detail">{title}</span>
      </div>
      <time class="when" datetime={date}>{relativeDay(date, today)}</time>
    </li>
  ));
  return (
    <div class="group">
      <h3>Dates on pages</h3>
      <ul>{rows}</ul>
    </div>
  );
}

function TaskPanels(): JSX.Element {
  const { groups, open, finished } = useSite().library.tasks;
  const waiting = groups.Soon.length + groups.Later.length + groups["No date"].length;
  const closed = groups["Finished today"];
  return (
    <>
      <Panel title="Today" aside={closed.length > 0 && `${figure(closed.length)} finished`}>
        <AddTask />
        {open.length + finished.length === 0
          ? <FirstTask />
          : open.length === waiting && <Empty lead="Nothing is due." />}
        <Group name="Overdue" items={groups.Overdue} shown={5} all="tasks" />
        <Group name="Due today" items={groups["Due today"]} shown={8} all="tasks" />
        <Group name="In focus" items={groups["In focus"]} shown={4} all="tasks" />
        <Group name="Finished today" items={closed} shown={3} all="finished" />
        <Group name="Marked finished" items={groups["Marked finished"]} shown={3} all="finished" />
      </Panel>
      <Panel title="Coming up" to="tasks" aside={waiting > 0 && counted(waiting, "task")}>
        {waiting === 0 && <Empty lead="Nothing is waiting.">Tasks are listed here by their due dates.</Empty>}
        <Group name={`Next ${SOON_DAYS} days`} items={groups.Soon} shown={6} all="tasks" />
        <DatesOnPages />
        <Group name="Later" items={groups.Later} shown={3} all="tasks" />
        <Group name="No date" items={groups["No date"]} shown={3} all="tasks" />
      </Panel>
      <ProjectsPanel shown={8} />
    </>
  );
}

/** The first view. */
export function Overview({ checkup }: { checkup?: Checkup }): JSX.Element {
  const { today, sessions, documents: { report } } = useSite().library;
  const side = (
    <>
      <Panel title="Sessions" to="sessions" aside={sessions.all.length > 0 && `${figure(sessions.all.length)} stored`}>
        {sessions.all.length === 0 ? <NoSessions /> : <ActivityChart />}
        <Rows items={sessions.all.slice(0, 2)} />
      </Panel>
      <MemorySummary />
      <Panel title="Reports" to="reports" aside={report.length > 0 && `${figure(report.length)} stored`}>
        {report.length === 0 ? <NoReports /> : <Rows items={report.slice(0, 3)} />}
      </Panel>
      <HealthSummary checkup={checkup} />
    </>
  );
  return (
    <>
      <Heading>
        {weekdayOf(today)}, <span>{Number(today.slice(8))} {monthOf(today)}</span>
      </Heading>
      <Figures checkup={checkup} />
      <Columns side={side}>
        <TaskPanels />
      </Columns>
    </>
  );
}
