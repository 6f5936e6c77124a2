/** HTML templates that escape every interpolated value. @module */

/** Markup that needs no more escaping. */
export class Html {
  constructor(readonly text: string) {}
}

/** A value that a template accepts. `false` and `undefined` render as nothing. */
export type Content = Html | string | number | false | undefined | Content[];

function render(content: Content): string {
  if (content instanceof Html) return content.text;
  if (Array.isArray(content)) return content.map(render).join("");
  if (content === false || content === undefined) return "";
  return `${content}`.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template whose values are escaped, for use between tags or in a quoted attribute. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(parts.map((part, index) => part.replace(/\n\s+/g, "\n") + render(values[index])).join(""));
}

/** The relative URL of a file in the home, as seen from the dashboard in `reports/`. */
export function linkTo(path: string): string {
  return `../${path.toWellFormed().split("/").map(encodeURIComponent).join("/")}`;
}
