/** Tasks that are created, added to, moved, closed and reopened, by command and by tool. @module */
import assert from "assert";
import type { ScratchHome } from "../../support/home.ts";
import type { Chance } from "../chance.ts";
import type { Door } from "../door.ts";
import { type Job, Ledger, markdownUnder, newToken, tokensUnder, type Writer } from "../ledger.ts";

const PROJECTS = ["garden", "blog-dev", "big-day"];

interface Known {
  id: string;
  /** What the last change to each was acknowledged to have made it. */
  status?: string;
  project?: string;
  isChanging?: boolean;
}

export function taskWriter(home: ScratchHome, chance: Chance): Writer {
  const ledger = new Ledger();
  const tasks: Known[] = [];

  function next(): Job {
    const [token, way, project] = [newToken(), chance.pick(["typed", "tool"] as const), chance.pick(PROJECTS)];
    const job = (tool: string, run: (call: (input: Record<string, string>) => Promise<Known>) => Promise<unknown>) => ({
      name: "a change to a task",
      run: (door: Door) => run((input) => door[way](tool, input)),
    });
    const task = chance.pick(tasks.slice(-4));
    if (!task || chance.oneIn(3)) {
      return job("task_create", async (call) => {
        const { id } = await ledger.track([token], call({ project, title: `Do ${token}` }));
        tasks.push({ id, status: "open", project });
      });
    }
    const { id } = task;
    // Two changes to one field at once could end either way, but notes may meet.
    if (task.isChanging || chance.oneIn(2)) {
      return job("task_thread", (call) => ledger.track([token], call({ id, note: token })));
    }
    const [tool, input, field, value] = chance.oneIn(3)
      ? ["task_move", { id, project }, "project", project] as const
      : task.status === "done"
      ? ["task_reopen", { id }, "status", "open"] as const
      : ["task_close", { id, note: token }, "status", "done"] as const;
    task.isChanging = true;
    return job(tool, async (call) => {
      task[field] = undefined;
      await ledger.track("note" in input ? [token] : [], call(input)).finally(() => task.isChanging = false);
      task[field] = value;
    });
  }

  function check(): Map<string, { path: string; text: string }> {
    ledger.check(tokensUnder(home, "projects"), "the tasks");
    const files = Object.entries(markdownUnder(home, "projects")).filter(([path]) => path.includes("/tasks/"));
    const byId = new Map(files.map(([path, text]) => [/^id: (.*)/m.exec(text)![1]!, { path, text }]));
    assert.equal(byId.size, files.length, "Two tasks have one id");
    for (const { id, status, project } of tasks) {
      const { path, text } = byId.get(id)!;
      assert(!status || text.includes(`\nstatus: ${status}\n`), `Lost: ${id} is not ${status}`);
      assert(!project || path.startsWith(`projects/${project}/`), `Lost: ${id} is not in ${project}`);
    }
    return byId;
  }

  return {
    next,
    check: () => void check(),
    async settle(door) {
      const listed = await door.typed("task_query", { status: "all", limit: "100000" });
      const inFiles = [...check()].map(([id, { text }]) => `${id} ${/^status: (.*)/m.exec(text)![1]}`);
      assert.deepEqual(listed.tasks.map(({ id, status }: Known) => `${id} ${status}`).sort(), inFiles.sort());
    },
  };
}
