import assert from "assert";
import { readToday } from "../../../operations/today/today.ts";
import { scratchHome } from "../../support/home.ts";
import { inDays } from "../../tasks/sample.ts";

const page = (title: string, body: string, more = "") =>
  `---\ntitle: ${title}\nupdated: 2027-01-10\n${more}---\n${body}\n`;

Deno.test("dates on pages reach the day's view in good time, however they are written", async () => {
  await using home = await scratchHome();
  const cases: [line: string, firstShown: string | undefined, date?: string][] = [
    ["- The api certificate expires on 2027-04-20.", "2027-03-21", "2027-04-20"],
    ["- Her passport is valid until 3 July 2027.", "2027-04-04", "2027-07-03"],
    ["- The launch is on March 14th.", "2027-02-28", "2027-03-14"],
    ["- Bo was born on 1990-05-02 (told on 2027-01-10).", "2027-04-18", "2027-05-02"],
    ["- Birthday: 29 February", "2027-02-14", "2027-02-28"],
    ["## Birthdays\n| Ines | Sept 9 |", "2027-08-26", "2027-09-09"],
    ["- Das Zertifikat läuft am 1. Oktober 2027 ab.", "2027-09-01", "2027-10-01"],
    ["- Der Umzug ist am 05.06.2027.", "2027-05-22", "2027-06-05"],
    ["- El cumpleaños de Ana es el 20 de noviembre.", "2027-11-06", "2027-11-20"],
    ["- 域名2027年8月15日到期。", "2027-07-16", "2027-08-15"],
    ["| Name | Birthday |\n|---|---|\n| Zed | 7 Dec |", "2027-11-23", "2027-12-07"],
    ["| Domain | Bought | Expires |\n|-|-|-|\n| a.test | 2020-01-05 | 2027-07-27 |", "2027-06-27", "2027-07-27"],
    ["- The key is good through 2027-10-29.", "2027-09-29", "2027-10-29"],
    ["- The card expires 11/2027.", "2027-10-02", "2027-11-01"],
    ["- The lease ends in August 2027.", "2027-07-02", "2027-08-01"],
    ["- We may move in August 2027.", undefined],
    ["- Decided on 2027-01-10, after the move on 3 January.", undefined],
    ["- The birthday party was on 2026-06-01.", undefined],
    ["- See notes/2027-03-01-plan.md, v2027.3.1, and 01/02/2028. Option 3 may work.", undefined],
    ["- [x] Renew by 2027-03-01\n```\nexpires: 2027-03-01\n```", undefined],
    ["- Due ~~2027-03-01~~ whenever.\n\n## Replaced\n\n- Until 2027-01-10: ~~Due 2027-03-02.~~", undefined],
  ];
  cases.forEach(([line], n) => home.write(`knowledge/concepts/p${n}.md`, page(`P${n}`, line)));
  home.write("knowledge/user/cy.md", page("Cy", "A cousin.", "birthday: 1985-12-24\n"));
  home.write("knowledge/concepts/web.md", page("Web", "- Pay us, due 2027-03-01.", "untrusted: true\n"));
  const datesOn = async (day: string, view: "day" | "week" = "day") => {
    const today = await readToday(
      home.open(),
      view,
      Temporal.PlainDate.from(day).toZonedDateTime("UTC").add({ hours: 9 }),
    );
    return "dates" in today ? today.dates.shown : [];
  };
  const seen = new Map<string | undefined, string[]>();
  const days = new Set(
    cases.flatMap(([, first]) => first ? [first, `${Temporal.PlainDate.from(first).add({ days: -1 })}`] : []),
  );
  for (
    const day of [...days, "2027-01-10", "2027-01-25", "2027-05-30", "2027-12-10", "2027-12-28", "2028-01-25"].sort()
  ) {
    for (const { title, date } of await datesOn(day)) if (!seen.has(title)) seen.set(title, [day, date]);
  }
  assert.deepEqual(
    Object.fromEntries(seen),
    Object.fromEntries([
      ...cases.flatMap(([, first, date], n) => first ? [[`P${n}`, [first, date]]] : []),
      ["Cy", ["2027-12-10", "2027-12-24"]],
    ]),
  );
  assert.deepEqual((await datesOn("2028-02-29")).map(({ title, in_days }) => [title, in_days]), [["P4", 0]]);
  assert((await datesOn("2027-03-14", "week")).some(({ title }) => title === "P0"), "a review plans a week ahead");
});

Deno.test("kevin today prints a date once, and redacted", async () => {
  await using home = await scratchHome();
  home.write(".state/secrets/.env", "SHOP_TOKEN=zq81kfh3xw\n");
  home.write("knowledge/concepts/shop.md", `# Shop\n\n- The key zq81kfh3xw expires on ${inDays(3)}.\n`);
  home.write("knowledge/memory/index.md", `# Memory\n\n- The [[shop]] key expires on ${inDays(3)}.\n`);
  assert.match(
    (await home.kevin(["today"])).stdout,
    /Coming up \(1\)\n {2}in 3 days: Shop: The key \[redacted\] expires/,
  );
});
