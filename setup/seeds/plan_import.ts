/** Decides what a seed would add to a home. Writes nothing. @module */
import { join } from "path";
import { readFile, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { LAYOUT } from "../../home/layout.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { visiblePath } from "../../policy/granted_paths.ts";
import type { GovernedHome } from "../../policy/open_home.ts";
import { type Plan, planFile } from "../reconciler/plan.ts";
import { defaultIdentity } from "../reconciler/plan_home.ts";
import { templates } from "../reconciler/committed_files.ts";
import { recordPath } from "../reconciler/records.ts";
import { defuse } from "./defuse.ts";
import { partOf, SKILL_FOLDERS } from "./kinds.ts";
import { builtInSkills } from "./offer.ts";
import type { Seed } from "./seed.ts";

/** What happens to one of a seed's files. `keep` is a conflict, which the user's version wins. */
export interface SeedStep {
  action: "create" | "replace" | "same" | "keep" | "skip";
  path: string;
  reason?: string;
}

/** A seed's effect on a home. */
export interface ImportPlan {
  plan: Plan;
  steps: SeedStep[];
  notes: string[];
}

type Verdict = Omit<SeedStep, "path">;

function isSameText(a: string | undefined, b: string | undefined): boolean {
  return a?.replaceAll("\r\n", "\n") === b?.replaceAll("\r\n", "\n");
}

/** Whether a file is still as `kevin init` wrote it when given no answers, so that nothing of the user's is in it. */
function isUntouched(root: string, path: string, text: string): boolean {
  const template = templates(defaultIdentity()).find((wanted) => wanted.path === path);
  if (!template || !("text" in template)) return false;
  return isSameText(text, template.text) || isSameText(text, readFile(join(root, recordPath(LAYOUT.base, path))));
}

function judge(home: GovernedHome, path: string, text: string): Verdict {
  const target = join(home.root, path);
  const isSkill = SKILL_FOLDERS.some((folder) => path.startsWith(`${folder}/`));
  // The agent may never write the hosts' folders. That is why this asks the user, and not a reason to skip them.
  const rule = home.denial(target, isSkill ? "read" : "write");
  if (rule) return { action: "skip", reason: `the rule ${rule} denies it` };
  if (visiblePath(target) !== target) return { action: "keep", reason: "yours is behind a link" };
  const above = [...path.matchAll(/\//g)].map(({ index }) => stat(join(home.root, path.slice(0, index))));
  const info = stat(target);
  if (info?.isFile === false || above.some((info) => info?.isDirectory === false)) {
    return { action: "keep", reason: "something else of yours has that name" };
  }
  if (!info) return { action: "create" };
  const own = new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(target));
  if (isSameText(own, text)) return { action: "same" };
  const isStack = !path.includes("/");
  return isStack && isUntouched(home.root, path, own)
    ? { action: "replace" }
    : { action: "keep", reason: "yours differs" };
}

/** A skill goes in whole or not at all, on both hosts: half of one and half of another would be neither. */
function judgeSkill(home: GovernedHome, name: string, files: [string, string][]): [SeedStep, string][] {
  const steps = files.flatMap(([path, text]) =>
    SKILL_FOLDERS.map((folder): [SeedStep, string] => {
      const target = folder + path.slice("skills".length);
      return [{ path: target, ...judge(home, target, text) }, text];
    })
  );
  const obstacle: Verdict | undefined = builtInSkills().includes(name.toLowerCase())
    ? { action: "skip", reason: "Kevin has a skill of that name" }
    : !files.some(([path]) => path === `skills/${name}/SKILL.md`)
    ? { action: "skip", reason: "it has no SKILL.md" }
    : steps.find(([{ action }]) => action === "keep" || action === "skip")?.[0];
  return obstacle ? [[{ ...obstacle, path: `skills/${name}/` }, ""]] : steps;
}

/** The changes that importing a seed would make. The settings are never among them. */
export async function planImport(home: GovernedHome, seed: Seed): Promise<ImportPlan> {
  const redact = await loadRedactor(home, "store");
  const notes: string[] = [];
  const files: [string, string][] = [];
  for (const [path, given] of seed.files) {
    if (await redact(path) !== path) throw new KevinError("This seed is refused: a file's name looks like a secret.");
    const clean = await redact(given);
    const { text, changes } = defuse(path, clean);
    notes.push(
      ...[...clean === given ? [] : ["secret or private text was redacted"], ...changes].map((change) =>
        `${path}: ${change}.`
      ),
    );
    if (text !== undefined) files.push([path, text]);
  }
  const skillOf = ([path]: [string, string]): string | undefined =>
    path.startsWith("skills/") ? partOf(path)!.item : undefined;
  const judged = [...Map.groupBy(files, skillOf)].flatMap(([skill, group]) =>
    skill === undefined
      ? group.map(([path, text]): [SeedStep, string] => [{ path, ...judge(home, path, text) }, text])
      : judgeSkill(home, skill, group)
  );
  const plan: Plan = { root: home.root, changes: [], notes: [] };
  for (const [{ action, path }, text] of judged) {
    if (action === "create" || action === "replace") planFile(plan, path, text);
  }
  return { plan, steps: judged.map(([step]) => step), notes };
}
