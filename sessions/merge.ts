/** Merges two clones' versions of one session's file. @module */
import { agreed, type Divergence, mergeSets } from "../home/merge/sides.ts";
import { isSameReply } from "./capture/early_reply.ts";
import { MARKER_PREFIX } from "./format.ts";
import { parseBlocks } from "./parse.ts";

const HEADER = /^\s*---[ \t]*\n[^]*?\n---[ \t]*\n/;
const BLOCK = new RegExp(`[^]*?\\n${MARKER_PREFIX}.* -->[ \\t]*(?:\\n|$)`, "gy");

/** A file's header, each of its blocks by its marker, and whatever follows the last. */
function partsOf(text: string): { header: string; blocks: Map<string, string>; rest: string } {
  const header = HEADER.exec(text)?.[0] ?? "";
  const found = text.slice(header.length).match(BLOCK) ?? [];
  const blocks = new Map<string, string>();
  for (const block of found) {
    // The cursor differs between two machines' copies of a transcript. A block that is only a marker is all cursor.
    const marker = block.slice(block.lastIndexOf(MARKER_PREFIX)).trimEnd();
    blocks.getOrInsert(block.trim() === marker ? marker : marker.replace(/ read=\S+/, ""), block.replace(/\n?$/, "\n"));
  }
  return { header, blocks, rest: text.slice(header.length + found.join("").length) };
}

/** The keys of one side's early replies that it has not confirmed, and that the other side has from the transcript. */
function supersededReplies(own: Map<string, string>, other: Map<string, string>): string[] {
  const replies = [...other].flatMap(([key, text]) => own.has(key) ? [] : parseBlocks(text))
    .flatMap((it) => it.kind === "assistant" && !it.mark.early ? [it.text] : []);
  const confirmed = new Set(
    parseBlocks([...own.values(), ...other.values()].join("")).map(({ mark }) => mark.confirms),
  );
  return [...own].filter(([key, text]) =>
    key.includes(" early=") &&
    parseBlocks(text).some((it) =>
      it.kind === "assistant" && !confirmed.has(it.mark.id) && replies.some((reply) => isSameReply(it.text, reply))
    )
  ).map(([key]) => key);
}

/** Merges a session by block. Only forgetting changes a stored block, so of two changed ones the shorter stands. */
export function mergeSession({ base, sides }: Divergence): string {
  const [was, first, second] = [partsOf(base), partsOf(sides[0].text), partsOf(sides[1].text)];
  const pick = (old = "", a = "", b = ""): string =>
    agreed(old, a, b)?.value ?? (a && a.length < b.length ? a : b || a);
  const doubled = [
    ...supersededReplies(first.blocks, second.blocks),
    ...supersededReplies(second.blocks, first.blocks),
  ];
  const keys = mergeSets([...was.blocks.keys()], [...first.blocks.keys()], [...second.blocks.keys()], String)
    .filter((key) => !doubled.includes(key));
  const blocks = keys.map((key) => pick(was.blocks.get(key), first.blocks.get(key), second.blocks.get(key)));
  return pick(was.header, first.header, second.header) + blocks.join("") + pick(was.rest, first.rest, second.rest);
}
