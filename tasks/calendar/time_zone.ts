/** How many years of a zone's clock changes a calendar describes. */
const YEARS = 15;

function offsetOf(time: Temporal.ZonedDateTime): string {
  return time.offset.replaceAll(":", "");
}

function observance(before: Temporal.ZonedDateTime, after: Temporal.ZonedDateTime): string[] {
  const kind = after.offsetNanoseconds > before.offsetNanoseconds ? "DAYLIGHT" : "STANDARD";
  const start = after.withTimeZone(before.offset).toPlainDateTime().toString().replace(/[-:]/g, "");
  return [
    `BEGIN:${kind}`,
    `DTSTART:${start}`,
    `TZOFFSETFROM:${offsetOf(before)}`,
    `TZOFFSETTO:${offsetOf(after)}`,
    `END:${kind}`,
  ];
}

/** The VTIMEZONE of a zone from the start of a year on. The iCalendar library has no zone data, and Temporal does. */
export function describeZone(zone: string, year: number): string {
  const start = Temporal.PlainDate.from({ year, month: 1, day: 1 }).toZonedDateTime(zone);
  const lines = observance(start, start);
  const end = Temporal.Now.plainDateISO().year + YEARS;
  for (let at = start.getTimeZoneTransition("next"); at && at.year <= end; at = at.getTimeZoneTransition("next")) {
    lines.push(...observance(at.subtract({ seconds: 1 }), at));
  }
  return ["BEGIN:VTIMEZONE", `TZID:${zone}`, ...lines, "END:VTIMEZONE"].join("\r\n");
}
