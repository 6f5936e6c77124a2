import assert from "assert";
import { parseQuickTask } from "../../../tasks/edit/quick_add.ts";
import { scratchHome } from "../../support/home.ts";
import { inDays } from "../sample.ts";

const WEDNESDAY = Temporal.ZonedDateTime.from("2027-03-10T09:00[Europe/Berlin]");

async function parts(line: string): Promise<string> {
  const { title, due, repeat } = await parseQuickTask(line, {}, WEDNESDAY);
  return [title, due, repeat].filter(Boolean).join(" | ");
}

Deno.test("a line gives its date and repeat, and the rest is the title", async () => {
  const cases = {
    "Buy milk tomorrow": "Buy milk | tomorrow",
    "Buy milk, tomorrow at 3pm": "Buy milk | tomorrow at 3pm",
    "Tomorrow: buy milk": "buy milk | tomorrow",
    "Call Bob tomorrow at 10am about the lease": "Call Bob about the lease | tomorrow at 10am",
    "Call Bob on Friday about the lease": "Call Bob about the lease | on friday",
    "Call May at 5": "Call May | at 5",
    "Call mum tonight": "Call mum | tonight",
    "Pay the bill by next friday": "Pay the bill | by next friday",
    "Pay the bill by 5pm": "Pay the bill | by 5pm",
    "Pay the bill by the end of the month": "Pay the bill | by the end of the month",
    "Pay the bill on the 15th": "Pay the bill | on the 15th",
    "Renew passport in 2 weeks": "Renew passport | in 2 weeks",
    "Dentist 5 April 14:30": "Dentist | 5 april 14:30",
    "File taxes 2027-04-15": "File taxes | 2027-04-15",
    "Book a table for Friday": "Book a table for Friday | friday",
    "Water the plants every friday": "Water the plants | every friday",
    "Stand-up every weekday at 9:30": "Stand-up | every weekday at 9:30",
    "Pay rent on the 1st of every month": "Pay rent | the 1st of every month",
    "Change the filter 3 months after done": "Change the filter | 3 months after done",
    "Bins every 2 weeks starting monday": "Bins | monday | every 2 weeks",
    "Bins every 2 weeks from monday": "Bins | monday | every 2 weeks",
    "Every friday from the garage, take the bins out": "from the garage, take the bins out | every friday",
    "Every week starting monday": "monday | every week",
    "Bins tomorrow every week": "Bins | tomorrow | every week",
    "Timesheet on fridays at 4pm": "Timesheet | fridays at 4pm",
    "Timesheet fridays": "Timesheet | fridays",
    "Sprint review biweekly starting april 8": "Sprint review | april 8 | biweekly",
    "Run every sunday with Jo": "Run with Jo | every sunday",
    "Call Bob friday about the lease": "Call Bob about the lease | friday",
    "tomorrow at 9 call the bank": "call the bank | tomorrow at 9",
    "Friday 3pm dentist": "dentist | friday 3pm",
    "Day after tomorrow call the plumber": "call the plumber | day after tomorrow",
    "Send slides tues #work p1": "Send slides #work p1 | tues",
    "Send slides by friday EOD": "Send slides | by friday eod",
    "Follow up in a couple of days": "Follow up | in a couple of days",
    "Lunch friday 11-1pm": "Lunch friday 11-1pm | friday 11am",
    "Team sync 3-4pm tomorrow": "Team sync 3-4pm tomorrow | 3pm tomorrow",
    "Back up weekly": "Back up | weekly",
    "Stretch every day until friday": "Stretch | every day until friday",
  };
  const found = {};
  for (const line of Object.keys(cases)) found[line] = await parts(line);
  assert.deepEqual(found, cases);
  await assert.rejects(parts("Pay by 4/5"), /ambiguous/);
});

Deno.test("words that only look like a date stay in the title", async () => {
  const lines = [
    "Call May",
    "Tomorrow",
    "Read chapter 3/4",
    "Read John 3:16",
    "Look at 3 flats",
    "Plan the Friday demo",
    "Plan the weekend",
    "Monday report",
    "Type up the notes from Monday",
    "Sit in the sun",
    "Upgrade to 2.1",
    "Test on 2.1",
    "Buy 2 weeks of food",
    "Write the weekly report",
    "Plan movie night",
    "Review today's notes",
    "Fix issue 12",
    "Order 6 march flags",
    "Shop on Black Friday",
    "Check every day's log",
    "Post-mortem 2026-11-02",
    "Work every friday from home",
    "Pick the first from 4/5",
    "Finish the weekly",
    "Work on the 2nd draft",
    "Delay it by 2 days",
    "Watch Friday Night Lights",
    "Read The Day After Tomorrow",
    "Read pages 3-4",
    "Find a sitter for Fridays",
    "Friday with Jo",
    "#home",
  ];
  assert.deepEqual(await Promise.all(lines.map(parts)), lines);
});

Deno.test("task add and task list, with times, duplicates, children and the day of closing", async () => {
  await using home = await scratchHome();
  const run = async (...args: string[]) => {
    const { stdout, stderr } = await home.kevin(["task", ...args]);
    return stdout + stderr;
  };
  assert.equal(await run("add", "Buy", "milk", "tomorrow"), `in-001 P2 Buy milk (inbox, due ${inDays(1)})\n`);
  assert.match(await run("add", "buy  MILK!"), /An open task has that title: in-001.*--force/);
  assert.match(await run("list"), /^in-001 .*\n1 task\.\n$/);

  const create = (input: object) => home.tool("task_create", { project: "garden", ...input });
  const epic = await create({ title: "Pond", type: "epic", due: "today", priority: "P0" });
  const late = await create({ title: "Dig", due: "today at 3pm", parent: epic.id, project: undefined });
  await create({ title: "Measure", due: "today 9am", priority: "P3", parent: "GA-1" });
  assert.match(home.read(late.path), new RegExp(`^due: ${inDays(0)}T15:00$`, "m"));
  assert.match((await home.kevin(["today"])).stdout, /ga-003 P3 Measure {2}at 09:00\n.*Dig {2}at 15:00\n.*Pond\n/);
  assert.match(await run("list", "Garden"), /\n3 tasks\./);
  assert.match(await run("list", "milk"), /^in-001 .*\n1 task\./);
  const moved = await home.tool("task_update", { id: late.id, due: "4pm" });
  assert.deepEqual([moved.due, moved.due_time], [inDays(0), "16:00"]);
  const dueAfter = async (due: string) => {
    await home.tool("task_update", { id: late.id, due });
    return /^due: (.*)/m.exec(home.read(late.path))?.[1];
  };
  assert.equal(await dueAfter("tomorrow"), `${inDays(1)}T16:00`);
  assert.equal(await dueAfter("tomorrow"), inDays(1));

  for (const project of ["gardne", "Gardens", "gar den", "gärden"]) {
    await assert.rejects(create({ project, title: "Weed" }), /Did you mean garden\?/);
  }
  await assert.rejects(home.tool("task_move", { id: "in-001", project: "graden" }), /Did you mean garden\?/);
  await assert.rejects(home.tool("task_query", { project: "graden" }), /Did you mean garden\?$/);
  await assert.rejects(create({ title: "Buy milk" }), /in-001/);
  assert.match((await create({ project: "warden", title: "Call", force: true })).path, /warden/);
  for (const project of ["taxes-2026", "taxes-2027", "plan-a", "plan-b"]) {
    await create({ project, title: `File ${project}` });
  }
  assert.match((await create({ project: "work", title: "Dig" })).notices[0], /similar task is open: ga-002/);

  await assert.rejects(home.tool("task_update", { id: epic.id, parent: late.id }), /its own parent/);
  assert.equal((await home.tool("task_query", { parent: "ga-1" })).total, 2);
  await assert.rejects(home.tool("task_close", { id: late.id, on: "tomorrow" }), /still to come/);
  assert.equal((await home.tool("task_close", { id: late.id, on: "3 days ago" })).closed, inDays(-3));
  assert.match(await run("get", epic.id), /Children, 1 finished \(2\)\n {2}ga-003 .*\n {2}ga-002 .*done/);
  assert.match(await run("close", epic.id), /It still has 1 open child task: ga-003\./);
  assert.equal((await create({ title: "Dig" })).title, "Dig");
});
