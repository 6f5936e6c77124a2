import assert from "assert";
import { readDay } from "../../../tasks/views/today.ts";
import { scratchHome } from "../../support/home.ts";
import { idsOf, writeSession, writeTask } from "../sample.ts";

const at = (time: string) => Temporal.ZonedDateTime.from(`${time}[Asia/Singapore]`);

Deno.test("the evening looks back on the day that is ending, also after midnight, and the week on seven", async () => {
  await using home = await scratchHome({ timeZone: "Asia/Singapore" });
  writeTask(home, "p", "p-001", { status: "done", closed: "2027-03-10" });
  writeTask(home, "p", "p-002", { status: "done", closed: "2027-03-11" });
  writeTask(home, "p", "p-003", { status: "done", closed: "2027-03-04" });
  writeTask(home, "p", "p-004", { due: "2027-03-10" });
  home.write("projects/p/README.md", "# P\n\n## Goals\n\nShip it\n\n## Notes\n\nOther\n");
  writeSession(home, "codex", "2027-03-09T22:00:00+08:00", "Plan", "Planned");
  writeSession(home, "claude", "2027-03-10T23:30:00+08:00", "Finish p-001", "It is finished");
  writeSession(home, "claude", "2027-03-10T23:40:00+08:00", "Brief me", "A retelling", ["/evening-briefing"]);
  await home.tool("report_write", { title: "Morning briefing", body: "The plan", day: "2027-03-10" });

  const late = await readDay(home.open(), "evening", at("2027-03-11T00:20"));
  assert.deepEqual([late.date, late.weekday, idsOf(late.closed), idsOf(late.due_today)], ["2027-03-10", "Wednesday", [
    "p-002",
    "p-001",
  ], ["p-004"]]);
  assert.deepEqual(late.sessions.shown.map(({ outcome, tasks }) => [outcome, tasks]), [["It is finished", ["p-001"]]]);
  assert.equal(late.reports.shown[0]!.title, "Morning briefing");
  const morning = await readDay(home.open(), "morning", at("2027-03-11T04:30"));
  assert.deepEqual([morning.date, morning.since, idsOf(morning.overdue)], ["2027-03-11", "2027-03-10", ["p-004"]]);
  const week = await readDay(home.open(), "week", at("2027-03-11T00:20"));
  assert.deepEqual([week.since, week.closed.total, week.sessions.total], ["2027-03-04", 3, 2]);
  assert.deepEqual(week.goals?.shown, [{ path: "projects/p/README.md", text: "Ship it" }]);
});
