import assert from "assert";
import { cpSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { dirname, join } from "path";
import { INDEX } from "../recall/sample.ts";
import { stat } from "../../home/disk.ts";
import { homeAt, KEVIN, scratchHome } from "../support/home.ts";

Deno.test("a running server goes on working when an upgrade has removed its code", async () => {
  await using home = await scratchHome();
  const install = join(home.machine.root, "install");
  for (const path of ["bin", "dist/mcp", "dist/flags", "dist/deno"]) {
    cpSync(join(dirname(dirname(KEVIN)), path), join(install, path), { recursive: true });
  }
  await using server = await homeAt(home.machine, home.root, join(install, "bin/kevin")).server();
  // The server builds the index once it has read its code.
  for (let left = 600; left > 0 && !stat(join(home.root, INDEX)); left--) await delay(50);
  Deno.removeSync(join(install, "dist/mcp"), { recursive: true });
  await server.tool("capture", { text: "The boiler was serviced by Ottoline." });
  assert.match((await server.tool("recall", { query: "boilre serviced" })).hits[0].snippet, /Ottoline/);
});
