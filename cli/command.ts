/** Turns an action's schema into a command's arguments and options, and what was typed back into its input. @module */
import { Argument, type Command, InvalidArgumentError, Option } from "commander";
import type * as z from "zod";
import type { Action } from "../operations/action.ts";

/** A field's own schema, inside any `.optional()`, `.default()`, `.nullable()` and `.transform()`. */
function innermost(schema: z.ZodType): z.ZodType {
  const { innerType, in: piped } = schema.def as { innerType?: z.ZodType; in?: z.ZodType };
  return innerType ?? piped ? innermost((innerType ?? piped)!) : schema;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidArgumentError("It must be JSON.");
  }
}

function parser(schema: z.ZodType): (text: string, earlier: unknown) => unknown {
  const { type, element } = innermost(schema).def as { type: string; element?: z.ZodType };
  if (type === "number") return (text) => text.trim() === "" || isNaN(Number(text)) ? text : Number(text);
  if (type === "object" || type === "record" || (element && innermost(element).type === "object")) return parseJson;
  if (!element) return (text) => text;
  return (text, earlier) => [
    ...earlier as unknown[] ?? [],
    ...text.split(",").map((item) => item.trim()).filter(Boolean).map((item) => parser(element)(item, undefined)),
  ];
}

function help(schema: z.ZodType): string {
  const inner = innermost(schema);
  const choices = inner.type === "enum" ? `(${(inner as z.ZodEnum).options.join(", ")})` : "";
  return `${schema.description ?? inner.description ?? ""} ${choices}`.trim();
}

/** Declares an action's fields on a command. The function returned gives the input once the command is parsed. */
export function declareFields(command: Command, action: Action): () => Record<string, unknown> {
  const shape = action.input.shape as Record<string, z.ZodType>;
  const positional = action.positional ?? [];
  const readers: [string, () => unknown][] = positional.map((key, index) => {
    const schema = shape[key]!;
    const isList = innermost(schema).type === "array";
    const joins = action.joinsWords && index === positional.length - 1;
    const name = key + (isList || joins ? "..." : "");
    command.addArgument(new Argument(schema.isOptional() ? `[${name}]` : `<${name}>`, help(schema)));
    return [key, (): unknown => {
      const typed = command.processedArgs[index];
      if (typed === undefined || (Array.isArray(typed) && typed.length === 0)) return undefined;
      return isList ? typed : parser(schema)(joins ? typed.join(" ") : typed, undefined);
    }];
  });
  for (const [key, schema] of Object.entries(shape)) {
    if (positional.includes(key)) continue;
    const flag = `--${key.replaceAll("_", "-")}`;
    const option = innermost(schema).type === "boolean"
      ? new Option(flag, help(schema))
      : new Option(`${flag} <value>`, help(schema)).argParser(parser(schema)).makeOptionMandatory(!schema.isOptional());
    command.addOption(option);
    readers.push([key, () => command.getOptionValue(option.attributeName())]);
  }
  return () =>
    Object.fromEntries(readers.map(([key, read]) => [key, read()]).filter(([, value]) => value !== undefined));
}
