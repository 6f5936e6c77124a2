import assert from "assert";
import { jsonBytes } from "../../home/byte_budget.ts";
import { KEVIN, scratchHome } from "../support/home.ts";
import { MAIN_HOSTS, toolJson } from "../support/hosts.ts";
import { SANDBOX, testNeeding } from "../support/needs.ts";
import { writeSession } from "./sample.ts";

for (const host of MAIN_HOSTS) {
  testNeeding(
    SANDBOX,
    `${host.name}: the agent recalls with the tool and in its shell what it has just written`,
    async () => {
      await using home = await scratchHome({ hasSkills: false });
      writeSession(home, "earlier", ["Hello", "Hi", "The boiler's valve is behind the fridge", "Noted"]);
      const { code, stderr, results } = await host.run(home.machine, {
        home: home.root,
        script: [
          { tool: "recall", input: { query: "where is the valve?" } },
          ([found]) => {
            const { id, turn } = toolJson(found!).hits[0];
            return { tool: "session_get", input: { id, turn, limit: 1 } };
          },
          { shell: `echo A pangolin > knowledge/new.md && ${KEVIN} recall pangolin valve --json` },
          { tool: "recall", input: { query: "pangolin", kind: "page" } },
        ],
      });
      assert.equal(code, 0, stderr);
      assert.match(toolJson(results[1]!).turns[0].text, /behind the fridge/);
      assert.match(results[2]!, /"snippet":"A pangolin"/);
      assert.match(results[2]!, /behind the fridge/);
      assert.equal(toolJson(results[3]!).hits[0].path, "knowledge/new.md");
    },
  );
}

Deno.test("the core tool list is under 16 KB, and recall is loaded into every session", async () => {
  await using home = await scratchHome();
  await using server = await home.server();
  const { tools } = await server.client.listTools();
  const length = jsonBytes(tools);
  assert(length < 16_000, `The list has ${length} bytes.`);
  const recall = tools.find(({ name }) => name === "recall")!;
  assert.deepEqual([recall._meta, recall.annotations!.readOnlyHint], [{ "anthropic/alwaysLoad": true }, true]);
  assert.match(home.read("AGENTS.md"), /`recall` unasked/);
});
