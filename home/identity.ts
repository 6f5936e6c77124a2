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
  const line = new RegExp(`^[\\uFEFF \\t\\xA0*_+•>#-]*(?:${label})[*_ \\t\\xA0]*[:：=](?:[*_]+(?=\\s))?(.*)$`, "im")
    .exec(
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
const LABEL_IN_LINE =
  /(?:(?<!['’]s |[a-z])(?:time[ _-]?zone|tz|zeitzone|fuseau horaire|zona horaria|(?<=^[- *]{0,4})zone)\b|时区|時區|タイムゾーン)(?: \(\w+\))?[`*_ \t]{0,8}([:：=]?)[* \t]{0,8}([^\s:：=*].*)/im;
const OFFSET = /(?:(?:UTC|GMT),? ?\(?|^)([+-]) ?(\d\d?)(?::?([0-5]\d)|\.(5|75))?(?![\d:]|\.\d)/i;

const US_ZONES = { Eastern: "New_York", Central: "Chicago", Mountain: "Denver", Pacific: "Los_Angeles" };

/** A zone's offsets in January and in July. */
function offsetsOf(zone: string): string[] {
  return [1, 7].map((month) => Temporal.Now.zonedDateTimeISO(zone).with({ month }).offset);
}

/**
 * The zone of a place that is named beside its offset, as in `Berlin (UTC+1)`, if the clocks change there. The offset
 * alone would be wrong for half the year, and it also tells two cities of one name apart.
 */
function placeWithOffset(text: string, offset: string | undefined): string | undefined {
  if (!offset) return undefined;
  const names = text.match(/[A-Z][a-z]+(?: [A-Z][a-z]+)*/g)?.slice(0, 3) ?? [];
  const cities = names.map((name) =>
    US_ZONES[name.replace(/ (?:Standard )?Time$/, "") as keyof typeof US_ZONES] ?? name.replaceAll(" ", "_")
  );
  return cities.flatMap((city) =>
    ["Europe", "America", "Australia", "Asia", "Africa", "Pacific"].map((area) => `${area}/${city}`)
  )
    .filter(isTimeZone).find((zone) => {
      const offsets = offsetsOf(zone);
      return offsets[0] !== offsets[1] && offsets.includes(offset);
    });
}

/** The zone in text such as `Paris (Europe/Paris)`, `America/New York` or `UTC +9`, as Temporal names it. */
function zoneIn(written: string): string | undefined {
  const text = written.slice(0, 200).normalize("NFKC").replace(/[−–]/g, "-").replace(/[*`\\]/g, "").trim();
  const [first, ...more] = /[a-z]+\/.*/i.exec(text.replace(/ ?\/ ?/g, "/"))?.[0].match(/[\w/+-]+/g) ?? [];
  const named = [0, 1, 2].map((count) => [first, ...more.slice(0, count)].join("_")).find(isTimeZone);
  if (named) return named;
  const [, sign, hours, minutes, fraction] = OFFSET.exec(text) ?? [];
  const offset = sign &&
    `${sign}${hours!.padStart(2, "0")}:${minutes ?? (fraction ? Number(`.${fraction}`) * 60 : "00")}`;
  const place = placeWithOffset(text, offset ?? (/^(?:GMT|UTC) ?\(/.test(text) ? "+00:00" : undefined));
  if (place) return place;
  // `UTC 9` and `GMT/BST` do not mean the zone of their first word.
  return [offset ?? /^[a-z]\w*(?= *(?:[(,.;#<]|- \D|$))/i.exec(text)?.[0] ?? ""].find(isTimeZone);
}

/** `USER.md` without its comments and the text that is struck out. */
function userText(home: Home): string {
  return (readText(home, LAYOUT.user) ?? "").replace(/<!--[^]{0,2000}?-->|~~.{0,100}?~~/g, "");
}

/** The time zone that `USER.md` names. One that cannot be read is returned as it is written, for the banner. */
export function statedTimeZone(home: Home): string | undefined {
  return zoneStatedIn(userText(home));
}

function zoneStatedIn(text: string): string | undefined {
  const labelled = labelledValue(text, ZONE_LABEL);
  // Temporal knows `EST` as a zone with no summer time, which is not what people mean by it.
  if (labelled && /^EST$/i.test(labelled)) return "America/New_York";
  if (labelled) return isTimeZone(labelled) ? labelled : zoneIn(labelled) ?? labelled;
  // The zone may also follow the words in a sentence, or be on the line below a heading.
  const following = /\b(?:time[ _-]?zone|tz)[*_: ]{0,8}(?:\r?\n|[-–—] |\bis )\s{0,40}([^\s#].*)/i.exec(text)?.[1];
  const stated = following && (zoneIn(following) ?? (following.includes(":") ? undefined : following));
  if (stated) return stated;
  // Or the label is further along its line, or in another language.
  const [, colon, rest] = LABEL_IN_LINE.exec(text) ?? [];
  return rest && (zoneIn(rest) ?? (colon ? rest.trim() : undefined));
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

/** Whether two zones show the same time in winter and in summer. */
function keepSameTime(one: string, other: string): boolean {
  return one === other || (isTimeZone(other) && offsetsOf(one).join() === offsetsOf(other).join());
}

/** What to tell the user if `USER.md` names a time zone that is not known, or two that differ. */
export function timeZoneWarning(home: Home): string | undefined {
  const text = userText(home);
  const stated = zoneStatedIn(text);
  if (stated === undefined) return undefined;
  if (!isTimeZone(stated)) {
    return `The time zone "${clip(stated, 60)}" in ${LAYOUT.user} is not known, so ${Temporal.Now.timeZoneId()} is ` +
      "used. Give one such as Europe/Paris.";
  }
  const other = text.split("\n").filter((line) => /zone|tz/i.test(line) && labelledValue(line, ZONE_LABEL))
    .map((line) => zoneStatedIn(line)!).find((zone) => !keepSameTime(stated, zone));
  return other &&
    `${LAYOUT.user} gives two time zones, ${stated} and "${clip(other, 60)}". ${stated} is used. Keep only your own.`;
}
