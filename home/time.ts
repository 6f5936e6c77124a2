/** Relates times in epoch milliseconds to days. @module */

/** The milliseconds in 24 hours. */
export const DAY_MS = 86_400_000;

/** The day, as `YYYY-MM-DD`, that a time falls on in a time zone. */
export function dayAt(time: number, zone: string): string {
  return new Date(time).toTemporalInstant().toZonedDateTimeISO(zone).toPlainDate().toString();
}
