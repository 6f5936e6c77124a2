/** Installs search for use outside homes: a skill, hooks and rules in the user's Claude Code folder. @module */
import { dirname } from "path";
import { entries, readFile, realPath, replaceFile, stat } from "../../../home/disk.ts";
import { KevinError } from "../../../home/error.ts";
import { parseObject } from "../../../home/json.ts";
import { kevinRoot } from "../../../home/places.ts";
import { userSettingsPath } from "../../../hosts/claude/wiring.ts";
import { readMachineKeys } from "../keys.ts";
import { machinePlaces } from "../places.ts";
import { preferenceSentence, stepsLeft } from "../status.ts";
import { renderSkill, userSkillFolder } from "./skill.ts";
import { reasonToDistrust } from "./trusted_folder.ts";
import {
  type EmptyContainer,
  emptyContainersIn,
  hasSearchEntries,
  withoutSearchEntries,
  withSearchEntries,
} from "./user_settings.ts";

/** The changes that installing or uninstalling would make. */
export interface MachineSearchPlan {
  /** A line to show the user for each file. */
  lines: string[];
  /** False if every file is already up to date. */
  changes: boolean;
  /** Writes the files, and returns the next steps for the user. */
  apply(): string[];
}

/** Stored beside the skill. It marks the folder as Kevin's, and records what uninstalling must restore. */
interface InstallRecord {
  kevin: string;
  shell: string;
  hadSettings: boolean;
  blanks: EmptyContainer[];
}

/** `change` maps a file's current text to the wanted text. `undefined` means that there is no file. */
interface FileEdit {
  path: string;
  about: string;
  change(text: string | undefined): string | undefined;
}

const RESTART = "Restart any open Claude Code session, so that it sees the change.";
const ENTRIES = "five hooks and three allow rules";

const skillPath = (): string => `${userSkillFolder()}/SKILL.md`;
const recordPath = (): string => `${userSkillFolder()}/.kevin.json`;

function readInstallRecord(): InstallRecord | undefined {
  const text = readFile(recordPath());
  return text === undefined ? undefined : parseObject(text, recordPath()) as unknown as InstallRecord;
}

function skillText({ kevin, shell }: InstallRecord): string {
  const page = Deno.readTextFileSync(`${kevinRoot()}/skills/search/SKILL.md`);
  const preference = preferenceSentence(machinePlaces());
  return renderSkill(page, { program: `${kevin}/bin/kevin`, os: Deno.build.os, shell, preference });
}

/** Writes the skill, or removes it if there is no record. */
function skillEdit(record?: InstallRecord): FileEdit {
  return { path: skillPath(), about: "the search skill", change: () => record && skillText(record) };
}

function recordEdit(record?: InstallRecord): FileEdit {
  const change = (): string | undefined => record && `${JSON.stringify(record)}\n`;
  return { path: recordPath(), about: "marks the skill as Kevin's", change };
}

function verbFor({ path, change }: FileEdit): string {
  const before = readFile(path);
  const after = change(before);
  if (after === before) return "keep";
  // `replaceFile` would succeed on a read-only file, but the user made it read-only to prevent that.
  if (((stat(path)?.mode ?? 0o200) & 0o200) === 0) {
    throw new KevinError(
      `Cannot update ${path}: it is read-only. Nothing was changed; make it writable and try again.`,
    );
  }
  return before === undefined ? "create" : after === undefined ? "remove" : "update";
}

/** `apply` reads each file again, because Claude Code may have saved it while the user was reading the plan. */
function planOf(edits: FileEdit[], afterwards: () => string[]): MachineSearchPlan {
  const verbs = edits.map(verbFor);
  const changes = verbs.some((verb) => verb !== "keep");
  return {
    lines: edits.map(({ path, about }, at) => `  ${verbs[at]!.padEnd(8)}${path} (${about})`),
    changes,
    apply(): string[] {
      for (const { path, change } of edits) {
        const before = readFile(path);
        const after = change(before);
        if (after === undefined && before !== undefined) Deno.removeSync(path);
        else if (after !== undefined && after !== before) replaceFile(realPath(path), after);
      }
      return [...afterwards(), ...changes ? [RESTART] : []];
    },
  };
}

/** Whether search is installed, even partly, in the user's Claude Code folder. */
export function isMachineSearchInstalled(): boolean {
  if (stat(recordPath())) return true;
  const settings = readFile(userSettingsPath()) ?? "";
  // Settings are parsed only if they may hold Kevin's hooks, so an unrelated syntax error is not reported.
  return settings.includes("search-hook") && hasSearchEntries(settings, userSettingsPath());
}

/** Plans the skill, hooks and rules for the copy of Kevin in `kevinFolder`, replacing those of any other copy. */
export function planMachineSearchInstall(kevinFolder: string): MachineSearchPlan {
  const kevin = realPath(kevinFolder);
  const distrust = reasonToDistrust(kevin);
  if (distrust) throw new KevinError(`Cannot point Claude Code's hooks at ${kevin}: ${distrust}. Nothing was changed.`);
  const earlier = readInstallRecord();
  if (!earlier && stat(skillPath())) {
    throw new KevinError(`Cannot write ${skillPath()}: you have a skill of that name. Nothing was changed; rename it.`);
  }
  const path = userSettingsPath();
  const settings = readFile(path);
  const found = { hadSettings: settings !== undefined, blanks: emptyContainersIn(settings ?? "") };
  const isUpdate = earlier && hasSearchEntries(settings ?? "", path);
  const record: InstallRecord = {
    ...isUpdate ? earlier : found,
    kevin,
    shell: Deno.env.get("SHELL") ?? earlier?.shell ?? "",
  };
  return planOf([
    recordEdit(record),
    skillEdit(record),
    { path, about: ENTRIES, change: (text) => withSearchEntries(text ?? "", path, `${kevin}/bin/kevin`) },
  ], () => stepsLeft(machinePlaces(), readMachineKeys));
}

/** Plans the removal of the skill, hooks and rules. The user's own hooks, `search.toml`, keys and traces stay. */
export function planMachineSearchUninstall(): MachineSearchPlan {
  const [path, record] = [userSettingsPath(), readInstallRecord()];
  const withoutEntries = (text: string | undefined): string | undefined => {
    const rest = text && withoutSearchEntries(text, path, record?.blanks ?? []);
    return rest === "" && text !== "" && !record?.hadSettings && !Deno.lstatSync(path).isSymlink ? undefined : rest;
  };
  return planOf(
    [
      { path, about: `without Kevin's ${ENTRIES}`, change: withoutEntries },
      ...record ? [skillEdit(), recordEdit()] : [],
    ],
    () => {
      for (const folder of record ? [userSkillFolder(), dirname(userSkillFolder())] : []) {
        if (Deno.lstatSync(folder).isDirectory && entries(folder).length === 0) Deno.removeSync(folder);
      }
      return [];
    },
  );
}

/** Renders the installed skill again, if there is one, and returns the next steps for the user. */
export function refreshSkill(): string[] {
  const record = readInstallRecord();
  if (!record) return [];
  return planOf([skillEdit(record)], () => []).apply();
}
