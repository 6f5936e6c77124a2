import { strToU8, type ZipOptions, zipSync } from "fflate";
import { sha256 } from "../../../home/hash.ts";

/** A zip as a stranger might make it, with a manifest that is right unless `manifest` says otherwise. */
export async function forge(files: Record<string, string>, manifest = {}, options: Record<string, ZipOptions> = {}) {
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
