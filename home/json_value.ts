/** Types and accessors for JSON values. They are separate from `json.ts`, whose parser is slow to load. @module */

/** Any value that JSON can hold. */
export type Json = string | number | boolean | null | Json[] | JsonObject;

/** A JSON object. */
export interface JsonObject {
  [key: string]: Json;
}

/** Whether a value is an object that is neither a list nor null. */
export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value at a path of keys, or `undefined`. */
export function valueAt(value: unknown, ...keys: string[]): Json | undefined {
  return keys.reduce<Json | undefined>((at, key) => isObject(at) ? at[key] : undefined, value as Json);
}

/** The value if it is a non-empty string, or else `undefined`. */
export function textIn(value: Json | undefined): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** The value that a text holds, or `undefined` when it is not valid JSON. */
export function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
