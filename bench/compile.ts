/** What it costs to compile a working week, with the skill played by a script that keeps each planted sentence. @module */
import { jsonBytes, utf8Bytes } from "../home/byte_budget.ts";
import { page } from "../tests/knowledge/material.ts";
import { scratchHome } from "../tests/support/home.ts";
import type { Bench } from "./measure.ts";
import { workingWeek } from "./working_week.ts";

/** Each project's page has this many facts before the week begins. */
const EARLIER_FACTS = 30;

async function weekFigures(bench: Bench, name: string, daysAgo: number): Promise<void> {
  await using home = await scratchHome();
  const { files, planted } = workingWeek(Temporal.Now.plainDateISO("UTC").subtract({ days: daysAgo }));
  for (const [path, text] of files) home.write(path, text);
  for (const project of new Set(planted.map(({ project }) => project))) {
    const facts = Array.from(
      { length: EARLIER_FACTS },
      (_, n) => `- Rule ${n} of the ${project} invoice worker and its tests.`,
    );
    home.write(page(project, "").path, page(project, facts.join("\n")).content);
  }
  await using server = await home.server();
  let [bytes, rounds, shown] = [0, 0, 0];
  const call: typeof server.tool = async (tool, input) => {
    const reply = await server.tool(tool, input);
    bytes += jsonBytes(reply);
    return reply;
  };
  const { estimate } = await call("compile_status");
  for (
    let next = await call("compile_next", { run: "new" });
    next.item;
    next = await call("compile_next", { run: next.run })
  ) {
    const found = planted.filter(({ text }) => next.material.includes(text));
    const added = (path: string, lines: string[]): object => ({ path, edits: [{ old: "", new: lines.join("\n") }] });
    const pages = [...Map.groupBy(found, ({ project }) => project)]
      .map(([project, facts]) => added(page(project, "").path, facts.map(({ text }) => `- ${text}`)));
    const thread = added("knowledge/memory/index.md", [`- An open thread from round ${++rounds}.`]);
    await call("compile_write", { item: next.item, pages: [...pages, thread] });
    shown += found.length;
  }
  await call("knowledge_lint", { fix: true });
  const raw = [...files.values()].reduce((sum, text) => sum + utf8Bytes(text), 0);
  bench.report(`${name}: raw size of ${files.size} sessions`, raw / 1e6, "MB");
  bench.report(`${name}: rounds`, rounds, `(estimate ${estimate.rounds})`, { atMost: 15 });
  bench.report(`${name}: tool output`, bytes / raw, "x raw", { atMost: 0.45 });
  bench.report(`${name}: planted sentences shown, of ${planted.length}`, shown, "", { atLeast: planted.length });
  bench.report(`${name}: estimated tokens`, estimate.tokens / (bytes / 4), "x output / 4");
}

/** Compiles the same week as it ends, and as a backlog, which goes newest first. */
export default async function (bench: Bench): Promise<void> {
  await weekFigures(bench, "this week", 5);
  await weekFigures(bench, "an old week", 60);
}
