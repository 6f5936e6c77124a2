import assert from "assert";
import { HOST_NAMES } from "../../hosts/mod.ts";
import { scratchHome } from "../support/home.ts";
import { gemini, HOSTS, toolJson } from "../support/hosts.ts";
import { SANDBOX, testNeeding } from "../support/needs.ts";

for (const host of HOSTS) {
  testNeeding(
    SANDBOX,
    `${host.name}: the manual, identity and indexes arrive, a skill loads, and a tool answers`,
    async () => {
      await using home = await scratchHome({ wired: HOST_NAMES });
      const marked = ["AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "knowledge/memory/index.md"];
      for (const [index, path] of marked.entries()) home.write(path, `${home.read(path)}\nheron-${index}\n`);

      const session = await host.run(home.machine, {
        home: home.root,
        prompt: host.skillPrompt("init"),
        script: [
          { tool: "ping" },
          { tool: "capture", input: { text: "The basil needs water on Mondays" } },
          ...host === gemini ? [{ skill: "init" }] : [],
        ],
      });

      assert.equal(session.code, 0, session.stderr);
      const first = JSON.stringify(session.requests[0].body);
      for (const [index, path] of marked.entries()) {
        assert.equal(first.split(`heron-${index}`).length - 1, 1, `${path} should arrive once`);
      }
      assert.match(first, /No open tasks/);
      // Gemini CLI leaves it to the model to load the skill that the user names.
      assert.match(session.results[2] ?? first, /Call the `ping` tool/);
      assert.equal(toolJson(session.results[0]).home, home.root);
      assert.match(home.read(toolJson(session.results[1]).path), /basil needs water/);
    },
  );
}
