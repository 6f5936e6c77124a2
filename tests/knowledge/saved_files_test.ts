import assert from "assert";
import { scratchHome } from "../support/home.ts";
import { atStart } from "./material.ts";

Deno.test("notes and pages that a person saved are dated, found, listed and compiled under their own keys", async () => {
  await using home = await scratchHome();
  const page = "knowledge/concepts/basil.markdown";
  home.write(
    page,
    "---\nTitle: Basil #2\nDescription: The herb.\nModified: 1 March 2024\nSources: me\n---\n- Basil is outside.\n",
  );
  home.write("knowledge/raw/inbox/a.TXT", "---\nDate: March 5, 2024\n---\nThe basil moved to the kitchen.");
  home.write("knowledge/raw/inbox/b.MD", "---\nUntrusted: true\ncreated: 01/02/2026\n---\nParsley, says the web.");
  await atStart(home);
  assert.match(home.read("knowledge/index.md"), /\[\[concepts\/basil\]\] Basil #2: The herb\. \(2024-03-01\)/);
  assert.match(JSON.stringify((await home.tool("recall", { query: "kitchen" })).hits[0]), /2024-03-05/);

  const outside = await home.tool("compile_next");
  assert.match(outside.material, /<untrusted[^]*2026-01-02 or 2026-02-01/);
  await home.tool("compile_write", { item: outside.item, skip: "nothing lasting" });
  const { item } = await home.tool("compile_next");
  await home.tool("compile_write", {
    item,
    pages: [{ path: page, edits: [{ old: "outside", new: "in the kitchen" }] }],
  });
  assert.match(
    home.read(page),
    /^---\nTitle: Basil #2\nDescription: The herb\.\nModified: 2024-03-05\nSources:\n {2}- me\n {2}- .*a\.TXT\n---\n/,
  );
});
