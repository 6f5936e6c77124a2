/** Reads the days that a page says something about, such as an expiry or a birthday. @module */
import { DATE_FIELDS, fieldName, valuesOf } from "../../home/fields.ts";
import { clip, oneLine } from "../../home/text.ts";
import { DAY_MS } from "../../home/time.ts";
import { withoutCode } from "../pages/links.ts";
import { factOf, textField } from "../pages/page.ts";
import { type FoundDate, writtenDates, writtenMonths } from "./written_days.ts";

/** A day on a page, with the line that names it. */
export interface PageDate {
  /** As `2027-03-14`, or as `03-14` for one that comes every year. */
  day: string;
  text: string;
  /** How many days ahead the user should hear of it. */
  notice: number;
}

const NOTICE_DAYS = { document: 90, deadline: 30, other: 14 };
/** A date with no year means the next such day only if that is this close to when the page was written. */
const YEARLESS_DAYS = 183;

const ANNIVERSARY =
  /birthday|anniversar|geburtstag|hochzeitstag|anniversaire|cumplea[ñn]os|anivers[aá]rio|compleanno|verjaardag|födelsedag|urodziny|день рождения|生日|誕生日|纪念日|記念日|생일/i;
const EVERY_YEAR =
  /\b(?:born|date of birth|dob|married on|(?:every|each) year|yearly|annually|geboren|jedes jahr|chaque année|cada a[ñn]o)\b|родил|каждый год|每年|毎年/i;
const CELEBRATION = /\b(?:party|dinner|lunch|trip|feier|fête|fiesta)(?![a-z])/i;
const DEADLINE =
  /expir|renew|\b(?:deadline|due|(?:valid|good) (?:until|till|through|thru)|valid to|runs out|ends|lapses|end of life)\b|läuft.*\bab\b|ablauf|frist|gültig bis|échéance|caduca|vence|scade|verloopt|истека|срок|到期|过期|截止|期限|만료/i;
/** Renewing one of these takes months. */
const DOCUMENT =
  /passport|\bvisa\b(?! card)|permit\b|reisepass|passeport|pasaporte|passaporto|паспорт|护照|签证|パスポート/i;
/** A date after these words says when the fact was learned. */
const PROVENANCE = /\b(?:as of|said|told|noted|decided|agreed|confirmed|updated)(?: on)? [\d-]{10}/gi;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;

function monthAndDay({ month, day }: FoundDate): string {
  return [month, day].map((part) => String(part).padStart(2, "0")).join("-");
}

function dayOf(date: FoundDate, updated: string): string | undefined {
  const rest = monthAndDay(date);
  if (date.year) return `${date.year}-${rest}`;
  const next = `${Number(updated.slice(0, 4)) + Number(rest < updated.slice(5))}-${rest}`;
  return Date.parse(next) - Date.parse(updated) <= YEARLESS_DAYS * DAY_MS ? next : undefined;
}

/** The days in one sentence. `heading` is the one that it stands under. */
function sentenceDays(sentence: string, heading: string, updated: string): Omit<PageDate, "text">[] {
  const isDeadline = DEADLINE.test(sentence) || DEADLINE.test(heading);
  const notice = NOTICE_DAYS[!isDeadline ? "other" : DOCUMENT.test(`${heading} ${sentence}`) ? "document" : "deadline"];
  // A birthday party is held once.
  const isYearly = EVERY_YEAR.test(sentence) ||
    ((ANNIVERSARY.test(sentence) || ANNIVERSARY.test(heading)) && !CELEBRATION.test(sentence));
  const dates = writtenDates(sentence);
  // A card or a visa may give only the month in which it expires.
  return (dates.length === 0 && isDeadline && !isYearly ? writtenMonths(sentence) : dates).flatMap((date, at) => {
    // Beside a birthday, a later date that has a year is about something else.
    if (isYearly && (at === 0 || !date.year)) return [{ day: monthAndDay(date), notice }];
    const day = dayOf(date, updated);
    // A day that had come when the page was written is a record of what happened.
    return day && (day > updated || (day === updated && isDeadline)) ? [{ day, notice }] : [];
  });
}

function lineDates(line: string, heading: string, updated: string): PageDate[] {
  const stated = factOf(line.slice(0, 4000)).replace(/~~.*?~~/g, "");
  const sentences = stated.split(/(?<=\p{L}{5}[.!] |\d{4}[.!] |; |[。；])/u);
  return sentences.flatMap((sentence) =>
    sentenceDays(sentence.replace(PROVENANCE, ""), heading, updated)
      .map((found) => ({ ...found, text: clip(oneLine(stated.length > 200 ? sentence : stated), 200) }))
  );
}

const cellsOf = (row: string): string[] => row.trim().replace(/^\||\|$/g, "").split("|").map((cell) => cell.trim());

/** The days in a table's row. A column's name, such as "Expires", says what kind of day its cells hold. */
function rowDates(row: string, columns: string[], heading: string, updated: string): PageDate[] {
  const cells = cellsOf(row.slice(0, 4000).replace(/~~.*?~~/g, ""));
  const named = cells.map((cell, at) => at > 0 && cell && columns[at] ? `${columns[at]}: ${cell}` : cell);
  const text = clip(oneLine(named.filter(Boolean).join(", ")), 200);
  const words = cells.filter((cell) => !/\d/.test(cell)).join(" ");
  return named.flatMap((cell, at) =>
    sentenceDays(`${words}, ${at === 0 ? columns[0] : ""} ${cell}`.replace(PROVENANCE, ""), heading, updated).map((
      found,
    ) => ({ ...found, text }))
  );
}

/** The days in a page's fields and lines that were still to come on `updated`, and those that come every year. */
export function pageDates(fields: Record<string, unknown>, body: string, updated: string): PageDate[] {
  const fieldLines = Object.entries(fields)
    .filter(([key]) => {
      const name = fieldName(key) ?? key;
      return name === "due" || ![...DATE_FIELDS, "title", "summary", "sources"].includes(name);
    })
    .map(([key, value]) => `${key.replaceAll("_", " ")}: ${valuesOf(value).join(", ")}`);
  const outsideBlocks = withoutCode(body).split("\n");
  let heading = textField(fields.title);
  let columns: string[] | undefined;
  const lines = [...fieldLines, ...body.split("\n").filter((_, at) => outsideBlocks[at]!.trim() !== "")];
  return lines.flatMap((line, at) => {
    if (!line.includes("|")) columns = undefined;
    else if (TABLE_RULE.test(lines[at + 1] ?? "")) columns = cellsOf(line.slice(0, 1000));
    else if (columns) return /\d/.test(line) ? rowDates(line, columns, heading, updated) : [];
    if (/^#+ /.test(line)) heading = line.slice(0, 200);
    return /\d/.test(line) && !/^\s*[-*+] \[[xX]\]/.test(line) ? lineDates(line, heading, updated) : [];
  });
}
