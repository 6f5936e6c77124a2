import { KevinError } from "../home/error.ts";
import { readText } from "../home/files.ts";
import type { Home } from "../home/home.ts";

/**
 * What ends a new file's name: nothing, or four random characters in a home that has a git remote. There another
 * clone may be choosing the same name, and git cannot merge two new files at one path.
 */
export function cloneMark(home: Home): string {
  try {
    return /^\[remote /m.test(readText(home, ".git/config") ?? "") ? `-${crypto.randomUUID().slice(0, 4)}` : "";
  } catch (error) {
    if (error instanceof KevinError) return "";
    throw error;
  }
}
