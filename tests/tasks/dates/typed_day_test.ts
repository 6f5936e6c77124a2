import assert from "assert";
import { UsageError } from "../../../home/error.ts";
import { parseTypedDay, parseTypedWhen } from "../../../tasks/dates/typed_day.ts";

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
    "tues": "2027-03-16",
    "friday EOD": "2027-03-12",
    "cob friday": "2027-03-12",
    "next week friday": "2027-03-19",
    "in 3 business days": "2027-03-15",
    "in a couple of days": "2027-03-12",
    "tomorrow at 15h": "2027-03-11",
    "start of next month": "2027-04-01",
    "end of the quarter": "2027-03-31",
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
    "tomorrow at 25:00",
    "2027-04-05 13pm",
    "friday 3-4pm",
    "friday 3pm xyt",
    "",
  ];
  for (const text of texts) await assert.rejects(parseTypedDay(text, WEDNESDAY), UsageError, text);
});

Deno.test("a typed time is kept, on the user's clock", async () => {
  const cases = {
    "tomorrow at 3pm": "2027-03-11 15:00",
    "3 P.M. tomorrow": "2027-03-11 15:00",
    "at 5pm on friday": "2027-03-12 17:00",
    "Friday, 9:05am": "2027-03-12 09:05",
    "friday at 3": "2027-03-12 15:00",
    "friday 03:30": "2027-03-12 03:30",
    "friday 12am": "2027-03-12 00:00",
    "friday 14h30": "2027-03-12 14:30",
    "tomorrow at 10.30": "2027-03-11 10:30",
    "tomorrow noon": "2027-03-11 12:00",
    "tomorrow morning": "2027-03-11 09:00",
    "tomorrow evening at 7": "2027-03-11 19:00",
    "tonight": "2027-03-10 20:00",
    "friday at midnight": "2027-03-12 23:59",
    "5pm": "2027-03-10 17:00",
    "8am": "2027-03-11 08:00",
    "wednesday 8am": "2027-03-17 08:00",
    "today 8am": "2027-03-10 08:00",
    "in 90 minutes": "2027-03-10 10:30",
    "in 2 weeks at 9am": "2027-03-24 09:00",
    "end of month 17:00": "2027-03-31 17:00",
    "the 15th at 4 o'clock": "2027-03-15 16:00",
    "5 april 2027 at 8:15 pm": "2027-04-05 20:15",
    "2027-04-05 15:00": "2027-04-05 15:00",
    "2027-04-05T15:00": "2027-04-05 15:00",
    "2027-04-05T23:30:00Z": "2027-04-06 01:30",
    "2027-04-05T10:00:00-04:00": "2027-04-05 16:00",
    "friday 8pm EST": "2027-03-13 02:00",
    "friday 15:00 UTC": "2027-03-12 16:00",
    "3pm sat": "2027-03-13 15:00",
    "3pm next friday": "2027-03-19 15:00",
    "friday": "2027-03-12",
    "in three days": "2027-03-13",
  };
  const found = {};
  for (const text of Object.keys(cases)) {
    found[text] = await parseTypedWhen(text, WEDNESDAY).then(({ day, time = "" }) => `${day} ${time}`.trim(), String);
  }
  assert.deepEqual(found, cases);
});

Deno.test("a day in the past is the last such day", async () => {
  const texts = [
    "friday",
    "thu",
    "wednesday",
    "last friday",
    "the 15th",
    "25/12",
    "3 days ago",
    "28 december",
    "1 june",
    "last night",
  ];
  assert.deepEqual(await Promise.all(texts.map((text) => parseTypedDay(text, WEDNESDAY, "past"))), [
    "2027-03-05",
    "2027-03-04",
    "2027-03-10",
    "2027-03-05",
    "2027-02-15",
    "2026-12-25",
    "2027-03-07",
    "2026-12-28",
    "2026-06-01",
    "2027-03-09",
  ]);
});

Deno.test("months and years ago count back from today", async () => {
  const days = ["3 months ago", "a year ago", "2 weeks ago"].map((text) => parseTypedDay(text, WEDNESDAY, "past"));
  assert.deepEqual(await Promise.all(days), ["2026-12-10", "2026-03-10", "2027-02-24"]);
});
