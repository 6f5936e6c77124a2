/** Maps an action's schema to a command's arguments and options, and parses them into the action's input. @module */
import { parseArgs } from "node:util";
import type * as z from "zod";
import { messageOf, UsageError } from "../home/error.ts";
import type { Action } from "../policy/action.ts";

/** The options that every command takes. */
export const COMMON_OPTIONS = {
  home: { type: "string" },
  json: { type: "boolean" },
  yes: { type: "boolean", short: "y" },
  help: { type: "boolean", short: "h" },
} as const;

/** Prefixes a NUL, which no argument can contain, to text that would be parsed as an option, such as `- buy milk`. */
export function escapeDashedText(args: string[]): string[] {
  return args.map((arg) => /^-[^=]*\s|^-\d/.test(arg) ? `\0${arg}` : arg);
}

/** One field of an action, as the command line has it. */
export interface CommandField {
  key: string;
  /** The option's name, without its dashes. An argument has none. */
  option?: string;
  /** The schema inside any `.optional()`, `.default()`, `.nullable()` and `.transform()`. */
  schema: z.ZodType;
  description?: string;
  isOptional: boolean;
  /** Whether it is the argument that takes all the remaining words. */
  isRest: boolean;
}

/** The schema inside any wrapper, such as `.optional()`. */
export function innermost(schema: z.ZodType): z.ZodType {
  const { innerType, in: before, out: after } = schema.def as Partial<Record<"innerType" | "in" | "out", z.ZodType>>;
  const inner = innerType ?? (before?.type === "transform" ? after : before);
  return inner ? innermost(inner) : schema;
}

/** An action's arguments in order, then its options. */
export function fieldsOf({ input, positional = [], joinsWords }: Action): CommandField[] {
  return [...new Set([...positional, ...Object.keys(input.shape)])].map((key) => {
    const outer = input.shape[key] as z.ZodType;
    const schema = innermost(outer);
    return {
      key,
      option: positional.includes(key) ? undefined : key.replaceAll("_", "-"),
      schema,
      description: outer.description ?? schema.description,
      isOptional: outer.isOptional(),
      isRest: key === positional.at(-1) && (joinsWords === true || schema.type === "array"),
    };
  });
}

function refuseRepeat(option: string, typed: string[]): void {
  if (new Set(typed).size > 1) throw new UsageError(`--${option} is given more than once, and takes one value.`);
}

/** Converts the text that was typed for a field, once or several times, to the field's type. */
function valueOf(key: string, schema: z.ZodType, typed: string[]): unknown {
  const text = typed[0]!;
  const { element } = schema.def as { element?: z.ZodType };
  const isList = element && innermost(element).type !== "object";
  if (!isList) refuseRepeat(key.replaceAll("_", "-"), typed);
  if (schema.type === "number") return text.trim() === "" || isNaN(Number(text)) ? text : Number(text);
  if (isList) {
    const items = typed.flatMap((list) => list.split(",")).map((item) => item.trim()).filter(Boolean);
    return items.map((item) => valueOf(key, innermost(element), [item]));
  }
  if (!element && schema.type !== "object" && schema.type !== "record") return text;
  try {
    return JSON.parse(text);
  } catch {
    throw new UsageError(`${key}: it must be JSON.`);
  }
}

/** Gives its implied value to an option that is last, or has another option after it. */
function withImpliedValues({ impliedValues = {} }: Action, args: string[]): string[] {
  return args.map((arg, at) => {
    const [, value] = Object.entries(impliedValues).find(([key]) => arg === `--${key.replaceAll("_", "-")}`) ?? [];
    const isBare = value && !args.slice(0, at).includes("--") && (args[at + 1]?.startsWith("-") ?? true);
    return isBare ? `${arg}=${value}` : arg;
  });
}

/** Without a `--`, Kevin would take the `-y` of `npx -y server` for its own. */
function refuseSplitCommand({ command, positional }: Action, tokens: { kind: string }[]): void {
  const words = tokens.flatMap(({ kind }, at) => kind === "positional" ? [at] : []);
  const first = words[command!.split(" ").length + positional!.length - 1];
  if (first !== undefined && tokens.slice(first, words.at(-1)).some(({ kind }) => kind === "option")) {
    throw new UsageError("Put `--` before the command, so that it keeps its own options.");
  }
}

/** Reads a command's own words and options. No message repeats a value, which could be a secret. */
export function readInput(action: Action, args: string[]): Record<string, unknown> {
  const fields = fieldsOf(action);
  const own = fields.flatMap(({ option, schema }) =>
    option ? [[option, schema.type === "boolean" ? { type: "boolean" } : { type: "string", multiple: true }]] : []
  );
  let parsed: { values: Record<string, unknown>; positionals: string[]; tokens: { kind: string }[] };
  try {
    parsed = parseArgs({
      args: withImpliedValues(action, escapeDashedText(args)),
      options: { ...COMMON_OPTIONS, home: { type: "string", multiple: true }, ...Object.fromEntries(own) },
      allowPositionals: true,
      tokens: true,
    });
  } catch (error) {
    const [reason] = messageOf(error).split(/\.\s/);
    throw new UsageError(`${reason}. Text that starts with a dash goes after \`--\`, or after an option's \`=\`.`);
  }
  if (action.takesCommand) refuseSplitCommand(action, parsed.tokens);
  refuseRepeat("home", parsed.values.home as string[] | undefined ?? []);
  const words = parsed.positionals.slice(action.command!.split(" ").length);
  const input: Record<string, unknown> = {};
  for (const { key, option, schema, isOptional, isRest } of fields) {
    const given = option ? parsed.values[option] as string[] | true ?? [] : words.splice(0, isRest ? Infinity : 1);
    const typed = given === true ? [] : given.map((text) => text.replace("\0", ""));
    if (given === true) input[key] = true;
    else if (typed.length === 0) {
      if (!isOptional) throw new UsageError(`${option ? `--${option}` : `<${key}>`} is missing.`);
    } else if (schema.type === "array" && (!option || action.prose?.includes(key))) input[key] = typed;
    else input[key] = valueOf(key, schema, option ? typed : [typed.join(" ")]);
  }
  if (words.length > 0) throw new UsageError("There are too many words. Put quotes around text that has spaces.");
  return input;
}
