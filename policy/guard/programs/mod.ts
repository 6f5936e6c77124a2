/** What each program does with its arguments. @module */
import type { Setting } from "../call.ts";
import { ARCHIVERS } from "./archivers.ts";
import { COPIERS } from "./copiers.ts";
import { FILE_PROGRAMS } from "./files.ts";
import { FILTERS } from "./filters.ts";
import { FINDERS } from "./finders.ts";
import { GIT } from "./git.ts";
import { INTERPRETERS } from "./interpreters.ts";
import type { Program } from "./invocation.ts";
import { hostProgram, KEVIN } from "./kevin.ts";
import { NETWORK_PROGRAMS } from "./network.ts";
import { isAmong } from "./options.ts";
import { PRINTERS } from "./printing.ts";
import { RUNNERS } from "./runners.ts";
import { SEARCHERS } from "./searchers.ts";
import { TEXT_EDITORS } from "./text_editors.ts";
import { unlisted } from "./unlisted.ts";
import { WRAPPERS } from "./wrappers.ts";

const PROGRAMS = [
  ...[PRINTERS, GIT, FILTERS, SEARCHERS, FILE_PROGRAMS, FINDERS, COPIERS, TEXT_EDITORS, WRAPPERS, RUNNERS],
  ...[INTERPRETERS, ARCHIVERS, NETWORK_PROGRAMS, KEVIN],
].flatMap((table) => Object.entries(table));

/** The model of a program. `python3.12` is `python`, and Homebrew's `gsed` is `sed`. */
export function programNamed(typed: string, setting: Setting): Program {
  const listed = (name: string): Program | undefined =>
    PROGRAMS.find(([names]) => isAmong(name, names))?.[1] ?? hostProgram(setting, name);
  const name = typed.slice(0, 64).toLowerCase();
  if (name.startsWith("git-")) return (call) => call.run(["git", name.slice(4), ...call.args]);
  return listed(name) ?? listed(name.replace(/[\d.]+$|\.exe$/, "")) ?? listed(name.replace(/^g(?=\w{2})/, "")) ??
    unlisted;
}
