/** Sorts the body of a markdown file into what is in force, what is out of date, and what no reader sees. @module */
import { withoutPrivate } from "../home/redaction/private.ts";

/** Matches a line that is struck out whole, by hand or by a compile that replaced it. */
const STRUCK_LINE = /^[ \t]*(?:[-*+] )?(?:Until \d{4}-\d\d-\d\d: )?~~[^~\n].*~~[ \t]*$\n?/gm;
const HISTORY_HEADING = /^## Replaced$/m;
const EMBEDDED_FILE = /\bdata:[\w/+.-]{1,80};base64,[\w+/=]+/g;
/** An Excalidraw drawing keeps its labels as text, and ends with all its shapes as JSON. */
const DRAWING_DATA = /^#+ Drawing\n+```(?:compressed-)?json\n[^]*?(?:^```$|$(?![^]))/m;
const DRAWING_MARKUP =
  /^==⚠.*|^#+ (?:Excalidraw Data|Text Elements|Element Links|Embedded Files)$|^%%$| \^[\w-]{8}$/gim;

/** The text of a body that is in force, and its struck-out lines. A drawing's data and embedded files are in neither. */
export function splitBody(body: string, isDrawing: boolean): { inForce: string; outdated: string } {
  // Private text goes first, because a line that is moved or removed could be parted from its tags.
  let text = withoutPrivate(body).replace(EMBEDDED_FILE, "");
  if (isDrawing) text = text.replace(DRAWING_DATA, "").replace(DRAWING_MARKUP, "");
  const outdated = text.match(STRUCK_LINE)?.join("") ?? "";
  return { inForce: outdated ? text.replace(STRUCK_LINE, "").replace(HISTORY_HEADING, "") : text, outdated };
}
