/** Finds the time of day in a typed date or repeat, such as `at 3pm`, `15:30` or `morning`. @module */

/** The times that words stand for. Midnight ends the day that it is named with. */
const NAMED_TIMES: Record<string, string> = {
  morning: "09:00",
  noon: "12:00",
  midday: "12:00",
  afternoon: "15:00",
  evening: "18:00",
  night: "20:00",
  midnight: "23:59",
};
const NAMED = new RegExp(`(?:^| )(?:(?:at|by|in the) )?(${Object.keys(NAMED_TIMES).join("|")})(?= |$)`);
/** A bare number is a time only after `at`, and so is `10.30`, which could be a date. */
const CLOCK = new RegExp(
  String.raw`(?:^|,? |(?<=\d)t)(?<at>(?:at|@) ?)?(?:by )?(?<hour>\d\d?)(?:(?<mark>[:.h])(?<minute>\d\d)(?::\d\d)?)?` +
    String.raw`(?: ?(?<half>[ap])\.?m\.?|(?<oclock> o['’]?clock))?(?=[ ,]|$)`,
  "g",
);
const ZONE = /^ (?!(?:mon|tue|sat|oct|sept|next|last|at) ?)((?:utc|gmt) ?[+-][\d:]+|[+-]\d\d:?\d\d|utc|[a-z]{1,3}t)\b/;

/** Text without its time of day. */
export interface SplitTime {
  rest: string;
  /** Such as `15:00`. */
  time?: string;
  /** What follows the time and looks like a time zone, such as `utc` or `est`. */
  zone?: string;
}

function joined(before: string, after: string): string {
  return `${before} ${after}`.replace(/^[ ,]*(?:on )?|[ ,]+$/g, "").replace(/ +/g, " ");
}

/** Takes the time of day out of lower-case text. With no am or pm, an hour from 1 to 6 is in the afternoon. */
export function splitTime(typed: string): SplitTime {
  const text = typed.replace(/\btonight\b/, "today night").replace(/\blast night\b/, "yesterday night")
    .replace(/\bthis (?=morning|afternoon|evening)/, "today ").replace(/(?<=\bat \d\d?)h\b/, ":00");
  const named = NAMED.exec(text);
  const rest = named ? joined(text.slice(0, named.index), text.slice(named.index + named[0].length)) : text;
  const namedTime = named ? NAMED_TIMES[named[1]!] : undefined;
  for (const { 0: whole, index, groups } of rest.matchAll(CLOCK)) {
    const { at, hour, mark, minute = "00", half, oclock } = groups!;
    if (!(at || half || oclock || (mark && mark !== "."))) continue;
    if (Number(hour) > (half ? 12 : 23) || Number(minute) > 59) return { rest: typed };
    const isLate = half ? half === "p" : namedTime ? namedTime >= "12:00" : /^[1-6]$/.test(hour!);
    const hours = half || isLate ? Number(hour) % 12 + (isLate ? 12 : 0) : Number(hour);
    const after = rest.slice(index + whole.length);
    const zone = ZONE.exec(after);
    return {
      rest: joined(rest.slice(0, index), after.slice(zone?.[0].length)),
      time: `${String(hours).padStart(2, "0")}:${minute}`,
      zone: zone?.[1],
    };
  }
  return { rest, time: namedTime };
}
