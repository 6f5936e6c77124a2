import assert from "assert";
import { parseRepeat } from "../../../tasks/repeats/rule.ts";
import { firstDay, nextDue, withDayKept } from "../../../tasks/repeats/schedule.ts";

/** The first days of a repeat that is set on `from`, when each task is done on its day. */
function daysOf(repeat: string, from: string, count: number): string {
  const days = [firstDay({ ...parseRepeat(repeat)!, interval: 1 }, from)];
  while (days.length < count) {
    const [rule, last] = [parseRepeat(repeat)!, days.at(-1)!];
    const next = nextDue(rule, last, last);
    if (!next) break;
    repeat = withDayKept(repeat, rule, last, next.day);
    days.push(next.day);
  }
  return days.map((day) => day.replace("2027-", "")).join(" ");
}

Deno.test("a repeat falls on the days that its words say", () => {
  const cases = {
    "every friday": "03-12 03-19 03-26",
    "Fridays": "03-12 03-19 03-26",
    "every week on Friday": "03-12 03-19 03-26",
    "every other friday": "03-12 03-26 04-09",
    "every 2 weeks": "03-10 03-24 04-07",
    "every two weeks on mon and thu": "03-11 03-22 03-25",
    "fortnightly": "03-10 03-24 04-07",
    "every mon, wed, fri at 9am": "03-10 03-12 03-15",
    "every weekday": "03-10 03-11 03-12 03-15",
    "mon-fri": "03-10 03-11 03-12 03-15",
    "every mon-thu": "03-10 03-11 03-15",
    "every saturday to monday": "03-13 03-14 03-15 03-20",
    "every mon/wed/fri": "03-10 03-12 03-15",
    "every 2 wks": "03-10 03-24",
    "every weekend": "03-13 03-14 03-20",
    "daily": "03-10 03-11 03-12",
    "every morning": "03-10 03-11 03-12",
    "every 10 days": "03-10 03-20 03-30",
    "every month": "03-10 04-10 05-10",
    "monthly on the 1st and 15th": "03-15 04-01 04-15",
    "every 15th": "03-15 04-15 05-15",
    "the 1st of every month": "04-01 05-01 06-01",
    "every last day of the month": "03-31 04-30 05-31",
    "every month on the last friday": "03-26 04-30 05-28",
    "every second tuesday of the month": "04-13 05-11 06-08",
    "first monday of each month": "04-05 05-03 06-07",
    "last working day of every month": "03-31 04-30 05-31 06-30 07-30",
    "quarterly": "03-10 06-10 09-10",
    "every year": "03-10 2028-03-10 2029-03-10",
    "every 5 april": "04-05 2028-04-05",
    "every year on the second sunday of may": "05-09 2028-05-14",
    "3 days after done": "03-10 03-13 03-16",
    "a month after completion": "03-10 04-10",
    "every 2 weeks when done": "03-10 03-24",
    "FREQ=WEEKLY;INTERVAL=2;BYDAY=FR": "03-12 03-26 04-09",
    "RRULE:FREQ=MONTHLY;BYDAY=-1FR": "03-26 04-30",
    "DTSTART:20270101;FREQ=MONTHLY;BYMONTHDAY=15": "03-15 04-15",
  };
  const found = Object.entries(cases).map(([repeat, days]) => [
    repeat,
    parseRepeat(repeat) && daysOf(repeat, "2027-03-10", days.split(" ").length),
  ]);
  assert.deepEqual(Object.fromEntries(found), cases);
  assert.equal(daysOf("every friday until 2027-03-19", "2027-03-10", 9), "03-12 03-19");
});

Deno.test("a late day of the month comes back after a short month", () => {
  assert.equal(daysOf("every month", "2027-01-31", 5), "01-31 02-28 03-31 04-30 05-31");
  assert.equal(daysOf("monthly at 9am until 2028-01-01", "2027-01-30", 4), "01-30 02-28 03-30 04-30");
  assert.equal(daysOf("every month", "2028-01-29", 3), "2028-01-29 2028-02-29 2028-03-29");
  assert.equal(daysOf("every month", "2027-02-28", 3), "02-28 03-28 04-28");
  assert.equal(daysOf("every 3 months", "2027-08-31", 4), "08-31 11-30 2028-02-29 2028-05-31");
  assert.equal(daysOf("every 15th and 30th", "2027-01-20", 5), "01-30 02-15 02-28 03-15 03-30");
  assert.equal(daysOf("yearly", "2028-02-29", 5), "2028-02-29 2029-02-28 2030-02-28 2031-02-28 2032-02-29");
});

Deno.test("a task that is done late or early keeps its schedule, unless it counts from being done", () => {
  const next = (repeat: string, done: string) => nextDue(parseRepeat(repeat)!, "2027-03-12", done);
  assert.deepEqual(next("every friday", "2027-03-09"), { day: "2027-03-19", missed: 0 });
  assert.deepEqual(next("every week", "2027-03-15"), { day: "2027-03-19", missed: 0 });
  assert.deepEqual(next("every 2 weeks", "2027-04-12"), { day: "2027-04-23", missed: 2 });
  assert.deepEqual(next("3 days after done", "2027-04-12"), { day: "2027-04-15", missed: 0 });
});

Deno.test("a repeat with any word that is not understood is refused", () => {
  const texts = [
    "often",
    "every",
    "every hour",
    "every 0 days",
    "every 32nd",
    "every 30 february",
    "every friday except holidays",
    "twice a week",
    "every week on the 15th",
    "every 5th monday",
    "every march",
    "friday after done",
    "every day at 25:00",
    "every day until soon",
    "every day for 3 times",
    "FREQ=DAILY;COUNT=3",
    "FREQ=HOURLY",
    "every 2",
    "every 3 fridays except",
    "every 29th and 30th",
  ];
  assert.deepEqual(texts.filter(parseRepeat), []);
});
