import { realPath, replaceFile, stat } from "../../home/disk.ts";
import { KevinError, UsageError } from "../../home/error.ts";
import { typedPath } from "../../home/places.ts";
import type { Call } from "../../policy/action.ts";
import { gather } from "./gather.ts";
import { KINDS } from "./kinds.ts";
import { offeredFiles, picked } from "./offer.ts";
import { packSeed } from "./seed.ts";

/** What the user asked for. With nothing included, they are asked, or get every part. */
export interface ExportRequest {
  zip: string;
  include: string[];
  exclude: string[];
  dry_run: boolean;
}

/** What a seed holds. */
export interface Exported {
  zip: string;
  outcome: "written" | "dry-run" | "declined";
  files: string[];
  packs: string[];
  keys: string[];
  notes: string[];
}

/** Writes a seed of what the user picks. */
export async function exportSeed(request: ExportRequest, { home, terminal }: Call): Promise<Exported> {
  const zip = realPath(typedPath(request.zip));
  if (!/\.zip$/i.test(zip) || stat(zip)?.isFile === false) {
    throw new UsageError("Name a file that ends in .zip, such as seed.zip.");
  }
  const included = request.include.length > 0
    ? request.include
    : (await terminal.ask("What goes in the seed?", KINDS.join(", "))).split(",").map((pick) => pick.trim()).filter(
      Boolean,
    );
  const files = picked(offeredFiles(home), included, request.exclude);
  const { seed, notes } = await gather(home, files, included.includes("packs") && !request.exclude.includes("packs"));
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
