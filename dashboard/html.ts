/** Markup in which whatever is interpolated stays text. @module */

/** Markup that is safe as it is. */
export class Html {
  constructor(readonly text: string) {}
}

/** What a template may hold. `false` and `undefined` give nothing. */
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

/** The link from the dashboard, which is one folder down, to a file of the home. */
export function linkTo(path: string): string {
  return `../${path.toWellFormed().split("/").map(encodeURIComponent).join("/")}`;
}
