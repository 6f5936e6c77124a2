/** Parses session files, including those changed by git or an editor, or cut short by a crash. @module */
import {
  type Block,
  type BlockMarker,
  changesFiles,
  HEADING,
  LINE_PREFIXES,
  MARKER_PREFIX,
  splitProjects,
  unquote,
} from "./format.ts";
import { readsMemory, RETOLD } from "./retelling.ts";
import type { Session, SessionHeader, Turn } from "./session.ts";

function field(frontmatter: string, key: string): string | undefined {
  const value = new RegExp(`\\n${key}:([^\\n]*)`).exec(frontmatter)?.[1]?.trim();
  if (!value?.startsWith('"')) return value?.replace(/^'(.*)'$/s, (_, inner) => inner.replaceAll("''", "'"));
  try {
    return JSON.parse(value);
  } catch {
    // YAML has escapes that JSON lacks.
    return value.slice(1, -1);
  }
}

/** The header in the first lines of a session file, or `undefined` when the file is something else. */
export function parseHeader(text: string, path: string): SessionHeader | undefined {
  const frontmatter = /^\s*---[ \t]*([\r\n][^]*?)[\r\n]---/.exec(text)?.[1]?.replaceAll("\r", "\n") ?? "";
  const [id, host, started, cwd = ""] = ["session", "host", "started", "cwd"].map((key) => field(frontmatter, key));
  const project = field(frontmatter, "project");
  return id && host && started ? { id, host, started, cwd, ...project && { project }, path } : undefined;
}

function parseMarker(fields: string): BlockMarker {
  const mark: BlockMarker = { id: "" };
  for (const pair of fields.split(" ")) {
    const equals = pair.indexOf("=");
    if (equals > 0) mark[pair.slice(0, equals) as keyof BlockMarker] = pair.slice(equals + 1);
  }
  return mark;
}

function parseBlock(body: string, mark: BlockMarker): Block {
  let heading: RegExpExecArray | undefined;
  for (let found; (found = HEADING.exec(body));) heading = found;
  if (heading) {
    let [start, end] = [heading.index + heading[0].length, body.length];
    while (body[start] === "\n") start++;
    while (body[end - 1] === "\n") end--;
    const [, role, day, clock, offset] = heading;
    const text = unquote(body.slice(start, end));
    return { kind: role === "User" ? "user" : "assistant", mark, time: `${day}T${clock}${offset}`, text };
  }
  const kind = mark.named ? "title" : mark.undone || mark.restored ? "rewind" : "work";
  const line = body.lastIndexOf(`\n${LINE_PREFIXES[kind]}`);
  return line < 0
    ? { kind: "mark", mark }
    : { kind, mark, text: body.slice(line + 1 + LINE_PREFIXES[kind].length).trim() };
}

/** Parses the complete blocks in a session file. Text after the last marker is ignored. */
export function parseBlocks(source: string): Block[] {
  const text = source.includes("\r") ? source.replace(/\r\n?/g, "\n") : source;
  const blocks: Block[] = [];
  for (let start = 0, marker; (marker = text.indexOf(`\n${MARKER_PREFIX}`, start)) >= 0;) {
    const lineEnd = text.indexOf("\n", marker + 1);
    const end = lineEnd < 0 ? text.length : lineEnd;
    const fields = text.slice(marker + 1 + MARKER_PREFIX.length, end).trimEnd();
    if (fields.endsWith(" -->")) blocks.push(parseBlock(text.slice(start, marker), parseMarker(fields)));
    start = end;
  }
  return blocks;
}

function addProjects(turn: Turn | undefined, projects: string[] | undefined): void {
  if (turn && projects) turn.projects = [...new Set([...turn.projects ?? [], ...projects])];
}

/** Sets `undone` on the turns that the session's rewinds name. `rowIds` has the confirmed id of each early reply. */
function markUndone(turns: Turn[], isUndone: Map<string, boolean>, rowIds: Map<string, string | undefined>): void {
  for (const [at, turn] of turns.entries()) {
    const id = rowIds.has(turn.id) ? rowIds.get(turn.id) : turn.id;
    // An early reply that never reached the transcript shares the fate of the turn that it answered.
    const undone = id === undefined ? turns[at - 1]?.undone : isUndone.get(id);
    if (undone !== undefined) turn.undone = undone;
  }
}

/** Builds the turns from a session's blocks. A block that a git merge has duplicated counts once. */
export function turnsOf(blocks: Block[]): Turn[] {
  const turns: Turn[] = [];
  const seen = new Set<string>();
  const [isUndone, rowIds] = [new Map<string, boolean>(), new Map<string, string | undefined>()];
  let [uses, hasChanged] = [[] as string[], false];
  // Version 0.1.0 did not judge sentences, so such a reply is all retelling unless a file was changed before it.
  const retoldOf = ({ retold }: BlockMarker): Pick<Turn, "retold"> =>
    retold ? { retold } : !hasChanged && uses.some(readsMemory) ? { retold: RETOLD.all } : {};
  for (const block of blocks) {
    const { id, confirms, undone, restored, early } = block.mark;
    const isDuplicate = seen.has(id);
    if (block.kind !== "mark" || confirms) seen.add(id);
    if (confirms) {
      rowIds.set(confirms, id);
      const at = turns.findLastIndex((turn) => turn.id === confirms);
      const [reply] = at < 0 ? [] : turns.splice(at, 1);
      // Work and prompts that came before the reply may have been stored after it.
      if (reply) turns[at - 1]?.work.push(...reply.work);
      addProjects(turns[at - 1], reply?.projects);
      if (reply && (!isDuplicate || !turns.some((turn) => turn.id === id))) {
        turns.push({ ...reply, work: [], uses, ...retoldOf(block.mark) });
      }
    } else if (isDuplicate) {
      continue;
    } else if (undone || restored) {
      for (const turn of undone?.split(",") ?? []) isUndone.set(turn, true);
      for (const turn of restored?.split(",") ?? []) isUndone.set(turn, false);
    } else if (block.kind === "work") {
      const turn = turns.findLast(({ id }) => !isUndone.get(rowIds.get(id) ?? id));
      turn?.work.push(block.text);
      if (block.mark.projects) addProjects(turn, splitProjects(block.mark.projects));
      if (block.mark.uses) uses = [...new Set([...uses, ...block.mark.uses.split(",")])];
      hasChanged ||= changesFiles(block.text);
    } else if ("time" in block) {
      if (block.kind === "user") [uses, hasChanged] = [[], false];
      if (early) rowIds.set(id, undefined);
      turns.push({ id, role: block.kind, text: block.text, time: block.time, work: [], uses, ...retoldOf(block.mark) });
    }
  }
  if (isUndone.size > 0) markUndone(turns, isUndone, rowIds);
  return turns;
}

/** The session that has this header and the blocks in this text, which may be one of its parts. */
export function sessionOf(header: SessionHeader, text: string): Session {
  const blocks = parseBlocks(text);
  const [title] = blocks.flatMap((block) => block.kind === "title" ? [block.text] : []).slice(-1);
  return { ...header, ...title && { title }, turns: turnsOf(blocks) };
}

/** The session in a file's text, or `undefined` when the file is something else. */
export function parseSession(text: string, path: string): Session | undefined {
  const header = parseHeader(text, path);
  return header && sessionOf(header, text);
}
