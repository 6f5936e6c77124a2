import assert from "assert";
import { scratchHome } from "../../support/home.ts";

const NPMRC = "../.config/opencode/.npmrc";

Deno.test("OpenCode's install at launch is told not to retry, until the home is uninstalled", async () => {
  await using home = await scratchHome();
  home.write(NPMRC, "fund=false");
  await home.json(["init", "--yes", "--with", "opencode"]);
  assert.equal(home.read(NPMRC), "fund=false\nfetch-retries=0\n");
  await home.json(["uninstall", "--yes"]);
  assert.equal(home.read(NPMRC), "fund=false");
});

Deno.test("a number of retries that the user chose stays", async () => {
  await using home = await scratchHome();
  const own = "\uFEFF  fetch-retries = 2\r\n";
  home.write(NPMRC, own);
  await home.json(["init", "--yes", "--with", "opencode"]);
  assert.equal(home.read(NPMRC), own);
});
