import assert from "assert";
import { filesHolding, scratchHome } from "../../support/home.ts";

Deno.test("forgetting a note gets past a killed run's journal, and takes the note's draft too", async () => {
  await using home = await scratchHome();
  const note = "knowledge/raw/inbox/gate.md";
  home.write(note, "The gate opens for Quillon.\n");
  home.write(`${note}.kevin-draft`, new TextEncoder().encode("The gate opens for Quillon é").slice(0, -1));
  home.write(".state/local/journal/staging.json.kevin-draft", `[{"path":"${note}","expec`);
  await home.json(["forget", note, "--yes"]);
  assert.deepEqual(filesHolding(home.root, "Quillon"), []);
});
