/** Other MCP servers that are added and removed. The list, the bindings and the hosts' wiring must end in agreement. @module */
import assert from "assert";
import type { ScratchHome } from "../../support/home.ts";
import type { Door } from "../door.ts";
import { newToken, tokensIn, unlessRefused, untilDone, type Writer } from "../ledger.ts";

export async function serverWriter(home: ScratchHome): Promise<Writer> {
  const add = (name: string) => ["server", "add", name, "true", "--yes"];
  const [lasting, listed] = [newToken(), () => Object.keys(JSON.parse(home.read(".mcp.json")).mcpServers)];
  await home.kevin(add(lasting));
  let passing: string | undefined;

  function verify(): void {
    const expected = passing ? [lasting, passing] : [lasting];
    assert.deepEqual(listed(), expected);
    for (const path of [".codex/config.toml", "../.claude.json"]) {
      assert.deepEqual([...new Set(tokensIn(home.read(path)))].sort(), expected.sort(), `The servers in ${path}`);
    }
  }

  return untilDone(
    () => {
      const name = passing ?? newToken();
      const isAdded = !passing;
      passing = isAdded ? name : undefined;
      async function run(door: Door): Promise<void> {
        if (!isAdded) return void await unlessRefused(/has no server/, door.command(["server", "remove", name]));
        await door.command(listed().includes(name) ? ["server", "bind", name, "--yes"] : add(name));
      }
      return { name: `server ${isAdded ? "add" : "remove"}`, run, verify };
    },
    () => assert(listed().includes(lasting), "Lost: a server that was not being changed"),
  );
}
