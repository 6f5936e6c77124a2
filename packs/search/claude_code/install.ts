/** The search outside any home: its skill, hooks and rules in the user's own Claude Code folder. @module */
import { dirname } from "path";
import { entries, readFile, realPath, replaceFile, stat } from "../../../home/disk.ts";
import { KevinError } from "../../../home/error.ts";
import { parseObject } from "../../../home/json.ts";
import { kevinRoot } from "../../../home/places.ts";
import { type Blank, blanksIn, hasSearchEntries, withoutSearchEntries, withSearchEntries } from "./user_settings.ts";
import { renderSkill, userSkillFolder } from "./skill.ts";
import { userSettingsPath } from "../../../hosts/claude/wiring.ts";
import { readMachineKeys } from "../keys.ts";
import { machinePlaces } from "../places.ts";
import { standingIn, stepsLeft } from "../status.ts";
import { distrustOf } from "./trusted_folder.ts";

/** What installing or uninstalling would do. */
export interface AgentPlan {
  /** Each write, for people. */
  lines: string[];
  /** False when all is as it should be. */
  changes: boolean;
  /** Writes, and gives what to tell the user. */
  apply(): string[];
}

/** Kept beside the skill. It marks the folder as Kevin's, and holds what uninstalling needs to leave no trace. */
interface Receipt {
  kevin: string;
  shell: string;
  hadSettings: boolean;
  blanks: Blank[];
}

/** A file, and what it should hold given what it holds. `undefined` is no file. */
interface Edit {
  path: string;
  about: string;
  change(text: string | undefined): string | undefined;
}

const RESTART = "Restart any open Claude Code session, so that it sees the change.";
const ENTRIES = "five hooks and three allow rules";

const skillPath = (): string => `${userSkillFolder()}/SKILL.md`;
const receiptPath = (): string => `${userSkillFolder()}/.kevin.json`;

function readReceipt(): Receipt | undefined {
  const text = readFile(receiptPath());
  return text === undefined ? undefined : parseObject(text, receiptPath()) as unknown as Receipt;
}

function skillText({ kevin, shell }: Receipt): string {
  const page = Deno.readTextFileSync(`${kevinRoot()}/skills/search/SKILL.md`);
  const standing = standingIn(machinePlaces());
  return renderSkill(page, { program: `${kevin}/bin/kevin`, os: Deno.build.os, shell, standing });
}

function verbFor({ path, change }: Edit): string {
  const before = readFile(path);
  const after = change(before);
  if (after === before) return "keep";
  // A rename would replace the file all the same, against the wish of whoever locked it.
  if (((stat(path)?.mode ?? 0o200) & 0o200) === 0) {
    throw new KevinError(
      `Cannot update ${path}: it is read-only. Nothing was changed; make it writable and try again.`,
    );
  }
  return before === undefined ? "create" : after === undefined ? "remove" : "update";
}

/** Each file is read again as it is written, since Claude Code may have saved it while the plan was on the screen. */
function planOf(edits: Edit[], afterwards: () => string[]): AgentPlan {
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

/** Whether the user's Claude Code has the search, or what is left of it. */
export function isAgentInstalled(): boolean {
  if (stat(receiptPath())) return true;
  const settings = readFile(userSettingsPath()) ?? "";
  // Broken settings are no concern of Kevin's unless they may hold its hooks.
  return settings.includes("search-hook") && hasSearchEntries(settings, userSettingsPath());
}

/** Plans the skill, hooks and rules for the copy of Kevin in `kevinFolder`, in place of any that an earlier one wrote. */
export function planAgentInstall(kevinFolder: string): AgentPlan {
  const kevin = realPath(kevinFolder);
  const distrust = distrustOf(kevin);
  if (distrust) throw new KevinError(`Cannot point Claude Code's hooks at ${kevin}: ${distrust}. Nothing was changed.`);
  const earlier = readReceipt();
  if (!earlier && stat(skillPath())) {
    throw new KevinError(`Cannot write ${skillPath()}: you have a skill of that name. Nothing was changed; rename it.`);
  }
  const path = userSettingsPath();
  const settings = readFile(path);
  const found = { hadSettings: settings !== undefined, blanks: blanksIn(settings ?? "") };
  const isUpdate = earlier && hasSearchEntries(settings ?? "", path);
  const receipt: Receipt = {
    ...isUpdate ? earlier : found,
    kevin,
    shell: Deno.env.get("SHELL") ?? earlier?.shell ?? "",
  };
  return planOf([
    { path: receiptPath(), about: "marks the skill as Kevin's", change: () => `${JSON.stringify(receipt)}\n` },
    { path: skillPath(), about: "the search skill", change: () => skillText(receipt) },
    { path, about: ENTRIES, change: (text) => withSearchEntries(text ?? "", path, `${kevin}/bin/kevin`) },
  ], () => stepsLeft(machinePlaces(), readMachineKeys));
}

/** Plans the removal of what `planAgentInstall` wrote. The user's own hooks, `search.toml`, keys and traces stay. */
export function planAgentUninstall(): AgentPlan {
  const [path, receipt] = [userSettingsPath(), readReceipt()];
  const withoutEntries = (text: string | undefined): string | undefined => {
    const rest = text && withoutSearchEntries(text, path, receipt?.blanks ?? []);
    return rest === "" && text !== "" && !receipt?.hadSettings && !Deno.lstatSync(path).isSymlink ? undefined : rest;
  };
  const skill: Edit[] = [
    { path: skillPath(), about: "the search skill", change: () => undefined },
    { path: receiptPath(), about: "marks the skill as Kevin's", change: () => undefined },
  ];
  return planOf(
    [{ path, about: `without Kevin's ${ENTRIES}`, change: withoutEntries }, ...receipt ? skill : []],
    () => {
      for (const folder of receipt ? [userSkillFolder(), dirname(userSkillFolder())] : []) {
        if (Deno.lstatSync(folder).isDirectory && entries(folder).length === 0) Deno.removeSync(folder);
      }
      return [];
    },
  );
}

/** Renders the installed skill again, if there is one, and gives what to tell the user. */
export function refreshSkill(): string[] {
  const receipt = readReceipt();
  if (!receipt) return [];
  return planOf([{ path: skillPath(), about: "the search skill", change: () => skillText(receipt) }], () => []).apply();
}
