import assert from "assert";
import { scratchHome } from "../support/home.ts";
import { succeed } from "../support/vault.ts";

Deno.test("a removal that stopped after saving the list is finished when it is run again", async () => {
  await using home = await scratchHome();
  await home.kevin(["server", "add", "pantry", "true", "--yes"]);
  const wiring = () => home.read(".codex/config.toml") + home.read("../.claude.json");
  assert.match(wiring(), /pantry/);
  home.write(".mcp.json", '{ "mcpServers": {} }\n');
  await succeed(home, ["server", "remove", "pantry"]);
  assert.doesNotMatch(wiring(), /pantry/);
  assert.match((await home.kevin(["server", "remove", "pantry"])).stderr, /has no server of that name/);
});
