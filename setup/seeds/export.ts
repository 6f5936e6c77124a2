import { realPath, replaceFile, stat } from "../../home/disk.ts";
import { KevinError, UsageError } from "../../home/error.ts";
import { typedPath } from "../../home/places.ts";
import type { Call } from "../../policy/action.ts";
import { buildSeed } from "./build_seed.ts";
import { exportableFiles, selectFiles } from "./exportable_files.ts";
import { SEED_KINDS } from "./kinds.ts";
import { packSeed } from "./seed.ts";

/** The input of `kevin seed export`. If `include` is empty the user is asked, and the default is every part. */
interface SeedExportRequest {
  zip: string;
  include: string[];
  exclude: string[];
  dry_run: boolean;
}

/** The result of an export, with what the seed holds. */
interface SeedExportResult {
  zip: string;
  outcome: "written" | "dry-run" | "declined";
  files: string[];
  packs: string[];
  keys: string[];
  notes: string[];
}

/** Writes a seed of what the user picks. */
export async function exportSeed(request: SeedExportRequest, { home, terminal }: Call): Promise<SeedExportResult> {
  const zip = realPath(typedPath(request.zip));
  if (!/\.zip$/i.test(zip) || stat(zip)?.isFile === false) {
    throw new UsageError("Name a file that ends in .zip, such as seed.zip.");
  }
  const included = request.include.length > 0
    ? request.include
    : (await terminal.ask("What goes in the seed?", SEED_KINDS.join(", "))).split(",").map((pick) => pick.trim())
      .filter(
        Boolean,
      );
  const files = selectFiles(exportableFiles(home), included, request.exclude);
  const { seed, notes } = await buildSeed(
    home,
    files,
    included.includes("packs") && !request.exclude.includes("packs"),
  );
  if (seed.files.size + seed.packs.length + seed.keys.length === 0) {
    throw new KevinError(`No seed was written: this home has nothing under ${included.join(", ")}. Pick more.`);
  }
  const bytes = await packSeed(seed);
  const result = { zip, files: [...seed.files.keys()], packs: seed.packs, keys: seed.keys, notes };
  if (request.dry_run) return { ...result, outcome: "dry-run" };
  if (stat(zip) && !await terminal.confirm(`Replace ${zip}?`)) return { ...result, outcome: "declined" };
  replaceFile(zip, bytes);
  return { ...result, outcome: "written" };
}
