/** Finds and reads Codex's settings. @module */
import { join } from "path";
import { readFile } from "../../home/disk.ts";
import { type Json, type JsonObject, valueAt } from "../../home/json.ts";
import { parseToml } from "../../home/merge/toml_text.ts";
import { hostFolder } from "../manifest.ts";
import { CODEX } from "./manifest.ts";

/** The path of one of the user's own Codex files. */
export const userFile = (name: string): string => join(hostFolder(CODEX), name);

/** Reads a `config.toml`. A missing one is empty. */
export const readConfig = (path: string): JsonObject => parseToml(readFile(path) ?? "", path);

/** What the user's config says of a folder, which is `trusted` if Codex loads the folder's own settings. */
export function trustLevel(config: JsonObject, folder: string): Json | undefined {
  return valueAt(config, "projects", folder, "trust_level");
}
