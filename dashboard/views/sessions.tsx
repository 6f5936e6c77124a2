/** The timeline of sessions, and one session's turns. @module */
import { counted } from "../../home/text.ts";
import { hostTitle } from "../../hosts/mod.ts";
import { weekdayOf } from "../../tasks/dates/days.ts";
import { type SessionContents, TURNS_A_PAGE } from "../library/contents.ts";
import { addressOf, type Item, type SessionItem } from "../library/item.ts";
import { ActivityChart } from "./activity.tsx";
import {
  Choices,
  Columns,
  Empty,
  Facts,
  figure,
  Heading,
  Link,
  NotSaved,
  Pager,
  Panel,
  WithCode,
} from "./components.tsx";
import { shortDay } from "./days.ts";
import { Backlinks } from "./document.tsx";
import { Markdown } from "./markdown.tsx";
import { ItemRow } from "./rows.tsx";
import { type JSX, useSite, withQuery } from "./site.ts";

/** How many sessions one page of the timeline has. */
export const TIMELINE_SIZE = 100;

/** Which sessions the timeline shows. */
export interface TimelineQuery {
  project?: string;
  host?: string;
  page?: number;
}

/** What to do when there are no sessions. */
export function NoSessions(): JSX.Element {
  return (
    <Empty lead="No sessions yet.">
      Each is stored as you work. Bring in past ones with <code>kevin import</code>.
    </Empty>
  );
}

function Filters({ query }: { query: TimelineQuery }): JSX.Element {
  const { all } = useSite().library.sessions;
  const filter = (
    field: "host" | "project",
    values: string[],
    title = (value: string) => value,
  ): JSX.Element | false => {
    const counts = [...Map.groupBy(values, (value) => value)].sort(([, a], [, b]) => b.length - a.length);
    const choices = [undefined, ...counts.slice(0, 30).map(([value]) => value)].map((value, at) => ({
      name: value ? `${title(value)} ${figure(counts[at - 1]![1].length)}` : "All",
      to: withQuery("sessions", { ...query, page: 0, [field]: value }),
      isCurrent: query[field] === value,
    }));
    return counts.length > 0 && (
      <>
        <h3>{field}</h3>
        <Choices label={`By ${field}`} choices={choices} />
      </>
    );
  };
  return (
    <>
      {filter("host", all.map(({ host }) => host), hostTitle)}
      {filter("project", all.flatMap(({ summary }) => summary?.projects ?? []))}
    </>
  );
}

/** The sessions by day. `sessions` are all that fit the query, and those on its page have their summaries. */
export function Timeline({ sessions, query = {} }: { sessions: SessionItem[]; query?: TimelineQuery }): JSX.Element {
  const { isServed, library: { today, sessions: { all } } } = useSite();
  const { page = 0, host, project } = query;
  const days = Map.groupBy(sessions.slice(page * TIMELINE_SIZE, (page + 1) * TIMELINE_SIZE), ({ day }) => day);
  const side = all.length > 0 && (
    <Panel title="Activity">
      <ActivityChart />
      {isServed && <Filters query={query} />}
    </Panel>
  );
  return (
    <>
      <Heading>Sessions</Heading>
      <Columns side={side} sideLeads>
        <Panel
          title={[project, host && hostTitle(host)].filter(Boolean).join(", ") || "Timeline"}
          aside={counted(sessions.length, "session")}
        >
          {all.length === 0 && <NoSessions />}
          {[...days].map(([day, items]) => (
            <>
              <h3>{day === today ? "Today" : day ? `${weekdayOf(day)} ${shortDay(day, today)}` : "No date"}</h3>
              <ul>{items.map((item) => <ItemRow item={item} isTimed />)}</ul>
            </>
          ))}
          <Pager
            page={page}
            size={TIMELINE_SIZE}
            total={sessions.length}
            at={(page) => withQuery("sessions", { ...query, page })}
          />
        </Panel>
      </Columns>
    </>
  );
}

/** A session's view. */
export function SessionView(
  { item, contents: { cwd, first, total, turns }, backlinks }: {
    item: SessionItem;
    contents: SessionContents;
    backlinks?: Set<Item>;
  },
): JSX.Element {
  const { isServed, anchorId, library: { today, agent, tasks } } = useSite();
  const { address, path, day, time, host, summary } = item;
  const projectLink = (name: string): JSX.Element => (
    <span>
      {tasks.projects.some((project) => project.name === name)
        ? <Link to={addressOf("project", name)}>{name}</Link>
        : name}
      {" "}
    </span>
  );
  const facts = {
    "Started": `${shortDay(day, today)} ${time}`,
    "Host": hostTitle(host),
    "Project": summary?.projects.map(projectLink),
    "Turns": figure(total),
    "Folder": cwd && <code class="path">{cwd}</code>,
  };
  return (
    <>
      <Heading
        above={
          <>
            <Link to="sessions">Sessions</Link> · {hostTitle(host)}
          </>
        }
      >
        {summary?.title}
      </Heading>
      <Columns
        side={[
          <Panel title="Details">
            <Facts facts={facts} />
          </Panel>,
          <Backlinks items={backlinks} />,
        ]}
      >
        <article class="panel">
          {turns.map(({ role, text, time, work, undone }, at) => (
            <section id={anchorId(address, `turn-${first + at}`)} class={`turn ${role}${undone ? " undone" : ""}`}>
              <header>
                <b>{role === "user" ? "You" : agent.name}</b>
                {undone && <span class="tag">taken back</span>}
                <span class="when">
                  Turn {first + at + 1} · {time.startsWith(day) ? "" : shortDay(time.slice(0, 10), today)}{" "}
                  {time.slice(11, 16)}
                </span>
              </header>
              <Markdown text={text} from={path} />
              {work.map((line) => (
                <p class="work">
                  <WithCode text={line} />
                </p>
              ))}
            </section>
          ))}
          {first + turns.length < Math.min(total, first + TURNS_A_PAGE) || (!isServed && turns.length < total)
            ? isServed ? <Empty>The rest is too long to show.</Empty> : <NotSaved count={total - turns.length} />
            : (
              <Pager
                page={first / TURNS_A_PAGE}
                size={TURNS_A_PAGE}
                total={total}
                at={(page) => withQuery(address, { page })}
              />
            )}
        </article>
      </Columns>
    </>
  );
}
