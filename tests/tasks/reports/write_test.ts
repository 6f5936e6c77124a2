import assert from "assert";
import { tasksAtStart } from "../../../tasks/at_start.ts";
import { scratchHome } from "../../support/home.ts";
import { inDays } from "../sample.ts";

Deno.test("reports with one title are all kept and indexed, and today's are in the next session's context", async () => {
  await using home = await scratchHome();
  const start = async () =>
    (await tasksAtStart({ home: home.open(), host: "codex", now: Temporal.Now.zonedDateTimeISO("UTC") })).context!;
  await home.tool("report_write", { title: "Old news", body: "Then", day: "yesterday" });
  assert.equal(await start(), "");
  const write = (n: number) =>
    home.tool("report_write", { title: "Audit [1]", body: `# Audit\n\nFinding ${n} ${"and more ".repeat(30)}` });
  const paths = (await Promise.all(Array.from({ length: 12 }, (_, n) => write(n)))).map(({ path }) => path);
  assert.equal(new Set(paths).size, 12);
  for (const path of paths) {
    assert(home.read("reports/index.md").includes(`[Audit \\[1\\]](${path.slice("reports/".length)}): Finding`));
  }
  const context = await start();
  assert.match(context, /^## Today's reports\n- Audit \[1\]: Finding[^]*\d+ more in reports\//);
  assert(context.length <= 1000);
  assert.equal(await start(), context);
  const piped = await home.json(["report", "write", "--title", "Piped"], { stdin: "From a pipe\n" });
  assert.match(home.read(piped.path), new RegExp(`date: ${inDays(0)}[^]*From a pipe`));
});
