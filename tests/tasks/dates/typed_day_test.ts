import assert from "assert";
import { UsageError } from "../../../home/error.ts";
import { parseTypedDay } from "../../../tasks/dates/typed_day.ts";

const WEDNESDAY = Temporal.ZonedDateTime.from("2027-03-10T09:00[Europe/Berlin]");

Deno.test("a date typed as people do means one day", async () => {
  const cases = {
    "today": "2027-03-10",
    "Tomorrow": "2027-03-11",
    "yesterday": "2027-03-09",
    "friday": "2027-03-12",
    " by Fri ": "2027-03-12",
    "friday at 5pm": "2027-03-12",
    "tomorrow at 10.30": "2027-03-11",
    "wednesday": "2027-03-10",
    "monday": "2027-03-15",
    "this monday": "2027-03-15",
    "next monday": "2027-03-15",
    "next friday": "2027-03-19",
    "last friday": "2027-03-05",
    "in 2 weeks": "2027-03-24",
    "in three days": "2027-03-13",
    "2 weeks": "2027-03-24",
    "the day after tomorrow": "2027-03-12",
    "a week from friday": "2027-03-19",
    "two days after tomorrow.": "2027-03-13",
    "the 15th": "2027-03-15",
    "9th": "2027-04-09",
    "monday 15 march": "2027-03-15",
    "14.3.": "2027-03-14",
    "+3d": "2027-03-13",
    "next week": "2027-03-17",
    "in a month": "2027-04-10",
    "end of the week": "2027-03-12",
    "end of month": "2027-03-31",
    "end of next month": "2027-04-30",
    "march 5": "2028-03-05",
    "5th of April": "2027-04-05",
    "Apr 5, 2029": "2029-04-05",
    "2020-02-29": "2020-02-29",
    "2027/4/5": "2027-04-05",
    "25/04/2027": "2027-04-25",
    "4/25": "2027-04-25",
    "04.04.2027": "2027-04-04",
    "2027-04-05T23:30:00Z": "2027-04-06",
  };
  const found: Record<string, string> = {};
  for (const text of Object.keys(cases)) found[text] = await parseTypedDay(text, WEDNESDAY).catch(String);
  assert.deepEqual(found, cases);
});

Deno.test("a date means the user's day, whatever day it is on the machine", async () => {
  const instant = Temporal.Instant.from("2027-03-11T19:53Z");
  const at = (zone: string, text: string) => parseTypedDay(text, instant.toZonedDateTimeISO(zone));
  assert.deepEqual([await at("Asia/Singapore", "today"), await at("Asia/Singapore", "thursday")], [
    "2027-03-12",
    "2027-03-18",
  ]);
  assert.deepEqual([await at("Pacific/Honolulu", "today"), await at("Pacific/Honolulu", "thursday")], [
    "2027-03-11",
    "2027-03-11",
  ]);
});

Deno.test("hours count from the user's clock, over midnight and a clock change", async () => {
  const at = (time: string, text: string) =>
    parseTypedDay(text, Temporal.ZonedDateTime.from(`${time}[America/New_York]`));
  assert.equal(await at("2027-03-13T23:50", "in half an hour"), "2027-03-14");
  assert.equal(await at("2027-03-13T23:50", "in 24 hours"), "2027-03-15");
  assert.equal(await at("2027-03-13T23:50", "tomorrow"), "2027-03-14");
  assert.equal(await at("2027-03-14T00:20", "in 20 hours"), "2027-03-14");
  assert.equal(await at("2027-03-14T00:20", "this weekend"), "2027-03-14");
  assert.equal(await at("2027-11-07T00:20", "in 24 hours"), "2027-11-07");
});

Deno.test("months from a late day end on the last day of a shorter month", async () => {
  const late = Temporal.ZonedDateTime.from("2026-12-31T09:00[UTC]");
  const days = await Promise.all(
    ["in 2 months", "in two months", "next month", "in 30 days"].map((text) => parseTypedDay(text, late)),
  );
  assert.deepEqual(days, ["2027-02-28", "2027-02-28", "2027-01-31", "2027-01-30"]);
});

Deno.test("an ambiguous date gets a message with both readings", async () => {
  await assert.rejects(parseTypedDay("01/02/2028", WEDNESDAY), /ambiguous.*2028-01-02 or 2028-02-01/);
  await assert.rejects(parseTypedDay("4/5", WEDNESDAY), /ambiguous.*2027-04-05 or 2027-05-04/);
  await assert.rejects(parseTypedDay("monday 14 march", WEDNESDAY), /ambiguous.*2027-03-14 or 2027-03-15/);
  await assert.rejects(parseTypedDay("friday or monday", WEDNESDAY), /ambiguous/);
});

Deno.test("text that is not one day is refused", async () => {
  const texts = [
    "soon",
    "march",
    "in march",
    "march 2028",
    "2027-02-30",
    "13/13/2027",
    "1/2/28",
    "not friday",
    "5",
    "5pm",
    "",
  ];
  for (const text of texts) await assert.rejects(parseTypedDay(text, WEDNESDAY), UsageError, text);
});
