/** Upgrades a home to the running Kevin. Every step can be repeated, so a rerun finishes a killed upgrade. @module */
import { join } from "path";
import { entries, ifPresent, replaceFile } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { bareHome, markerText, readMarker, requireKnownFormat } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { withLock } from "../../home/lock.ts";
import { compareVersions, VERSION } from "../../home/version.ts";
import { addMissingMasks } from "../../hosts/claude/account.ts";
import { hasMisplacedToken, moveToken } from "../../hosts/claude/misplaced_token.ts";
import { startSeenRecord } from "../../knowledge/lessons/unseen.ts";
import { openHome } from "../../policy/open_home.ts";
import { applyPlan } from "../reconciler/apply.ts";
import { baseLayout } from "../reconciler/committed_files.ts";
import { planHome, type PlanOptions } from "../reconciler/plan_home.ts";
import { reconcile } from "../reconciler/reconcile.ts";
import { type PlanStep, stepsOf } from "../reconciler/steps.ts";
import { type Migration, MIGRATIONS } from "./migrations.ts";

/** What an upgrade did to a home, or would do. */
export interface HomeUpgrade {
  from: string;
  to: string;
  migrations: string[];
  movesToken: boolean;
  steps: PlanStep[];
  notes: string[];
  /** Where the changed files were copied first. */
  backup?: string;
}

interface UpgradeOptions extends PlanOptions {
  migrations?: readonly Migration[];
}

function pendingMigrations(
  root: string,
  { migrations = MIGRATIONS }: UpgradeOptions,
): { from: string; due: Migration[] } {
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
  const { from, due } = pendingMigrations(root, options);
  const plan = await planHome(root, { ...options, isUpgrade: true });
  const migrations = due.map(({ summary }) => summary);
  return {
    from,
    to: VERSION,
    migrations,
    movesToken: hasMisplacedToken(root),
    steps: stepsOf(plan),
    notes: plan.notes,
  };
}

/** Creates the secret store if it is missing, as in a fresh clone, so that a token can be moved into it. */
async function ensureSecretStore(root: string): Promise<void> {
  const plan = { root, changes: [], notes: [] };
  for (const item of baseLayout(root)) {
    if (item.path.startsWith(LAYOUT.secrets)) await reconcile(plan, item, LAYOUT.base);
  }
  await applyPlan(plan);
}

/** Copies paths of the home into a backup folder. It skips symlinks, and never overwrites an earlier copy. */
function backUp(root: string, folder: string, paths: string[]): void {
  for (const path of paths) {
    const [source, copy] = [join(root, path), join(root, folder, path)];
    const info = ifPresent(() => Deno.lstatSync(source));
    if (info?.isDirectory) backUp(root, folder, entries(source).map(({ name }) => `${path}/${name}`));
    else if (info?.isFile && !ifPresent(() => Deno.lstatSync(copy))) {
      replaceFile(copy, Deno.readFileSync(source), 0o600);
    }
  }
}

/** Upgrades the home at `root`. The new version number is written last. */
export async function upgradeHome(root: string, options: UpgradeOptions): Promise<HomeUpgrade> {
  // The preview throws for anything that would stop the upgrade, before the first write.
  const preview = await previewUpgrade(root, options);
  return await withLock(bareHome(root), "upgrade", async () => {
    const { from, due } = pendingMigrations(root, options);
    await ensureSecretStore(root);
    // The token moves before the backup is made, because the agent can read backups.
    const moved = hasMisplacedToken(root) ? [await moveToken(root)] : [];
    await addMissingMasks(bareHome(root));
    const backup = `${LAYOUT.local}/backups/${new Date().toISOString().replaceAll(":", "-")}`;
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
    await startSeenRecord(openHome(root));
    const hasBackup = due.length + replaced.length > 0;
    return { ...preview, steps, notes: [...moved, ...plan.notes], backup: hasBackup ? backup : undefined };
  });
}
