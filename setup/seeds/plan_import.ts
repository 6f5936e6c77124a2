/** Decides what a seed would add to a home. Writes nothing. @module */
import { join } from "path";
import { parentFolders, readFile, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { LAYOUT } from "../../home/layout.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { accessibleRealPath } from "../../policy/granted_paths.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { templates } from "../reconciler/committed_files.ts";
import { type Plan, planFile } from "../reconciler/plan.ts";
import { defaultIdentity } from "../reconciler/plan_home.ts";
import { mergeRecordPath } from "../reconciler/records.ts";
import { builtInSkills } from "./exportable_files.ts";
import { partOf, SKILL_FOLDERS } from "./kinds.ts";
import { sanitise } from "./sanitise.ts";
import type { Seed } from "./seed.ts";

/** What happens to one of a seed's files. `keep` means a conflict, in which the user's version stays. */
export interface SeedStep {
  action: "create" | "replace" | "same" | "keep" | "skip";
  path: string;
  reason?: string;
}

/** A seed's effect on a home. */
interface SeedImportPlan {
  plan: Plan;
  steps: SeedStep[];
  notes: string[];
}

type FileDecision = Omit<SeedStep, "path">;

function isSameText(a: string | undefined, b: string | undefined): boolean {
  return a?.replaceAll("\r\n", "\n") === b?.replaceAll("\r\n", "\n");
}

/** Whether a file is still an unedited template, so that replacing it loses nothing of the user's. */
function isUntouched(root: string, path: string, text: string): boolean {
  const template = templates(defaultIdentity()).find((item) => item.path === path);
  if (!template || !("text" in template)) return false;
  return isSameText(text, template.text) || isSameText(text, readFile(join(root, mergeRecordPath(LAYOUT.base, path))));
}

function decideFile(home: HomeWithPolicy, path: string, text: string): FileDecision {
  const target = join(home.root, path);
  const isSkill = SKILL_FOLDERS.some((folder) => path.startsWith(`${folder}/`));
  // Skill folders are always denied to the agent's writes, and the user confirms an import, so only read rules apply.
  const rule = home.denial(target, isSkill ? "read" : "write");
  if (rule) return { action: "skip", reason: `the rule ${rule} denies it` };
  if (accessibleRealPath(target) !== target) return { action: "keep", reason: "yours is behind a link" };
  const above = parentFolders(path).map((folder) => stat(join(home.root, folder)));
  const info = stat(target);
  if (info?.isFile === false || above.some((info) => info?.isDirectory === false)) {
    return { action: "keep", reason: "something else of yours has that name" };
  }
  if (!info) return { action: "create" };
  const own = new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(target));
  if (isSameText(own, text)) return { action: "same" };
  const isTopLevel = !path.includes("/");
  return isTopLevel && isUntouched(home.root, path, own)
    ? { action: "replace" }
    : { action: "keep", reason: "yours differs" };
}

/** Plans a skill for every host's folder. One conflict skips all of it, so that two skills are never mixed. */
function decideSkill(home: HomeWithPolicy, name: string, files: [string, string][]): [SeedStep, string][] {
  const steps = files.flatMap(([path, text]) =>
    SKILL_FOLDERS.map((folder): [SeedStep, string] => {
      const target = folder + path.slice("skills".length);
      return [{ path: target, ...decideFile(home, target, text) }, text];
    })
  );
  const obstacle: FileDecision | undefined = builtInSkills().includes(name.toLowerCase())
    ? { action: "skip", reason: "Kevin has a skill of that name" }
    : !files.some(([path]) => path === `skills/${name}/SKILL.md`)
    ? { action: "skip", reason: "it has no SKILL.md" }
    : steps.find(([{ action }]) => action === "keep" || action === "skip")?.[0];
  return obstacle ? [[{ ...obstacle, path: `skills/${name}/` }, ""]] : steps;
}

/** The changes that importing a seed would make. The settings are never among them. */
export async function planImport(home: HomeWithPolicy, seed: Seed): Promise<SeedImportPlan> {
  const redact = await loadRedactor(home, "store");
  const notes: string[] = [];
  const files: [string, string][] = [];
  for (const [path, given] of seed.files) {
    if (await redact(path) !== path) throw new KevinError("This seed is refused: a file's name looks like a secret.");
    const clean = await redact(given);
    const { text, changes } = sanitise(path, clean);
    notes.push(
      ...[...clean === given ? [] : ["secret or private text was redacted"], ...changes].map((change) =>
        `${path}: ${change}.`
      ),
    );
    if (text !== undefined) files.push([path, text]);
  }
  const skillOf = ([path]: [string, string]): string | undefined =>
    path.startsWith("skills/") ? partOf(path)!.item : undefined;
  const decided = [...Map.groupBy(files, skillOf)].flatMap(([skill, group]) =>
    skill === undefined
      ? group.map(([path, text]): [SeedStep, string] => [{ path, ...decideFile(home, path, text) }, text])
      : decideSkill(home, skill, group)
  );
  const plan: Plan = { root: home.root, changes: [], notes: [] };
  for (const [{ action, path }, text] of decided) {
    if (action === "create" || action === "replace") planFile(plan, path, text);
  }
  return { plan, steps: decided.map(([step]) => step), notes };
}
