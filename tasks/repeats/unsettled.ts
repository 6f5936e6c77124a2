/** Finds the repeating tasks that an editor, an older Kevin or a second clone has left half done. @module */
import { isFinished, type Task } from "../task.ts";
import { ascending, byId } from "../views/urgency.ts";
import { parseRepeat } from "./rule.ts";

/**
 * The repeating tasks that are done and have not made their next one. Of several that look the same, only the latest
 * counts, because the user has then been making each next one by hand.
 */
export function awaitingNext(tasks: Task[]): Task[] {
  const done = tasks.filter((task) => task.repeat && task.status === "done" && !task.next_occurrence);
  if (done.length === 0) return [];
  const looks = (task: Task): string => [task.project, task.title, task.repeat, task.due_time].join("\n");
  const series = Map.groupBy(tasks.filter(({ repeat }) => repeat), looks);
  const latest = [...new Set(done.map(looks))].map((key) =>
    series.get(key)!.sort((a, b) =>
      Number(isFinished(b)) - Number(isFinished(a)) || ascending(a.due ?? "", b.due ?? "") || byId(a, b)
    ).at(-1)!
  );
  return latest.filter((task) => done.includes(task) && parseRepeat(task.repeat!)).sort(byId);
}

/**
 * The sets of files that are one task of a series, because several clones made it. The one to keep is first: it has the
 * highest id, so that no id is given out again. A set waits while another task shares one of its ids.
 */
export function twinsIn(tasks: Task[]): Task[][] {
  return [...Map.groupBy(tasks.filter(({ occurrence }) => occurrence), ({ occurrence }) => occurrence).values()]
    .filter((same) => same.length > 1)
    .filter((same) => !tasks.some((other) => !same.includes(other) && same.some(({ id }) => id === other.id)))
    .map((same) => same.sort((a, b) => byId(b, a)));
}
