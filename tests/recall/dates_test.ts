import assert from "assert";
import { datesIn } from "../../recall/mod.ts";

const THURSDAY = Temporal.PlainDate.from("2026-02-12");

async function periodsIn(text: string): Promise<string> {
  const { periods } = await datesIn(text, THURSDAY);
  return periods.map(({ first, last }) => first === last ? first : `${first} ${last}`).join();
}

Deno.test("a date in a question is the last such day or period", async () => {
  const cases = {
    "last Tuesday": "2026-02-10",
    "on Friday": "2026-02-06",
    "last Thursday": "2026-02-05",
    "the day before yesterday": "2026-02-10",
    "March 4th at 3pm": "2025-03-04",
    "after 4 Feb": "2026-02-05 2026-02-12",
    "4 to 6 February": "2026-02-04 2026-02-06",
    "3 days ago": "2026-02-09",
    "two weeks ago": "2026-01-26 2026-02-01",
    "last week": "2026-02-02 2026-02-08",
    "Tuesday last week": "2026-02-03",
    "last week on Sunday": "2026-02-08",
    "the week before 9 June 2023": "2023-06-02 2023-06-08",
    "the week after 9 June 2023": "2023-06-10 2023-06-16",
    "the Friday before July 15, 2023": "2023-07-08 2023-07-14",
    "at the end of March": "2025-03-01 2025-03-31",
    "in March or April": "2025-04-01 2025-04-30,2025-03-01 2025-03-31",
    "in 2022 and 2023": "2022-01-01 2022-12-31,2023-01-01 2023-12-31",
    "last weekend": "2026-02-07 2026-02-08",
    "in the last 3 days": "2026-02-09 2026-02-12",
    "last month": "2026-01-01 2026-01-31",
    "in May": "2025-05-01 2025-05-31",
    "last December": "2025-12-01 2025-12-31",
    "in May 2023": "2023-05-01 2023-05-31",
    "on the evening of 7 July, 2023?": "2023-07-07",
    "between March and May 2023": "2023-03-01 2023-05-31",
    "since January": "2026-01-01 2026-02-12",
    "before 2023-05-04": "0000-01-01 2023-05-03",
    "port 8080 in 2024": "2024-01-01 2024-12-31",
    "2024-02": "2024-02-01 2024-02-29",
    "on 5/4/2023": "2023-05-04,2023-04-05",
    "on 25/4/2023": "2023-04-25",
    "on 4/25/2023": "2023-04-25",
    "on 2023/05/04": "2023-05-04",
    "2023年5月4日": "2023-05-04",
  };
  for (const [text, period] of Object.entries(cases)) assert.equal(await periodsIn(text), period, text);
});

Deno.test("names, verbs, numbers and days to come are not taken for dates", async () => {
  const texts = ["May I ask June", "we march now", "the sun", "for 3 days", "v1.2.3", "2026-13-45", "due next Friday"];
  for (const text of texts) assert.equal(await periodsIn(text), "", text);
});
