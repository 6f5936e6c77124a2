import { readText } from "./files.ts";
import type { Home } from "./home.ts";
import { LAYOUT } from "./layout.ts";
import { clip } from "./text.ts";

/** The agent's name and emoji when `IDENTITY.md` gives none. */
export const DEFAULT_AGENT = { name: "Kevin", emoji: "🍌" } as const;

/** The labels that Kevin reads, and others that head a table's columns beside them. */
const COLUMN_HEADING = /^(?:name|emoji|role|time[ _-]?zone|tz)$/i;

function unquoted(text: string | undefined): string | undefined {
  return text?.trim().replace(/^([`"'])(.*)\1$/, "$2") || undefined;
}

/** The cell beside a label in a table, or below it when the labels head the columns. */
function valueInTable(text: string, label: RegExp): string | undefined {
  const rows = text.split("\n").filter((line) => line.includes("|") && /[^\s|:-]/.test(line))
    .map((line) => line.trim().replace(/^\|/, "").split("|").map((cell) => cell.replaceAll("*", "").trim()));
  for (const [at, cells] of rows.entries()) {
    const column = cells.findIndex((cell) => label.test(cell));
    if (column < 0) continue;
    const headsColumns = cells.filter((cell) => COLUMN_HEADING.test(cell)).length > 1 || !cells[column + 1];
    return unquoted(headsColumns ? rows[at + 1]?.[column] : cells[column + 1]);
  }
}

/** The value of a line such as `- Name: Kevin`, `**Name:** Kevin` or `| Name | Kevin |`. `label` is a pattern. */
export function labelledValue(text: string, label: string): string | undefined {
  const line = new RegExp(`^[\\uFEFF \\t*_+•>#-]*(?:${label})[*_ \\t\\xA0]*[:：=](?:[*_]+(?=\\s))?(.*)$`, "im").exec(
    text,
  );
  return line ? unquoted(line[1]) : valueInTable(text, new RegExp(`^(?:${label}):?$`, "i"));
}

/** The agent's name and emoji, from `IDENTITY.md`. */
export function readAgent(home: Home): { name: string; emoji: string } {
  const text = readText(home, LAYOUT.identity) ?? "";
  return {
    name: labelledValue(text, "Name") ?? DEFAULT_AGENT.name,
    emoji: labelledValue(text, "Emoji") ?? DEFAULT_AGENT.emoji,
  };
}

const ZONE_LABEL = "(?:(?:my|home|local) )?(?:time[ \\xA0_-]?zone|tz)";
const OFFSET = /(?:(?:UTC|GMT) ?\(?|^)([+-]) ?(\d\d?)(?::?([0-5]\d)|\.(5|75))?(?![\d:]|\.\d)/i;

/** The zone in text such as `Paris (Europe/Paris)`, `America/New York` or `UTC +9`, as Temporal names it. */
function zoneIn(written: string): string | undefined {
  const text = written.slice(0, 200).normalize("NFKC").replace(/[−–]/g, "-").replace(/[*`]/g, "").trim();
  const [first, ...more] = /[a-z]+\/.*/i.exec(text.replace(/ ?\/ ?/g, "/"))?.[0].match(/[\w/+-]+/g) ?? [];
  const named = [0, 1, 2].map((count) => [first, ...more.slice(0, count)].join("_")).find(isTimeZone);
  if (named) return named;
  const [, sign, hours, minutes, fraction] = OFFSET.exec(text) ?? [];
  const offset = sign &&
    `${sign}${hours!.padStart(2, "0")}:${minutes ?? (fraction ? Number(`.${fraction}`) * 60 : "00")}`;
  // `UTC 9` and `GMT/BST` do not mean the zone of their first word.
  return [offset ?? /^[a-z]\w*(?= *(?:[(,.;#<]|- \D|$))/i.exec(text)?.[0] ?? ""].find(isTimeZone);
}

/** The time zone that `USER.md` names. One that cannot be read is returned as it is written, for the banner. */
export function statedTimeZone(home: Home): string | undefined {
  const text = readText(home, LAYOUT.user) ?? "";
  const labelled = labelledValue(text, ZONE_LABEL);
  if (labelled) return isTimeZone(labelled) ? labelled : zoneIn(labelled) ?? labelled;
  // The zone may also follow the words in a sentence, or be on the line below a heading.
  const following = /\b(?:time[ _-]?zone|tz)[*_: ]{0,8}(?:\r?\n|[-–—] |\bis )\s{0,40}([^\s#].*)/i.exec(text)?.[1];
  return following && (zoneIn(following) ?? (following.includes(":") ? undefined : following));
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

/** What to tell the user if `USER.md` names a time zone that is not known. */
export function unknownZoneWarning(home: Home): string | undefined {
  const stated = statedTimeZone(home);
  if (stated === undefined || isTimeZone(stated)) return undefined;
  return `The time zone "${
    clip(stated, 60)
  }" in ${LAYOUT.user} is not known, so ${Temporal.Now.timeZoneId()} is used. ` +
    "Give one such as Europe/Paris.";
}
