/** Expands `$name` and `${name…}`. @module */
import type { ParameterExpansionPart, ParameterOperation, Word } from "unbash";
import { requireLength } from "../limits.ts";
import { isKnown, UNKNOWN } from "../unknown.ts";
import { hasWildcard, unescapeWildcards, wildcardMatcher } from "../wildcard.ts";
import { type ShellState, valueOf, type VariableValue } from "./state.ts";

/** Expands the words inside a parameter, and takes the assignment of `${name:=word}`. */
interface OperandExpander {
  text(word: Word): string;
  pattern(word: Word): string;
  assign(name: string, text: string): void;
  spend(steps: number): void;
}

/** An operation on a longer value gives an unknown result. Such a value is rarely a path, and matching it is slow. */
const MAX_EDITED = 256;

/**
 * Returns a parameter's elements: all of them for `$@` and `${name[@]}`. Returns `undefined` for a variable that the
 * command inherits, whose value is unknown.
 */
export function parameterValue(state: ShellState, name: string, index?: string): VariableValue | undefined {
  if (name === "@" || name === "*") return valueOf(state, "@");
  const isArgument = /^[1-9]\d*$/.test(name);
  const value = valueOf(state, isArgument ? "@" : name);
  if (value === undefined || index === "@" || index === "*") return value;
  const position = isArgument ? Number(name) - 1 : Number(index ?? 0);
  if (Number.isNaN(position)) return value;
  const element = value.at(position);
  return element === undefined ? [] : [element];
}

function removeAffix(text: string, operator: string, pattern: string): string {
  const fits = wildcardMatcher(pattern);
  const lengths = Array.from({ length: text.length + 1 }, (_, length) => length);
  for (const length of operator.length === 2 ? lengths.reverse() : lengths) {
    const cut = operator[0] === "#" ? length : text.length - length;
    if (fits(operator[0] === "#" ? text.slice(0, cut) : text.slice(cut))) {
      return operator[0] === "#" ? text.slice(cut) : text.slice(0, cut);
    }
  }
  return text;
}

function replacePattern(text: string, operator: string, pattern: string, replacement: string): string {
  if (hasWildcard(pattern)) return UNKNOWN;
  const old = unescapeWildcards(pattern);
  if (operator === "/#") return text.startsWith(old) ? replacement + text.slice(old.length) : text;
  if (operator === "/%") return text.endsWith(old) ? text.slice(0, text.length - old.length) + replacement : text;
  return old === "" ? text : requireLength(text[operator === "//" ? "replaceAll" : "replace"](old, () => replacement));
}

/**
 * Returns the function that an operation applies to each element. Operands are expanded at once, since they may run
 * commands.
 */
function operationFor(operation: ParameterOperation, operands: OperandExpander): (text: string) => string {
  switch (operation.type) {
    case "Remove": {
      const pattern = operands.pattern(operation.operand);
      return (text) => removeAffix(text, operation.operator, pattern);
    }
    case "Replace": {
      const [pattern, replacement] = [operands.pattern(operation.pattern), operands.text(operation.replacement)];
      return (text) => replacePattern(text, operation.operator, pattern, replacement);
    }
    case "CaseModification": {
      if (operation.operand) operands.text(operation.operand);
      const change = operation.operator[0] === "^" ? "toUpperCase" : "toLowerCase";
      return (text) => text.replace(operation.operator.length === 2 ? /.+/s : /./s, (part) => part[change]());
    }
    case "Transform":
      return (text) => operation.operand.text === "L" ? text.toLowerCase() : text;
    default:
      return () => UNKNOWN;
  }
}

/** The elements that a `${…}` expands to. */
export function expandParameter(
  part: ParameterExpansionPart,
  state: ShellState,
  operands: OperandExpander,
): VariableValue {
  const { parameter, prefix, operation } = part;
  const index = part.index && operands.text(part.index);
  let value = parameterValue(state, parameter, index);
  if (prefix === "!") value = value && parameterValue(state, value[0] ?? "");
  if (prefix === "#") return [UNKNOWN];
  if (operation?.type === "Default") {
    const operand = operands.text(operation.operand);
    if (operation.operator.endsWith("?")) return value ?? [UNKNOWN];
    // An inherited variable may or may not be set. The guard uses the operand, because only that is known.
    const isSet = value !== undefined && (operation.operator[0] === ":" ? value.join("") !== "" : value.length > 0);
    if (operation.operator.endsWith("+")) return isSet || value === undefined ? [operand] : [];
    if (isSet && value!.join("") !== UNKNOWN) return value!;
    if (operation.operator.endsWith("=")) operands.assign(parameter, operand);
    return [operand || (value?.join("") ?? UNKNOWN)];
  }
  value ??= [UNKNOWN];
  if (operation?.type === "Slice") {
    const [from, length] = [operation.offset, operation.length].map((word) => word && Number(operands.text(word)));
    if (Number.isNaN(from) || Number.isNaN(length)) return [UNKNOWN];
    if (/^[@*]$/.test(index ?? parameter)) return value.slice(index ? from : Math.max(from! - 1, 0)).slice(0, length);
    return value.map((text) => isKnown(text) ? text.slice(from).slice(0, length) : UNKNOWN);
  }
  if (!operation) return value;
  const edit = operationFor(operation, operands);
  for (const text of value) operands.spend(1 + (Math.min(text.length, MAX_EDITED) ** 2 >> 8));
  return value.map((text) => text.length > MAX_EDITED ? UNKNOWN : edit(text) || (isKnown(text) ? "" : UNKNOWN));
}
