/** How session start and the compile loop grow with the lessons, pages and sessions in a home. @module */
import { startSeenRecord } from "../knowledge/lessons/unseen.ts";
import { page, storeSession } from "../tests/knowledge/material.ts";
import { KEVIN, scratchHome } from "../tests/support/home.ts";
import { type Bench, compare, median, timed } from "./measure.ts";

const PROSE = "We capped the retry loop in src/auth.ts at five attempts, and agreed to log each one.\n";
const [LESSONS, PAGES, SESSIONS] = [5000, 200, 2000];

async function startFigure(bench: Bench): Promise<void> {
  await using home = await scratchHome();
  for (let n = 0; n < LESSONS; n++) home.write(`knowledge/raw/lessons/2026-01-01-${n}-rule.md`, `Rule ${n}. ${PROSE}`);
  for (const { path, content } of Array.from({ length: PAGES }, (_, n) => page(`page-${n}`, PROSE))) {
    home.write(path, content);
  }
  // Until the banner has shown them all, each start reads the list of lessons.
  await startSeenRecord(home.open());
  const stdin = JSON.stringify({ cwd: home.root, source: "startup" });
  const start = { argv: [KEVIN, "session-start", "--hook-protocol=claude"], cwd: home.root, stdin };
  const times = await compare(home.machine, { start });
  bench.report(`session-start, ${LESSONS} lessons and ${PAGES} pages`, times.start / times.empty, "x empty", {
    atMost: 3,
  });
}

async function compileFigures(bench: Bench): Promise<void> {
  await using home = await scratchHome();
  for (let n = 0; n < SESSIONS; n++) {
    const day = Temporal.PlainDate.from("2024-01-01").add({ days: n >> 2 }).toString();
    storeSession(home, `session-${n}`, day, Array(10).fill(PROSE.repeat(15)));
  }
  await using server = await home.server();
  bench.report(`first compile_status, ${SESSIONS} sessions`, await timed(() => server.tool("compile_status")), "ms");
  const rounds = [];
  for (let n = 0; n < 9; n++) {
    rounds.push(
      await timed(async () => {
        const { item } = await server.tool("compile_next");
        await server.tool("compile_write", { item, pages: [page(`page-${n}`, PROSE)] });
      }),
    );
  }
  bench.report(`compile_next and compile_write, ${SESSIONS} sessions`, median(rounds), "ms");
}

/** Times what memory adds to a session's start, and a round of compiling. */
export default async function (bench: Bench): Promise<void> {
  await startFigure(bench);
  await compileFigures(bench);
}
