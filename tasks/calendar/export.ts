/** Exports the tasks that have a date as iCalendar. They are events, because most calendars ignore to-dos. @module */
import ical, { type ICalEventData, ICalEventStatus, ICalEventTransparency } from "ical-generator";
import { readIfText } from "../../home/derived_files.ts";
import { fileInfo, writeText } from "../../home/files.ts";
import { parseLeniently } from "../../home/frontmatter.ts";
import { now } from "../../home/identity.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { rulesStamp } from "../../home/rules_stamp.ts";
import { clip } from "../../home/text.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { addDays, dayOf } from "../dates/days.ts";
import { sectionOf } from "../format/body.ts";
import { loadTasks, type TaskIndex } from "../index/task_index.ts";
import { occurrenceOf } from "../repeats/next_task.ts";
import { parseRepeat } from "../repeats/rule.ts";
import { firstDay, lateDayOf, recurrenceOf } from "../repeats/schedule.ts";
import { finishedDay, isFinished, type Task } from "../task.ts";
import { matchingTasks, type TaskQuery } from "../views/query.ts";
import { recordRules } from "../views/saved_views.ts";
import { byDue, byId } from "../views/urgency.ts";
import { CALENDAR_FILE } from "./saved_calendar.ts";
import { describeZone } from "./time_zone.ts";

const EVENT_MINUTES = 30;
/** For how many years a series on the 29th or 30th gets an event of its own at the end of February. */
const FEBRUARIES = 5;
const MAX_DESCRIPTION = 4000;
/** For how many days after it was closed or due a finished task is exported as cancelled. */
const CANCELLED_DAYS = 90;

/** A zone that calendars know by name. A fixed offset of whole hours has one, whose sign is reversed. */
function namedZone(zone: string): string | undefined {
  const [, sign, hours, minutes] = /^([+-])(\d\d):(\d\d)$/.exec(zone) ?? [];
  return !sign ? zone : minutes === "00" ? `Etc/GMT${sign === "+" ? "-" : "+"}${Number(hours)}` : undefined;
}

/** When an event is. One that repeats is on the user's clock, so that it keeps its hour when the clocks change. */
function timing(day: string, time: string | undefined, zone: string, repeats: boolean): ICalEventData {
  if (!time) return { allDay: true, start: new Date(day), end: new Date(addDays(day, 1)) };
  const start = Temporal.PlainDateTime.from(`${day}T${time}`).toZonedDateTime(zone);
  const end = start.add({ minutes: EVENT_MINUTES });
  if (!repeats) return { start: new Date(start.epochMilliseconds), end: new Date(end.epochMilliseconds) };
  const timezone = namedZone(zone);
  const local = (at: Temporal.ZonedDateTime): Date => new Date(`${at.toPlainDateTime()}Z`);
  return timezone
    ? { start: start.withTimeZone(timezone), end: end.withTimeZone(timezone), timezone }
    : { start: local(start), end: local(end), floating: true };
}

/** A task's events, without their text. A series keeps its id from task to task, so that a new import updates it. */
function eventsOf(task: Task, zone: string): ICalEventData[] {
  const [due, key, rule] = [task.due!, occurrenceOf(task), task.repeat && parseRepeat(task.repeat)];
  const series = task.next_occurrence ? key : key.split("-")[0]!;
  const once = { id: series, ...timing(due, task.due_time, zone, false) };
  if (!rule || rule.isAfterDone || task.next_occurrence) return [once];
  const time = rule.time ?? task.due_time;
  const late = lateDayOf(rule, due) ?? 0;
  const isCutShort = (day: string): boolean => /-02-2[89]$/.test(day) && Number(day.slice(8)) < late;
  const dayFrom = (day: string): string => firstDay(rule, due, day);
  const hasNotEnded = (day: string): boolean => !rule.until || day <= rule.until;
  // A series must start on a day of its rule, so a task that was put off stands alone, as do the ends of February.
  let start = time === task.due_time ? dayFrom(due) : dayFrom(addDays(due, 1));
  if (isCutShort(start)) start = dayFrom(addDays(start, 1));
  const februaries = Array.from({ length: late && FEBRUARIES }, (_, later) => `${parseInt(due) + later}-02-28`)
    .filter((day) => day > due).map(dayFrom).filter((day) => isCutShort(day) && hasNotEnded(day));
  const last = rule.until && Temporal.PlainDateTime.from(`${rule.until}T23:59:59`);
  const until = last && (!time ? rule.until : namedZone(zone) ? last.toZonedDateTime(zone).toInstant() : last);
  const repeating = `RRULE:${recurrenceOf(rule, due, true)}${until ? `;UNTIL=${`${until}`.replace(/[-:]/g, "")}` : ""}`;
  return [
    ...start === due ? [] : [{ ...once, id: key }],
    ...hasNotEnded(start) ? [{ id: series, ...timing(start, time, zone, true), repeating }] : [],
    ...[...new Set(februaries)].map((day) => ({ id: `${series}-${day}`, ...timing(day, time, zone, false) })),
  ];
}

/**
 * The events of these dated tasks. An import deletes nothing, so the events that a finished task had while it was open
 * are sent as cancelled, apart from a series that a later task has taken over.
 */
function eventsByTask(open: Task[], finished: Task[], zone: string): Map<Task, ICalEventData[]> {
  const byTask = new Map(open.map((task) => [task, eventsOf(task, zone)]));
  const taken = new Set([...byTask.values()].flat().map(({ id }) => id));
  for (const task of finished.toReversed()) {
    const events = eventsOf({ ...task, next_occurrence: undefined }, zone).filter(({ id }) => !taken.has(id));
    for (const { id } of events) taken.add(id);
    if (events.length > 0) byTask.set(task, events.map((event) => ({ ...event, status: ICalEventStatus.CANCELLED })));
  }
  return byTask;
}

/** The calendar of the dated tasks that match a query, and how many of those are open. */
export async function exportCalendar(
  home: HomeWithPolicy,
  index: TaskIndex,
  query: TaskQuery = {},
): Promise<{ tasks: number; calendar: string }> {
  const [time, redact] = [now(home), await loadRedactor(home, "show")];
  const since = addDays(dayOf(time), -CANCELLED_DAYS);
  const isRecent = (task: Task): boolean => finishedDay(task) >= since || task.due! >= since;
  const tasks = (await matchingTasks(home, index, { ...query, status: ["all"] }))
    .filter((task) => task.due && (!isFinished(task) || isRecent(task)))
    .sort((a, b) => byDue(a, b) || byId(a, b));
  const open = tasks.filter((task) => !isFinished(task));
  const firstYear = Math.min(time.year, parseInt(tasks.find(({ repeat }) => repeat)?.due ?? "9999"));
  const calendar = ical({
    name: "Tasks",
    prodId: { company: "Kevin", product: "Tasks" },
    timezone: { name: null, generator: (zone) => describeZone(zone, firstYear) },
  });
  for (const [task, events] of eventsByTask(open, tasks.filter(isFinished), time.timeZoneId)) {
    const { id, title, priority, project, repeat, labels } = index.forDisplay(task);
    const body = await redact(parseLeniently(readIfText(home, task.path) ?? "", task.path).body);
    const facts = [id, project, priority, repeat].filter(Boolean).join(", ");
    const description = clip(`${facts}\n\n${sectionOf(body, "Description")}`.trim(), MAX_DESCRIPTION);
    for (const event of events) {
      calendar.createEvent({
        ...event,
        id: `${event.id}@tasks.kevin`,
        // A calendar takes a changed event only if this number has grown.
        sequence: Math.max(
          0,
          Math.floor(Number(fileInfo(home, task.path)?.mtime ?? 0) / 1000) - Date.UTC(2020, 0) / 1000,
        ),
        summary: title,
        description: description.replace(/(?![\n\t])\p{Cc}/gu, ""),
        categories: [project, ...labels].map((name) => ({ name })),
        transparency: ICalEventTransparency.TRANSPARENT,
      });
    }
  }
  return { tasks: open.length, calendar: `${calendar.toString().trimEnd()}\r\n` };
}

/** Writes the calendar of all tasks into the home. */
export async function writeCalendar(home: HomeWithPolicy): Promise<{ tasks: number; path: string }> {
  const rules = rulesStamp(home);
  const { tasks, calendar } = await exportCalendar(home, await loadTasks(home));
  writeText(home, CALENDAR_FILE, calendar);
  recordRules(home, CALENDAR_FILE, rules);
  return { tasks, path: CALENDAR_FILE };
}
