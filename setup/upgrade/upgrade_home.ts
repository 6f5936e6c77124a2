/** Brings a home up to the running Kevin. Every step can be repeated, so the next run finishes one that was killed. @module */
import { join } from "path";
import { replaceFile } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { bareHome, markerText, readMarker, requireKnownFormat } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { withLock } from "../../home/lock.ts";
import { compareVersions, VERSION } from "../../home/version.ts";
import { applyPlan } from "../reconciler/apply.ts";
import { type Step, stepsOf } from "../reconciler/describe.ts";
import { planHome, type PlanOptions } from "../reconciler/plan_home.ts";
import { groundwork } from "../reconciler/committed_files.ts";
import { reconcile } from "../reconciler/reconcile.ts";
import { backUp, newBackupFolder } from "./backup.ts";
import { type Migration, MIGRATIONS } from "./migrations.ts";
import { hasStrayToken, moveToken } from "../../hosts/claude/stray_token.ts";

/** What an upgrade did to a home, or would do. */
export interface HomeUpgrade {
  from: string;
  to: string;
  migrations: string[];
  movesToken: boolean;
  steps: Step[];
  notes: string[];
  /** Where the changed files were copied first. */
  backup?: string;
}

/** How to upgrade. */
export interface UpgradeOptions extends PlanOptions {
  migrations?: readonly Migration[];
}

function pending(root: string, { migrations = MIGRATIONS }: UpgradeOptions): { from: string; due: Migration[] } {
  const marker = readMarker(root)!;
  requireKnownFormat(root, marker);
  if (compareVersions(marker.version, VERSION) > 0) {
    throw new KevinError(
      `Kevin ${marker.version} last wrote ${root}, and this is ${VERSION}. Nothing was changed; update Kevin here.`,
    );
  }
  return { from: marker.version, due: migrations.filter(({ to }) => to > marker.format) };
}

/** What upgrading the home at `root` would do. Writes nothing. */
export async function previewUpgrade(root: string, options: UpgradeOptions): Promise<HomeUpgrade> {
  const { from, due } = pending(root, options);
  const plan = await planHome(root, { ...options, isUpgrade: true });
  const migrations = due.map(({ summary }) => summary);
  return { from, to: VERSION, migrations, movesToken: hasStrayToken(root), steps: stepsOf(plan), notes: plan.notes };
}

/** A fresh clone has no store to move a token into. */
async function layGroundwork(root: string): Promise<void> {
  const plan = { root, changes: [], notes: [] };
  for (const wanted of groundwork()) {
    if (wanted.path.startsWith(LAYOUT.secrets)) await reconcile(plan, wanted, LAYOUT.base);
  }
  await applyPlan(plan);
}

/** Upgrades the home at `root`. Its version is stamped last. */
export async function upgradeHome(root: string, options: UpgradeOptions): Promise<HomeUpgrade> {
  // Whatever would stop the upgrade does so here, before the first write.
  const preview = await previewUpgrade(root, options);
  return await withLock(bareHome(root), "upgrade", async () => {
    const { from, due } = pending(root, options);
    await layGroundwork(root);
    // Before the backup, which the agent can read.
    const moved = hasStrayToken(root) ? [await moveToken(root)] : [];
    const backup = newBackupFolder();
    for (const migration of due) {
      backUp(root, backup, [LAYOUT.marker, ...migration.touches]);
      await migration.run(root);
      replaceFile(join(root, LAYOUT.marker), markerText({ format: migration.to, version: from }));
    }
    const plan = await planHome(root, { ...options, isUpgrade: true });
    const steps = stepsOf(plan);
    const replaced = steps.filter(({ action }) => action !== "create").map(({ path }) => path);
    backUp(root, backup, replaced);
    await applyPlan(plan);
    const hasBackup = due.length + replaced.length > 0;
    return { ...preview, steps, notes: [...moved, ...plan.notes], backup: hasBackup ? backup : undefined };
  });
}
