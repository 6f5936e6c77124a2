import assert from "assert";
import ICAL from "ical.js";
import { existsSync } from "node:fs";
import { scratchHome } from "../../support/home.ts";
import { writeTask } from "../sample.ts";

Deno.test("another library reads the exported calendar as the tasks are", async () => {
  await using home = await scratchHome({ timeZone: "America/New_York" });
  const title = `Tea, cake; \\n END:VEVENT ${"成🍌".repeat(30)}`;
  const description = "One\nEND:VEVENT\nBEGIN:VALARM\u0007 kumquat-4471-tango";
  const create = (input: object) => home.tool("task_create", { project: "p", ...input });
  await create({ title, description, due: "2031-03-07", labels: ["a;b"] });
  const call = await create({ title: "Call", due: "2031-07-01 15:00" });
  const run = await create({ title: "Run", due: "2031-03-07 9am", repeat: "every friday until 2031-03-14" });
  const rent = await create({ title: "Rent", due: "2031-01-30", repeat: "every month until 2031-12-31" });
  await create({ title: "Wages", due: "2031-01-31", repeat: "every month" });
  const putOff = await create({ title: "Put off", due: "2031-03-08", repeat: "every friday" });
  await create({ title: "Undated" });
  writeTask(home, "q", "q-002", { title: "Long done", due: "2020-03-07", status: "done", closed: "2020-03-07" });
  writeTask(home, "q", "q-001", { title: "Abroad", due: "2031-01-02T03:00:00+01:00" });

  const { stdout } = await home.kevin(["task", "export"], { env: { TZ: "Asia/Tokyo" } });
  assert(stdout.endsWith("END:VCALENDAR\r\n"));
  assert(stdout.split("\r\n").every((line) => !/\p{Cc}/u.test(line) && new TextEncoder().encode(line).length <= 75));
  const eventsIn = (text: string) =>
    new ICAL.Component(ICAL.parse(text)).getAllSubcomponents("vevent").map((part) => new ICAL.Event(part));
  const starts = (event) => {
    const days = event.iterator();
    return [days.next(), days.next(), days.next()].filter(Boolean)
      .map((time) => time.isDate ? `${time}` : time.toJSDate().toISOString().slice(0, 16)).join(" ");
  };
  const events = eventsIn(stdout);
  assert.deepEqual(events.map((event) => [event.summary, starts(event)]), [
    ["Abroad", "2031-01-02T02:00"],
    ["Rent", "2031-01-30 2031-03-30 2031-04-30"],
    ["Rent", "2031-02-28"],
    ["Wages", "2031-01-31 2031-02-28 2031-03-31"],
    // The clocks change between these two.
    ["Run", "2031-03-07T14:00 2031-03-14T13:00"],
    [title, "2031-03-07"],
    ["Put off", "2031-03-08"],
    ["Put off", "2031-03-14 2031-03-21 2031-03-28"],
    ["Call", "2031-07-01T19:00"],
  ]);
  assert.equal(events[5].description, `p-001, p, P2\n\n${description.replace("\u0007", "")}`);
  assert.equal(new Set(events.map(({ uid }) => uid)).size, events.length);

  await home.tool("task_close", { id: run.id });
  await using server = await home.server();
  const { path, tasks } = await server.tool("task_export");
  const cancelledIn = (text: string) =>
    eventsIn(text).filter(({ component }) => component.getFirstPropertyValue("status") === "CANCELLED");
  assert.deepEqual(cancelledIn(home.read(path)), []);
  const again = eventsIn(home.read(path)).find(({ summary }) => summary === "Run");
  assert.deepEqual([tasks, again.uid, starts(again)], [7, events[4].uid, "2031-03-14T13:00"]);

  await server.tool("task_close", { id: call.id });
  await server.tool("task_close", { id: rent.id, cancel: true });
  await server.tool("task_close", { id: putOff.id });
  await server.tool("task_export");
  const cancelled = cancelledIn(home.read(path));
  assert.deepEqual(cancelled.map(({ uid }) => uid).sort(), [1, 2, 6, 8].map((at) => events[at].uid).sort());
  assert(cancelled.every(({ uid, sequence }) => sequence >= events.find((event) => event.uid === uid).sequence));

  await home.kevin(["secret", "set", "DOOR"], { stdin: "kumquat-4471-tango" });
  assert(!existsSync(`${home.root}/${path}`));
  await server.tool("task_export");
  assert.doesNotMatch(home.read(path).replaceAll("\r\n ", ""), /kumquat/);
});
