import { itemsThatFit } from "../../home/byte_budget.ts";
import { KevinError } from "../../home/error.ts";
import { sha256 } from "../../home/hash.ts";
import { readSecrets } from "../../home/secrets.ts";
import { refreshCatalogue } from "../../knowledge/pages/catalogue.ts";
import { withKnowledgeLock } from "../../knowledge/transaction.ts";
import { isEnabled } from "../../packs/enabled.ts";
import { PACKS } from "../../packs/mod.ts";
import type { Call } from "../../policy/action.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { applyPlan } from "../reconciler/apply.ts";
import { planImport, type SeedStep } from "./plan_import.ts";
import { readZip } from "./read_zip.ts";
import { type Seed, unpackSeed } from "./seed.ts";

/** What the caller asked for. `plan` is the id of a plan that was shown before. */
interface SeedImportRequest {
  path: string;
  plan?: string;
  dry_run: boolean;
}

/** What an import did, or would do. For the model, the lists are cut to fit, but `counts` covers every step. */
interface SeedImportResult {
  outcome: "planned" | "applied" | "unchanged" | "declined";
  plan: string;
  counts: Partial<Record<SeedStep["action"], number>>;
  steps: SeedStep[];
  notes: string[];
  /** The commands that the user still has to run, because a seed grants nothing. */
  next: string[];
}

function stepsForUser(home: HomeWithPolicy, { packs, keys }: Seed): string[] {
  const stored = readSecrets(home);
  const off = PACKS.filter(({ name }) => packs.includes(name) && !isEnabled(home.policy, name));
  return [
    ...off.map(({ name }) => `The seed's agent had the ${name} pack. To have it too: kevin pack enable ${name}`),
    ...keys.filter((name) => !stored.has(name)).map((name) =>
      `It had a key that is not set here: kevin secret set ${name}`
    ),
  ];
}

function describe({ steps, notes }: Pick<SeedImportResult, "steps" | "notes">): string {
  const lines = steps.map(({ action, path, reason }) => `  ${action.padEnd(8)}${path}${reason ? ` (${reason})` : ""}`);
  return ["Plan", ...lines, ...notes.map((note) => `Note: ${note}`), ""].join("\n");
}

/** Shows what a seed would change, then imports it. A person confirms, and the model calls again with the plan's id. */
export async function importSeed(request: SeedImportRequest, call: Call): Promise<SeedImportResult> {
  const { home, caller, terminal } = call;
  const seed = await unpackSeed(readZip(request.path, call));
  const { plan, steps, notes } = await planImport(home, seed);
  const id = (await sha256(JSON.stringify(plan.changes))).slice(0, 24);
  const fitted = <T>(items: T[], bytes: number): T[] => caller === "agent" ? itemsThatFit(items, bytes) : items;
  // Pages come last, so that a long list of them cannot push a skill or the manual out of what the model is shown.
  const ordered = steps.toSorted((a, b) =>
    Number(/^(knowledge|projects)\//.test(a.path)) - Number(/^(knowledge|projects)\//.test(b.path))
  );
  const result = {
    plan: id,
    counts: Object.fromEntries(
      [...Map.groupBy(steps, ({ action }) => action)].map(([action, all]) => [action, all.length]),
    ),
    steps: fitted(ordered, 22_000),
    notes: fitted(notes, 8000),
    next: fitted(stepsForUser(home, seed), 6000),
  };
  terminal.say(describe(result));
  if (plan.changes.length === 0) return { outcome: "unchanged", ...result };
  if (request.plan !== undefined && request.plan !== id) {
    throw new KevinError(
      "The seed or the home is not as it was in that plan. Nothing was changed; get the plan again.",
    );
  }
  if (request.dry_run || (caller === "agent" && request.plan === undefined)) return { outcome: "planned", ...result };
  if (!await terminal.confirm("Import this seed?")) return { outcome: "declined", ...result };
  await applyPlan(plan);
  await withKnowledgeLock(home, () => refreshCatalogue(home));
  return { outcome: "applied", ...result, next: ["Start a new session to load it.", ...result.next] };
}
