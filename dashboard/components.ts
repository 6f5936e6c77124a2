/** The components that the dashboard's panels share. @module */
import { daysBetween, monthOf, weekdayOf } from "../tasks/dates/days.ts";
import { isRedactedPath } from "../tasks/redact.ts";
import { type Content, type Html, linkTo, markup } from "./html.ts";

/** A list has at most this many rows, which keeps the page quick to open and to filter. */
const MAX_ROWS = 2000;

/** A day as `5 Mar`, with the year when it is in another year and 100 days or more away. */
export function shortDay(day: string, today: string): string {
  const year = day.slice(0, 4) === today.slice(0, 4) || Math.abs(daysBetween(today, day)) < 100 ? "" : day.slice(0, 4);
  return `${Number(day.slice(8))} ${monthOf(day).slice(0, 3)} ${year}`.trim();
}

/** A day relative to today, such as `Tomorrow` or `Friday`. Text that is not a day is returned unchanged. */
export function relativeDay(day: string, today: string): string {
  const days = daysBetween(today, day);
  if (isNaN(days)) return day;
  if (Math.abs(days) <= 1) return ["Yesterday", "Today", "Tomorrow"][days + 1]!;
  return days > 0 && days < 7 ? weekdayOf(day) : shortDay(day, today);
}

/** A titled part of the page. */
export function panel(id: string, title: string, aside: Content, body: Content): Html {
  return markup`<section id="${id}" class="panel" aria-labelledby="${id}-title">
    <header><h2 id="${id}-title">${title}</h2><span class="aside">${aside}</span></header>
    ${body}</section>`;
}

/** The message that a panel shows when it has nothing to list. */
export function emptyMessage(lead: string, hint: Content = ""): Html {
  return markup`<p class="empty"><strong>${lead}</strong> ${hint}</p>`;
}

/** One line of a list, which the filter finds by its text and its `keywords`. */
export function listRow(
  parts: { path?: string; before?: Content; title: string; detail?: Content; after?: Content; keywords?: string },
): Html {
  const title = parts.path && !isRedactedPath(parts.path)
    ? markup`<a class="title" dir="auto" href="${linkTo(parts.path)}">${parts.title}</a>`
    : markup`<span class="title">${parts.title}</span>`;
  return markup`<li class="row" data-keywords="${parts.keywords}">${parts.before} <div class="words">${title} ${
    parts.detail && markup`<span class="detail">${parts.detail}</span>`
  }</div> ${parts.after}</li>`;
}

/** A list whose rows after the first `shown` are folded away. */
export function foldedList<Item>(items: Item[], shown: number, toRow: (item: Item) => Html): Html {
  const first = items.length <= shown + 1 ? items.length : shown;
  const left = items.length > MAX_ROWS &&
    markup`<p class="empty">${items.length - MAX_ROWS} more are not on this page.</p>`;
  return markup`<ul>${items.slice(0, first).map(toRow)}</ul>${
    items.length > first &&
    markup`<details class="more"><summary>${items.length - first} more</summary>
      <ul>${items.slice(first, MAX_ROWS).map(toRow)}</ul>${left}</details>`
  }`;
}

/** A list under a small heading, or nothing when it is empty. */
export function group<Item>(name: string, items: Item[], shown: number, toRow: (item: Item) => Html): Content {
  return items.length > 0 &&
    markup`<div class="group"><h3>${name} <span class="count">${items.length}</span></h3>${
      foldedList(items, shown, toRow)
    }</div>`;
}
