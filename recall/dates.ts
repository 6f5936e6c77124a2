/** The days that a question names. A question to memory looks back, so "Tuesday" and "in May" are the last ones. @module */
import type { ParsedComponents, ParsedResult } from "chrono-node";

/** From one day to another, both included, as `2026-05-04`. */
export interface Period {
  first: string;
  last: string;
}

/** Every day. */
export const ALL_TIME: Period = { first: "0000-01-01", last: "9999-12-31" };

/** The periods in a text, and the text without the words that named them. */
export interface Dated {
  periods: Period[];
  rest: string;
}

type Day = Temporal.PlainDate;
type Span = [first: Day, last: Day];
type Unit = "days" | "weeks" | "months" | "years";

const MONTH = "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|" +
  "oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";
const WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const WEEKDAY = WEEKDAYS.join("|");
/** What any date has. Without it the parser is not loaded, and "now", "sun" or "for 3 days" stay words. */
const HINT = new RegExp(
  String.raw`\b(?:${MONTH}|${WEEKDAY}|today|yesterday|tonight|ago|` +
    String
      .raw`(?:last|this) (?:night|morning|afternoon|evening|mon|tue|wed|thu|fri|sat|sun)|\d{4}[-/]\d\d?|\d\d?/\d\d?/\d{2,4})\b`,
  "i",
);
const COUNTS = "one two three four five six seven eight nine ten eleven twelve".split(" ");

function whole(unit: Unit, day: Day): Span {
  const first = day.subtract({
    days: { days: 1, weeks: day.dayOfWeek, months: day.day, years: day.dayOfYear }[unit] - 1,
  });
  return [first, first.add({ [unit]: 1 }).subtract({ days: 1 })];
}

const unitOf = (word: string): Unit => `${word.toLowerCase()}s` as Unit;

/** Periods that the parser takes for a single day, or does not know. */
const PHRASES: [RegExp, (today: Day, ...groups: string[]) => Span][] = [
  [
    new RegExp(String.raw`\b(${WEEKDAY}),? (?:of )?last week\b|\blast week,? (?:on )?(${WEEKDAY})\b`, "gi"),
    (today, before, after) =>
      whole("days", today.add({ days: WEEKDAYS.indexOf((before ?? after).toLowerCase()) - today.dayOfWeek - 6 })),
  ],
  [
    new RegExp(
      String.raw`\b(?:last|past) (\d{1,3}|few|couple(?: of)?|${COUNTS.join("|")}) (day|week|month|year)s?\b`,
      "gi",
    ),
    (today, count, unit) => [
      today.subtract({ [unitOf(unit)]: Number(count) || COUNTS.indexOf(count.toLowerCase()) + 1 || 3 }),
      today,
    ],
  ],
  [
    /\b(?:past|in the last) (week|month|year)\b(?! of)/gi,
    (today, unit) => [today.subtract({ [unitOf(unit)]: 1 }), today],
  ],
  [
    /\b(this|last) (week|month|year)\b(?! of)/gi,
    (today, which, unit) => whole(unitOf(unit), today.subtract({ [unitOf(unit)]: /last/i.test(which) ? 1 : 0 })),
  ],
  [/\b(?:this|last|over the|at the) weekend\b(?! of| before)/gi, (today) => {
    const saturday = today.subtract({ days: today.dayOfWeek % 7 + 1 });
    return [saturday, saturday.add({ days: 1 })];
  }],
  [
    /(?<=\b(?:in|during|since|before|after|until|summer|winter|spring|autumn|fall)(?: of)? |\bin \d{4} (?:and|or) |^(?=\d+$))((?:19|20)\d\d)\b(?![-/.]\d)/gi,
    (_, year) => whole("years", new Temporal.PlainDate(Number(year), 1, 1)),
  ],
  [
    /(?<![\w./-])((?:19|20)\d\d)-(0[1-9]|1[0-2])(?![\w/-])/g,
    (_, year, month) => whole("months", new Temporal.PlainDate(Number(year), Number(month), 1)),
  ],
  [
    /((?:19|20)\d\d)[年년] ?(0?[1-9]|1[0-2])[月월](?: ?(0?[1-9]|[12]\d|3[01])[日号일])?/g,
    (_, year, month, day) =>
      whole(day ? "days" : "months", Temporal.PlainDate.from({ year: +year, month: +month, day: +(day ?? 1) })),
  ],
  [new RegExp(String.raw`\blast (${MONTH})\b(?!,? \d)`, "gi"), (today, name) => {
    const month = "janfebmaraprmayjunjulaugsepoctnovdec".indexOf(name.slice(0, 3).toLowerCase()) / 3 + 1;
    return whole("months", new Temporal.PlainDate(today.year - (month < today.month ? 0 : 1), month, 1));
  }],
];

/** Wordings that the parser misreads, and what it reads right. */
const REWORDINGS: [RegExp, string][] = [
  [/\b(?:morning|afternoon|evening|night) of\b/gi, "of"],
  [new RegExp(String.raw`\b(?:start|beginning|end) of (?=(?:${MONTH})\b)`, "gi"), "in "],
  [new RegExp(String.raw`\b(?:${WEEKDAY}|weekend) (before|after) (?=\d|(?:${MONTH})\b)`, "gi"), "week $1 "],
  [new RegExp(String.raw`\bbetween ((?:\w+ )?(?:${MONTH}|\w+day|[\d-]+)(?:,? \d\w*){0,2}) and\b`, "gi"), "from $1 to"],
];

function spanOf(parts: ParsedComponents, text: string, today: Day): Span {
  let day = Temporal.PlainDate.from({ year: parts.get("year")!, month: parts.get("month")!, day: parts.get("day")! });
  const unit = /\b(week|month|year)s? ago/i.exec(text)?.[1];
  if (unit) return whole(unitOf(unit), day);
  if (parts.isCertain("weekday") && !parts.isCertain("day")) {
    const back = (today.dayOfWeek - day.dayOfWeek + 7) % 7;
    return whole("days", today.subtract({ days: back === 0 && /last/i.test(text) ? 7 : back }));
  }
  if (!parts.isCertain("year") && parts.isCertain("month")) {
    day = day.with({ year: today.year });
    if (Temporal.PlainDate.compare(day, today) > 0) day = day.subtract({ years: 1 });
  }
  // The parser gives the far end of "the week before 9 June".
  const side = /\bweek (before|after)\b/i.exec(text)?.[1]?.toLowerCase();
  if (side) return side === "before" ? [day, day.add({ days: 6 })] : [day.subtract({ days: 6 }), day];
  return whole(parts.isCertain("month") && !parts.isCertain("day") ? "months" : "days", day);
}

/** Nothing is written on a day to come, and a month's name alone is as likely a person or a verb. */
function isDate({ text, index, start }: ParsedResult, question: string): boolean {
  if (!HINT.test(text) || /\bnext\b/i.test(text) || Math.abs(start.get("year")! - 2000) > 500) return false;
  if (!new RegExp(`^(?:${MONTH})$`, "i").test(text)) return true;
  const before = question.slice(0, index);
  return text === question.trim() ||
    /\b(?:in|of|during|since|before|after|until|last|this|early|mid|late)[ -]$/i.test(before) ||
    new RegExp(String.raw`\bin (?:${MONTH}) (?:and|or) $`, "i").test(before);
}

/** `lead` is the text before the date, whose last word may turn it into all the time on one side of it. */
function periodOf([first, last]: Span, lead: string, today: Day): Period {
  const side = /\b(since|after|before|until)(?: the)? *$/i.exec(lead)?.[1]?.toLowerCase();
  if (side === "before") return { first: ALL_TIME.first, last: first.subtract({ days: 1 }).toString() };
  if (side === "after") return { first: last.add({ days: 1 }).toString(), last: today.toString() };
  return {
    first: side === "until" ? ALL_TIME.first : first.toString(),
    last: (side === "since" ? today : last).toString(),
  };
}

/** The periods that a text names, for somebody whose date is `today`. */
export async function datesIn(text: string, today: Day): Promise<Dated> {
  const periods: Period[] = [];
  const add = (span: Span, lead: string): void => void periods.push(periodOf(span, lead, today));
  let rest = text;
  for (const [pattern, resolve] of PHRASES) {
    rest = rest.replace(pattern, (_, ...groups) => {
      add(resolve(today, ...groups), rest.slice(0, groups.at(-2)));
      return " ";
    });
  }
  if (!HINT.test(rest)) return { periods, rest };
  for (const [pattern, better] of REWORDINGS) rest = rest.replace(pattern, better);
  const { casual } = await import("chrono-node/en");
  // The parser counts in the machine's zone, so it is told that the user's date is the date there.
  const found = casual.parse(rest, new Date(today.year, today.month - 1, today.day, 12));
  for (const result of found.filter((result) => isDate(result, rest)).reverse()) {
    const last = spanOf(result.end ?? result.start, result.text, today)[1];
    // The start of "March to May 2023" is the last March before its end.
    const [first] = spanOf(result.start, result.text, result.end ? last : today);
    const before = rest.slice(0, result.index);
    add([first, last], before);
    rest = `${before} ${rest.slice(result.index + result.text.length)}`;
  }
  return { periods, rest };
}
