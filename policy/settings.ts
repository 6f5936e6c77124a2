import { join } from "path";
import { readFile } from "../home/disk.ts";
import { type JsonObject, parseObject } from "../home/json.ts";
import { LAYOUT } from "../home/layout.ts";

/** The two files that are the policy's only source. The second wins where they set the same thing. */
export const SETTINGS_FILES: readonly string[] = [LAYOUT.settings, LAYOUT.localSettings];

/** One settings file's contents. */
export interface SettingsFile {
  /** Its path, relative to the home. */
  source: string;
  value: JsonObject;
  /** Its text, where it was read from a file. */
  text?: string;
}

/**
 * Reads both settings files of a home. A missing file counts as empty. Throws, with the line, if one does not parse.
 */
export function readSettingsFiles(root: string): SettingsFile[] {
  return SETTINGS_FILES.map((source) => {
    const text = readFile(join(root, source), source) ?? "";
    return { source, text, value: parseObject(text, source) };
  });
}
