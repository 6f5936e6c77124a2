import { readIfText } from "../../home/derived_files.ts";
import type { Home } from "../../home/home.ts";

/**
 * The suffix for a new file's name. In a home with a git remote it is four random characters, because another clone
 * may choose the same name and git cannot merge two new files at one path. In any other home it is empty.
 */
export function cloneSuffix(home: Home): string {
  return /^\[remote /m.test(readIfText(home, ".git/config") ?? "") ? `-${crypto.randomUUID().slice(0, 4)}` : "";
}
