/** The seed format: a zip of text files, with a manifest that gives each one's hash. @module */
import { zipSync } from "fflate";
import * as z from "zod";
import { decode } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { sha256 } from "../../home/hash.ts";
import { parseObject } from "../../home/json.ts";
import { VERSION } from "../../home/version.ts";
import { partOf } from "./kinds.ts";
import { inflate, listZip, requireWithinLimits, SeedError } from "./zip.ts";

const MANIFEST = "manifest.json";
const FORMAT = 1;

/** The pattern of a key's name in a seed. */
export const KEY_NAME = /^[A-Za-z_]\w{0,63}$/;

const Manifest = z.object({
  format: z.literal(FORMAT),
  files: z.array(z.object({ path: z.string(), sha256: z.string() })),
  packs: z.array(z.string().regex(/^[a-z][a-z-]{0,31}$/)).max(32),
  keys: z.array(z.string().regex(KEY_NAME)).max(1000),
});

/** What a seed carries. Packs and keys are names only. */
export interface Seed {
  files: Map<string, string>;
  packs: string[];
  keys: string[];
}

/** A seed as a zip. The same seed gives the same bytes. */
export async function packSeed({ files, packs, keys }: Seed): Promise<Uint8Array> {
  const hashes = await Promise.all([...files].map(async ([path, text]) => ({ path, sha256: await sha256(text) })));
  const manifest = `${JSON.stringify({ format: FORMAT, kevin: VERSION, files: hashes, packs, keys }, null, 2)}\n`;
  const entries = [[MANIFEST, manifest] as const, ...files].map(([path, text]) =>
    [path, new TextEncoder().encode(text)] as const
  );
  requireWithinLimits(
    entries.map(([path, bytes]) => ({ path, size: bytes.length })),
    (reason, path) => new KevinError(`Cannot export this seed: ${path ? `${path} ` : ""}${reason}. Pick less.`),
  );
  return zipSync(Object.fromEntries(entries), { mtime: new Date(2000, 0, 1) });
}

function readManifest(bytes: Uint8Array): z.output<typeof Manifest> {
  const value = parseObject(decode(bytes, `the seed's ${MANIFEST}`), `the seed's ${MANIFEST}`);
  if (typeof value.format === "number" && value.format > FORMAT) {
    throw new KevinError("This seed is from a newer Kevin. Nothing was changed; update Kevin and import it again.");
  }
  const { data, error } = Manifest.safeParse(value);
  if (!data) throw new SeedError(`its manifest has no valid \`${String(error.issues[0]!.path[0])}\``);
  return data;
}

/** Reads the seed in a zip. Any fault makes it refuse the whole seed. */
export async function unpackSeed(zip: Uint8Array): Promise<Seed> {
  const entries = listZip(zip);
  const own = entries.find(({ path }) => path === MANIFEST);
  if (!own) throw new SeedError(`it has no ${MANIFEST} at its top`);
  const { files: listed, packs, keys } = readManifest(inflate(own));
  const hashes = new Map(listed.map(({ path, sha256 }) => [path, sha256]));
  const contents = entries.filter((entry) => entry !== own);
  for (const { path } of contents) {
    if (!partOf(path)) throw new SeedError("is not something that a seed may hold", path);
    if (!hashes.has(path)) throw new SeedError("is not in the manifest", path);
  }
  if (listed.length !== contents.length) throw new SeedError("its manifest lists a file twice, or one that is missing");
  const files = new Map<string, string>();
  for (const entry of contents) {
    const bytes = inflate(entry);
    if (await sha256(bytes) !== hashes.get(entry.path)) throw new SeedError("does not match its hash", entry.path);
    files.set(entry.path, decode(bytes, `${entry.path} in the seed`));
  }
  return { files, packs, keys };
}
