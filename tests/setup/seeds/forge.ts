import { strToU8, type ZipOptions, zipSync } from "fflate";
import { sha256 } from "../../../home/hash.ts";

/** Builds a seed's zip without Kevin's checks. Its manifest is valid, unless `manifest` overrides fields. */
export async function forgeSeed(
  files: Record<string, string>,
  manifest = {},
  options: Record<string, ZipOptions> = {},
) {
  const hashes = await Promise.all(
    Object.entries(files).map(async ([path, text]) => ({ path, sha256: await sha256(text) })),
  );
  const all = {
    "manifest.json": JSON.stringify({ format: 1, files: hashes, packs: [], keys: [], ...manifest }),
    ...files,
  };
  return zipSync(
    Object.fromEntries(Object.entries(all).map(([path, text]) => [path, [strToU8(text), options[path] ?? {}]])),
  );
}
