import assert from "assert";
import { readSyncState } from "../../home/sync_state.ts";
import { scratchHome } from "../support/home.ts";
import { MAIN_HOSTS, toolJson } from "../support/hosts.ts";
import { SANDBOX, testNeeding } from "../support/needs.ts";
import { idsOf, inDays, writeSession, writeTask } from "./sample.ts";

for (const host of MAIN_HOSTS) {
  testNeeding(
    SANDBOX,
    `${host.name}: a sync closes a finished task, and the morning briefing is stored for the next session`,
    async () => {
      await using home = await scratchHome();
      await home.tool("task_create", { project: "web", title: "Renew the certificate" });
      writeSession(home, "codex", `${inDays(-1)}T09:00:00+00:00`, "Do we-001", "The certificate is renewed.");
      writeTask(home, "web", "we-002", { title: "Added by hand overnight", due: inDays(-1) });

      const synced = await host.run(home.machine, {
        home: home.root,
        prompt: host.skillPrompt("sync"),
        script: [
          { tool: "sync" },
          { tool: "compile_status" },
          { tool: "sync", input: { finished: "compile" } },
          { tool: "knowledge_lint" },
          { tool: "sync", input: { finished: "lint" } },
          (results) => {
            const [id] = toolJson(results[4]).sessions.shown.flatMap(({ tasks = [] }) => tasks);
            return { tool: "task_close", input: { id, note: "Renewed yesterday." } };
          },
          { tool: "sync", input: { finished: "tasks" } },
          { shell: "kevin task query --status all --json" },
          { shell: "kevin task close we-002" },
        ],
      });
      assert.equal(synced.code, 0, synced.stderr);
      assert.match(synced.seen, /a plan is not a result/);
      assert.match(JSON.stringify(synced.requests[0]), /we-002 P2 Added by hand overnight/);
      assert.deepEqual(idsOf(toolJson(synced.results[6]).attention.overdue), ["we-002"]);
      assert.equal(toolJson(synced.results[7]).total, 2);
      assert.match(synced.results[8]!, /Use the `task_close` tool/);
      assert.match(
        home.read("projects/web/tasks/archive/we-001-renew-the-certificate.md"),
        /status: done[^]*Kevin\*\* Renewed/,
      );
      assert.deepEqual(Object.keys(readSyncState(home.open())), ["completed"]);

      const briefed = await host.run(home.machine, {
        home: home.root,
        prompt: host.skillPrompt("morning-briefing"),
        script: [
          { tool: "today", input: { view: "morning" } },
          (results) => ({
            tool: "report_write",
            input: { title: "Morning briefing", body: `First: ${toolJson(results[0]).overdue.shown[0].title}` },
          }),
        ],
      });
      assert.match(briefed.seen, /makes a choice/);
      assert.match(home.read("reports/index.md"), /Morning briefing.*First: Added by hand overnight/);
      const next = await host.run(home.machine, { home: home.root, script: [] });
      assert.match(next.seen, /Today's reports\n- Morning briefing: First: Added by hand overnight/);
    },
  );
}
