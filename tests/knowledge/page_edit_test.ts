import assert from "assert";
import { editPage } from "../../knowledge/pages/edit.ts";
import { scratchHome } from "../support/home.ts";
import { inDays } from "../tasks/sample.ts";

const BASIL = "knowledge/concepts/basil.md";

Deno.test("a page is corrected by hand, and keeps what the correction replaced", async () => {
  await using home = await scratchHome();
  const lines = [
    "---",
    "title: Basil",
    "summary: A herb",
    "tags: [food]",
    "---",
    "",
    "# Basil",
    "",
    "- On the balcony.",
  ];
  home.write(BASIL, [...lines, "- <private>Bought by Bo</private>", ""].join("\r\n"));
  const before = home.read(BASIL);
  const refusals = [
    [{}, /at least one/],
    [{ text: "Other" }, /would lose it/],
    [{ old: "Bought by Bo", new: "x" }, /there 0 times/],
    [{ new: "x" }, /phrase to replace/],
    [{ old: "balcony", new: "x".repeat(10_000) }, /over its budget/],
    [{ title: "" }, /needs a `title`/],
  ];
  for (const [edit, message] of refusals) await assert.rejects(editPage(home.open(), "basil", edit), message);
  assert.equal(home.read(BASIL), before);

  await home.json([
    "pages",
    "edit",
    "basil",
    "--old",
    "On the balcony",
    "--new",
    "In the kitchen",
    "--title",
    "Sweet basil",
  ]);
  assert.match(
    home.read(BASIL),
    /tags: \[food\]\r\n[^]*# Sweet basil\r\n\r\n- In the kitchen.\r\n- <private>Bought by Bo<\/private>\r\n[^]*~~On the balcony.~~\r\n$/,
  );
  assert.match(home.read("knowledge/index.md"), new RegExp(`Sweet basil.*${inDays(0)}`));

  const index = "knowledge/memory/index.md";
  await editPage(home.open(), index, { text: "# Memory\n\n- Lives in Leeds." });
  await editPage(home.open(), index, { text: "# Memory\n\n- Lives in York. See @../secret.md" });
  assert.doesNotMatch(home.read(index), /Leeds|---| @\./);
  assert.match(home.read("knowledge/memory/replaced.md"), /~~Lives in Leeds.~~/);
  await assert.rejects(editPage(home.open(), index, { title: "Mine" }), /has no title/);
});
