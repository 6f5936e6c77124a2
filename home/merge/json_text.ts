/**
 * Edits JSON text in place. A new member is appended after the last one, and removing it restores the original bytes.
 * jsonc-parser's own `modify` would reformat the lines around an edit.
 * @module
 */
import { createScanner, getNodeValue, type Node, parseTree } from "jsonc-parser";
import { isObject, type Json, type JsonObject } from "../json.ts";
import { canonicalJson } from "./entries.ts";

type Member = [key: string | undefined, value: Json];

function end(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, from: number, to: number, inserted = ""): string {
  return text.slice(0, from) + inserted + text.slice(to);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))![0];
}

function lineEnd(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function render(text: string, [key, value]: Member, indent: string | undefined): string {
  const body = JSON.stringify(value, null, indent === undefined ? undefined : indentUnit(text));
  return (key === undefined ? "" : `${JSON.stringify(key)}: `) + body.replaceAll("\n", lineEnd(text) + (indent ?? ""));
}

/** Where the comma after a member is, if one follows it. */
function commaAfter(text: string, member: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(end(member));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function append(text: string, parent: Node, member: Member): string {
  const last = parent.children!.at(-1);
  if (!last) {
    const outer = indentAt(text, parent.offset);
    const indent = outer + indentUnit(text);
    const close = text.slice(parent.offset, end(parent)).includes("\n") ? "" : lineEnd(text) + outer;
    return splice(
      text,
      parent.offset + 1,
      parent.offset + 1,
      lineEnd(text) + indent + render(text, member, indent) + close,
    );
  }
  if (!text.slice(parent.offset, last.offset).includes("\n")) {
    return splice(text, end(last), end(last), `, ${render(text, member, undefined)}`);
  }
  const indent = indentAt(text, last.offset);
  // A comment on the last member's line stays with that member.
  const at = end(last) + (/^[ \t]*\/\/.*/.exec(text.slice(end(last)))?.[0].length ?? 0);
  return splice(splice(text, at, at, lineEnd(text) + indent + render(text, member, indent)), end(last), end(last), ",");
}

function remove(text: string, parent: Node, index: number): string {
  const [member, previous] = [parent.children![index]!, parent.children![index - 1]];
  const comma = commaAfter(text, member);
  const from = text.slice(0, member.offset).trimEnd().length;
  // The line end before the member has to stay when it closes a comment and more follows on the member's own line.
  const rest = text.slice((comma ?? end(member) - 1) + 1);
  const closesComment = /\/\/.*$/.test(text.slice(previous ? end(previous) : parent.offset, from));
  const start = closesComment && !/^[ \t]*\r?\n/.test(rest) ? member.offset : from;
  if (comma !== undefined) return splice(splice(text, comma, comma + 1), start, end(member));
  const without = splice(text, start, end(member));
  if (previous) return splice(without, commaAfter(text, previous)!, commaAfter(text, previous)! + 1);
  const inside = without.slice(parent.offset + 1, end(parent) - 1 - (end(member) - start));
  return inside.trim() === "" ? splice(without, parent.offset + 1, parent.offset + 1 + inside.length) : without;
}

/** Makes one edit that brings `node` closer to `wanted`, or returns `undefined` when they are already equal. */
function nextEdit(text: string, node: Node, wanted: Json): string | undefined {
  if (canonicalJson(getNodeValue(node)) === canonicalJson(wanted)) return undefined;
  const members = node.children ?? [];
  if (node.type === "object" && isObject(wanted)) {
    const keys = members.map((member): string => member.children![0]!.value);
    const missing = Object.keys(wanted).find((key) => !keys.includes(key));
    if (missing !== undefined) return append(text, node, [missing, wanted[missing]!]);
    const surplus = keys.findIndex((key) => !Object.hasOwn(wanted, key));
    if (surplus >= 0) return remove(text, node, surplus);
    // When a key is repeated, the last one counts.
    for (const key of Object.keys(wanted)) {
      const edited = nextEdit(text, members[keys.lastIndexOf(key)]!.children![1]!, wanted[key]!);
      if (edited !== undefined) return edited;
    }
  } else if (node.type === "array" && Array.isArray(wanted)) {
    const texts = members.map((member) => canonicalJson(getNodeValue(member)));
    const index = texts.findIndex((item, at) => item !== canonicalJson(wanted[at]));
    if (index < 0) return append(text, node, [undefined, wanted[members.length]!]);
    const isEdited = isObject(wanted[index]) && !texts.includes(canonicalJson(wanted[index]), index);
    return isEdited ? nextEdit(text, members[index]!, wanted[index]!) : remove(text, node, index);
  }
  return splice(text, node.offset, end(node), render(text, [undefined, wanted], indentAt(text, node.offset)));
}

/** Valid JSON text changed to hold `wanted`, with its comments, order, indentation and line ends kept. */
export function editJsonText(text: string, wanted: JsonObject): string {
  const byteOrderMark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  for (let current = text.slice(byteOrderMark.length);;) {
    const root = parseTree(current, [], { allowTrailingComma: true });
    if (!root) return `${text.trim() === "" ? "" : `${text}\n`}${JSON.stringify(wanted, null, 2)}\n`;
    const next = nextEdit(current, root, wanted);
    if (next === undefined) return byteOrderMark + current;
    current = next;
  }
}
