import assert from "assert";
import * as fc from "fast-check";
import { KevinError } from "../../../home/error.ts";
import { unpackSeed } from "../../../setup/seeds/seed.ts";
import { forgeSeed } from "./forge.ts";

const PAGE = "knowledge/concepts/a.md";

/** Rewrites the size that the zip's directory states for its last file. */
function withStatedSize(zip: Uint8Array, size: number) {
  const at = zip.findLastIndex((_, at) => [0x50, 0x4b, 1, 2].every((byte, index) => zip[at + index] === byte));
  new DataView(zip.buffer).setUint32(at + 24, size, true);
  return zip;
}

Deno.test("a seed with a path outside its parts is refused", async () => {
  const traversals = [
    "../x.md",
    "/etc/x.md",
    "knowledge/concepts/../../.claude/x.md",
    "knowledge\\concepts\\x.md",
    "skills/a/.claude-plugin/plugin.json",
    ".claude/settings.json",
  ];
  for (const path of traversals) await assert.rejects(unpackSeed(await forgeSeed({ [path]: "x" })), /not a plain path/);
  for (
    const path of ["USER.md", "knowledge/user/a.md", "knowledge/memory/index.md", "projects/a/tasks/b.md", "deno.json"]
  ) {
    await assert.rejects(unpackSeed(await forgeSeed({ [path]: "x" })), /not something that a seed may hold/);
  }
});

Deno.test("a seed with a link, a duplicate or a wrong manifest is refused", async () => {
  const page = { [PAGE]: "x" };
  const listed = { path: PAGE, sha256: "0".repeat(64) };
  const twice = await forgeSeed({ ...page, "knowledge/concepts/b.md": "x" });
  const renamed = Uint8Array.from(
    String.fromCharCode(...twice).replaceAll("s/b.md", "s/a.md"),
    (letter) => letter.charCodeAt(0),
  );
  const cases: [Uint8Array, RegExp][] = [
    [await forgeSeed(page, {}, { [PAGE]: { os: 3, attrs: 0o120777 << 16 } }), /is a link/],
    [renamed, /in it twice/],
    [await forgeSeed({ ...page, "knowledge/concepts/A.md": "y" }), /in it twice/],
    [await forgeSeed({ ...page, [`${PAGE}/b.md`]: "y" }), /in it twice/],
    [await forgeSeed(page, { files: [listed] }), /does not match its hash/],
    [await forgeSeed(page, { files: [] }), /not in the manifest/],
    [await forgeSeed({}, { files: [listed] }), /missing/],
    [await forgeSeed(page, { keys: ["A; rm -rf ~"] }), /no valid `keys`/],
    [await forgeSeed(page, { format: 2 }), /newer Kevin/],
    [new TextEncoder().encode("Not a zip at all, though long enough."), /not a zip/],
    [new Uint8Array(), /not a zip/],
  ];
  for (const [zip, message] of cases) await assert.rejects(unpackSeed(zip), message);
});

Deno.test("a zip bomb is refused, whether it states its size or lies", async () => {
  await assert.rejects(unpackSeed(withStatedSize(await forgeSeed({ [PAGE]: "x" }), 0xffffffff)), /is over 2 MiB/);
  await assert.rejects(
    unpackSeed(withStatedSize(await forgeSeed({ [PAGE]: "0".repeat(3 << 20) }), 5000)),
    /larger than the zip says/,
  );
  const pages = (count: number, text: string) =>
    Object.fromEntries(Array.from({ length: count }, (_, at) => [`knowledge/concepts/${at}.md`, text]));
  await assert.rejects(unpackSeed(await forgeSeed(pages(17, "0".repeat(2 << 20)))), /unpacks to over 32 MiB/);
  await assert.rejects(unpackSeed(await forgeSeed(pages(5001, ""), {})), /more than 5000 files/);
});

Deno.test("a damaged seed gives a clear error or its true contents", async () => {
  const text = "Gears turn. ".repeat(40);
  const zip = await forgeSeed({ [PAGE]: text });
  const damaged = fc.asyncProperty(fc.nat(zip.length - 1), fc.nat(255), async (at, byte) => {
    const seed = await unpackSeed(zip.with(at, byte)).catch((error) => void assert(error instanceof KevinError, error));
    if (seed) assert.deepEqual([...seed.files], [[PAGE, text]]);
  });
  await fc.assert(damaged, { seed: 6, numRuns: 500 });
});
