import { parse, type ParseError } from "jsonc-parser";
import { readFile } from "./disk.ts";
import { KevinError } from "./error.ts";
import { isObject, type JsonObject, parseJson } from "./json_value.ts";

export * from "./json_value.ts";

/** Reads a JSON object that a person may have edited. An empty file is an empty object. `name` is for errors. */
export function parseObject(text: string, name: string): JsonObject {
  const source = text.replace(/^\uFEFF/, "");
  // Most files are plain JSON. The lenient parser allows comments and finds an error's line, but costs each hook 2 ms.
  const plain = parseJson(source);
  if (isObject(plain)) return plain;
  const errors: ParseError[] = [];
  const value = parse(source, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const line = source.slice(0, errors[0].offset).split("\n").length;
    throw new KevinError(`Cannot read ${name}: line ${line} is not valid JSON. Nothing was changed; fix that line.`);
  }
  if (value === undefined) return {};
  if (!isObject(value)) throw new KevinError(`Cannot read ${name}: it must hold one JSON object, from line 1.`);
  return value;
}

/** Reads such an object from the file at an absolute path. A missing file is an empty object too. */
export function readObject(path: string): JsonObject {
  return parseObject(readFile(path) ?? "", path);
}
