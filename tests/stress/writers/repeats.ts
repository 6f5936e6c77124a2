/** A weekly task that is closed again and again. Each week must have one task, and only the last may be open. @module */
import assert from "assert";
import type { ScratchHome } from "../../support/home.ts";
import type { Chance } from "../chance.ts";
import { Ledger, markdownUnder, newToken, tokensUnder, type Writer } from "../ledger.ts";

const FIRST = Temporal.Now.plainDateISO().add({ years: 1 });

export async function repeatWriter(home: ScratchHome, chance: Chance): Promise<Writer> {
  await home.tool("task_create", { project: "house", title: "Bins", due: `${FIRST}`, repeat: "weekly" });
  const ledger = new Ledger();

  function series(): { id: string; due: string; status: string }[] {
    return Object.entries(markdownUnder(home, "projects")).filter(([path]) => path.includes("/tasks/")).map(
      ([, text]) => {
        const [id, due, status] = ["id", "due", "status"].map((key) =>
          new RegExp(`^${key}: "?([\\w-]+)`, "m").exec(text)![1]!
        );
        return { id, due, status };
      },
    ).sort((a, b) => a.due.localeCompare(b.due));
  }

  function check(): void {
    ledger.check(tokensUnder(home, "projects"), "the series");
    const days = series().map(({ due }) => due);
    assert.deepEqual(days, days.map((_, weeks) => `${FIRST.add({ weeks })}`), "A week is lost or doubled");
  }

  return {
    next() {
      const [note, way, tasks] = [newToken(), chance.pick(["typed", "tool"] as const), series()];
      const open = tasks.find(({ status }) => status === "open");
      const [tool, { id }] = open ? ["task_close", open] : ["task_thread", tasks.at(-1)!];
      return { name: "closing a repeating task", run: (door) => ledger.track([note], door[way](tool, { id, note })) };
    },
    check,
    async settle(door) {
      // The next task is made before the last is closed, so a killed close leaves both open until it is run again.
      const [first, second] = series().filter(({ status }) => status === "open");
      if (second) await door.typed("task_close", { id: first.id });
      const { tasks } = await door.typed("task_query", { status: "open" });
      check();
      assert.deepEqual(
        tasks.map(({ id }: { id: string }) => id),
        [series().at(-1)!.id],
        "The series has not one open task",
      );
    },
  };
}
