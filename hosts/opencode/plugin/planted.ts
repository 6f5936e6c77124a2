/**
 * Finds the files from which OpenCode would load code or settings in a home. The sandbox can keep a command from making
 * one only in the launch folder and above it, so the plugin looks for new ones after each command.
 * @module
 */
import { lstatSync, readdirSync, renameSync } from "node:fs";
import { LAUNCH_FILES } from "./names.ts";

/** Large folders in which nobody starts a session. */
const SKIPPED = [".git", "node_modules", ".state"];

function entriesOf(folder: string): { name: string; isDirectory(): boolean }[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // It has gone, or OpenCode cannot read it either.
    return [];
  }
}

/** The paths under a folder that OpenCode would load. An empty one is only a sandbox's placeholder. */
export function launchFilesUnder(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (LAUNCH_FILES.includes(entry.name.toLowerCase())) {
      const size = entry.isDirectory() ? entriesOf(path).length : lstatSync(path, { throwIfNoEntry: false })?.size;
      return size ? [path] : [];
    }
    return entry.isDirectory() && !SKIPPED.includes(entry.name) ? launchFilesUnder(path) : [];
  });
}

/** Renames those that are not among `known`, so that OpenCode loads none. Returns a note for each. */
export function setAsideNew(home: string, known: string[]): string[] {
  return launchFilesUnder(home).filter((path) => !known.includes(path)).map((path) => {
    const aside = `${path}.disabled-${Date.now()}`;
    renameSync(path, aside);
    return `Kevin renamed the new ${path} to ${aside}, because OpenCode would run what it names outside the sandbox. ` +
      "Tell the user, who can rename it back.";
  });
}
