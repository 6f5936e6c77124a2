import assert from "assert";
import { writtenSince } from "../../recall/unscanned_sources.ts";
import { scratchHome } from "../support/home.ts";

Deno.test("a file that is written in the same second as a scan counts as written since", async () => {
  await using home = await scratchHome();
  const before = Date.now();
  const path = "knowledge/concepts/boilers.md";
  home.write(path, "Serviced in spring.");
  assert.deepEqual(writtenSince(home.open(), before, () => true), [path]);
  assert.deepEqual(writtenSince(home.open(), Date.now() + 1000, () => true), []);
});
