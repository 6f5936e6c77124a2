/** Points the mentions of a shared id at the new id of the task that they meant. @module */
import { documentName } from "../../home/documents.ts";
import { keyFor, valuesOf } from "../../home/fields.ts";
import { bodyStart, parseLeniently, parseMarkdown, withFields } from "../../home/frontmatter.ts";
import type { Task } from "../task.ts";
import type { Latecomer } from "./collision_history.ts";
import { isTaskPath, RENUMBERED_FROM } from "./identity.ts";

const REFERENCE_FIELDS = ["depends_on", "blocked_by", "parent"] as const;

/** One task's change of id. */
export interface NewId {
  task: Task;
  to: string;
  /** The other tasks that have the old id. */
  others: Task[];
  history?: Latecomer;
}

/** Which task a mention means: the renumbered one, another, or not known. */
type Meaning = "renumbered" | "other" | "unsure";

function referencesIn(text: string, path: string, name: string): string[] {
  return valuesOf(parseLeniently(text, path).fields[name]).flatMap((item) => item.split(/, ?/));
}

/** What a line says, without the marks that ticking it or replacing it changes. */
function wordsOf(line: string): string {
  return line.replace(/^\s*(?:[-*+]|\d+[.)])\s+(?:\[.\] |Until \S+ ~~)?|(?:~~)?\s*$/g, "");
}

/** A file's text with each mention of the task changed, and whether one that could mean either task is left. */
export async function withMentionsRedirected(
  text: string,
  path: string,
  { task, to, others, history }: NewId,
): Promise<{ text: string; isUnsure: boolean }> {
  const mention = new RegExp(`(?<![\\w-])${RegExp.escape(task.id)}(?!\\w)`, "gi");
  let isUnsure = false;
  const isNamed = (rest: string, { path }: Task): boolean => {
    const name = documentName(path);
    return name !== task.id && rest.startsWith(name) && !/^[\p{L}\p{N}-]/u.test(rest.slice(name.length));
  };
  const byHistory = async (isIn: (text: string) => boolean): Promise<Meaning> => {
    if (!history) return "unsure";
    if (isIn(await history.textBefore(path))) return "other";
    return await history.isOwn(path, isIn) ? "renumbered" : "unsure";
  };
  /** A mention that is a file's name says itself which task it means. */
  const redirect = async (piece: string, meaning: () => Promise<Meaning>): Promise<string> => {
    if (piece.search(mention) < 0) return piece;
    const meant = await meaning();
    return piece.replace(mention, (id, at: number) => {
      if (isNamed(piece.slice(at), task)) return to;
      if (others.some((other) => isNamed(piece.slice(at), other))) return id;
      isUnsure ||= meant === "unsure";
      return meant === "renumbered" ? to : id;
    });
  };
  const isTask = isTaskPath(path) && !parseLeniently(text, path).problem;
  for (const name of isTask ? REFERENCE_FIELDS : []) {
    const items = referencesIn(text, path, name);
    const refers = (text: string): boolean => referencesIn(text, path, name).some((item) => item.search(mention) >= 0);
    // A task does not wait for itself.
    const isOther = others.length === 1 && others[0]!.path === path;
    const meaning = (): Promise<Meaning> =>
      path === task.path ? Promise.resolve("other") : isOther ? Promise.resolve("renumbered") : byHistory(refers);
    const redirected = await Promise.all(items.map((item) => redirect(item, meaning)));
    if (redirected.join() === items.join()) continue;
    const { fields } = parseMarkdown(text, path);
    text = withFields(text, {
      [name]: Array.isArray(fields[keyFor(fields, name)]) ? redirected : redirected.join(", "),
    }, path);
  }
  const lines = text.split("\n");
  const headLines = isTask ? text.slice(0, bodyStart(text)).split("\n").length - 1 : 0;
  for (const [at, line] of lines.entries()) {
    if ((at < headLines && !/^title:/i.test(line)) || line.includes(RENUMBERED_FROM)) continue;
    const own = [task, ...others].find((one) => one.path === path);
    const inOwnFile = own && Promise.resolve<Meaning>(own === task ? "renumbered" : "other");
    lines[at] = await redirect(line, () => inOwnFile ?? byHistory((text) => text.includes(wordsOf(line))));
  }
  return { text: lines.join("\n"), isUnsure };
}
