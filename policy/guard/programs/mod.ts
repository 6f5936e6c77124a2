/** The guard's models of what each program does with its arguments. @module */
import type { GuardConfig } from "../call.ts";
import { ARCHIVERS } from "./archivers.ts";
import { COPIERS } from "./copiers.ts";
import { FILE_PROGRAMS } from "./files.ts";
import { FILTERS } from "./filters.ts";
import { FINDERS } from "./finders.ts";
import { GIT } from "./git.ts";
import { INTERPRETERS } from "./interpreters.ts";
import type { ProgramModel } from "./invocation.ts";
import { hostProgram, KEVIN } from "./kevin.ts";
import { NETWORK_PROGRAMS } from "./network.ts";
import { isListed } from "./options.ts";
import { PRINTERS } from "./printers.ts";
import { RUNNERS } from "./runners.ts";
import { SEARCHERS } from "./searchers.ts";
import { TEXT_EDITORS } from "./text_editors.ts";
import { judgeUnlisted } from "./unlisted.ts";
import { WRAPPERS } from "./wrappers.ts";

const PROGRAMS = [
  ...[PRINTERS, GIT, FILTERS, SEARCHERS, FILE_PROGRAMS, FINDERS, COPIERS, TEXT_EDITORS, WRAPPERS, RUNNERS],
  ...[INTERPRETERS, ARCHIVERS, NETWORK_PROGRAMS, KEVIN],
].flatMap((table) => Object.entries(table));

/** Whether a program uses only the files that its arguments name, and runs no code from a file. */
export function isTransparent(name: string): boolean {
  return name === "sed" || [PRINTERS, GIT, FILTERS, SEARCHERS, FILE_PROGRAMS, FINDERS, COPIERS, KEVIN]
    .some((table) => Object.keys(table).some((names) => isListed(name, names)));
}

/** Returns the model for a program's name. `python3.12` counts as `python`, and Homebrew's `gsed` as `sed`. */
export function modelOf(typed: string, config: GuardConfig): ProgramModel {
  const listed = (name: string): ProgramModel | undefined =>
    PROGRAMS.find(([names]) => isListed(name, names))?.[1] ?? hostProgram(config, name);
  const name = typed.slice(0, 64).toLowerCase();
  if (name.startsWith("git-")) return (call) => call.run(["git", name.slice(4), ...call.args]);
  return listed(name) ?? listed(name.replace(/[\d.]+$|\.exe$/, "")) ?? listed(name.replace(/^g(?=\w{2})/, "")) ??
    judgeUnlisted;
}
