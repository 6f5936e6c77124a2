import { readText } from "./files.ts";
import type { Home } from "./home.ts";
import { LAYOUT } from "./layout.ts";

/** The agent's name and emoji when `IDENTITY.md` gives none. */
export const DEFAULT_AGENT = { name: "Kevin", emoji: "🍌" } as const;

/** The value of a line such as `- Name: Kevin` or `**Name:** Kevin`. */
export function labelledValue(text: string, label: string): string | undefined {
  const line = new RegExp(`^[\\uFEFF \\t*_+-]*${label}[*_ ]*:(?:[*_]+(?=\\s))?(.*)$`, "im").exec(text);
  return line?.[1]?.trim().replace(/^([`"'])(.*)\1$/, "$2") || undefined;
}

/** The agent's name and emoji, from `IDENTITY.md`. */
export function readAgent(home: Home): { name: string; emoji: string } {
  const text = readText(home, LAYOUT.identity) ?? "";
  return {
    name: labelledValue(text, "Name") ?? DEFAULT_AGENT.name,
    emoji: labelledValue(text, "Emoji") ?? DEFAULT_AGENT.emoji,
  };
}

/** The time zone that `USER.md` names, as written. */
export function statedTimeZone(home: Home): string | undefined {
  return labelledValue(readText(home, LAYOUT.user) ?? "", "Time ?zone")?.split(/\s/)[0];
}

/** Whether Temporal knows this time zone. */
export function isTimeZone(name: string): boolean {
  try {
    Temporal.Now.zonedDateTimeISO(name);
    return true;
  } catch (error) {
    if (error instanceof RangeError) return false;
    throw error;
  }
}

/** The time zone in `USER.md` if it is valid, or else the machine's. The banner reports an invalid one. */
export function timeZone(home: Home): string {
  const stated = statedTimeZone(home);
  return stated !== undefined && isTimeZone(stated) ? stated : Temporal.Now.timeZoneId();
}

/** The current time in the user's time zone. */
export function now(home: Home): Temporal.ZonedDateTime {
  return Temporal.Now.zonedDateTimeISO(timeZone(home));
}
