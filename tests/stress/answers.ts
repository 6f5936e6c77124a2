import assert from "assert";
import type { ScratchHome } from "../support/home.ts";
import { doorOf } from "./door.ts";
import { tokensUnder } from "./ledger.ts";

/** A start may tell the user that nothing can be stored. */
const UNWRITABLE = /No space left|Read-only file system/;

const QUESTIONS: [tool: string, input?: object][] = [
  ["task_query", { status: "all" }],
  ["task_scan"],
  ["project_list"],
  ["today"],
  ["compile_status"],
  ["knowledge_lint"],
];

/** A time zone in which it is about noon, so that no answer changes with the day. */
export const MIDDAY = {
  timeZone: `Etc/GMT${new Date().getUTCHours() < 12 ? "" : "+"}${new Date().getUTCHours() - 12}`,
};

/** What new processes say of a home. It depends on the markdown alone, whatever the state of the disk or the cache. */
export async function answers(home: ScratchHome): Promise<Record<string, unknown>> {
  await using door = doorOf(home);
  const { stdout, code, stderr } = await home.kevin(["session-start", "--hook-protocol=codex"], { stdin: "{}" });
  assert.equal(code, 0);
  assert.deepEqual(stderr.split("\n").filter((line) => line && !UNWRITABLE.test(line)), []);
  // The first lines have the time of day. With the record of the wiring gone, a start asks for `kevin init`.
  const said: Record<string, unknown> = {
    start: JSON.parse(stdout).hookSpecificOutput.additionalContext.split("\n").slice(2).join("\n")
      .replace(/\n\n## Tell the user\n\nThe wiring is stale.*/, ""),
    sessions: await door.command(["sessions", "list"]),
  };
  for (const [tool, input] of QUESTIONS) said[tool] = { ...await door.tool(tool, input), now: undefined };
  for (const folder of ["knowledge/raw/sessions", "knowledge/raw/inbox", "projects"]) {
    const tokens = tokensUnder(home, folder).sort();
    for (const query of [...tokens.slice(0, 3), ...tokens.slice(-3)]) {
      // Hits that score the same may come in any order.
      said[query] = (await door.tool("recall", { query })).hits.map((hit: object) => JSON.stringify(hit)).sort();
      assert.notDeepEqual(said[query], []);
    }
  }
  return said;
}
