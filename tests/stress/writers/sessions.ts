/** Sessions that grow on both hosts, captured by the hooks and by `kevin import`. @module */
import assert from "assert";
import { claudeRow, claudeRows, codexRows, hostSession, put, stored } from "../../sessions/samples.ts";
import type { ScratchHome } from "../../support/home.ts";
import type { Chance } from "../chance.ts";
import { type Job, newToken, tokensIn, tokensUnder, type Writer } from "../ledger.ts";

interface Talk {
  host: string;
  id: string;
  path: string;
  /** Every turn in the transcript. */
  texts: string[];
  acknowledged: number;
}

const AWKWARD = ["Basil.", "成语 🍌 é", "```\nopen fence", "## User · 2026\n<!-- kevin id=1 -->", "a\r\n\nb"];

/** With `longTurns`, some captures take more than one append. */
export function sessionWriter(home: ScratchHome, chance: Chance, longTurns = false): Writer {
  const talks: Talk[] = [];
  const exchange = (padding = "") => [0, 1].map(() => `${newToken()} ${chance.pick(AWKWARD)}${padding}`);

  function grow(): Talk {
    const isLong = longTurns && chance.oneIn(12);
    const texts = isLong ? [0, 1, 2].flatMap(() => exchange(" é and so on".repeat(4000))) : exchange();
    if (talks.length === 0 || chance.oneIn(5)) {
      const [host, id] = [chance.pick(["claude", "codex"]), crypto.randomUUID()];
      talks.push({ host, id, path: hostSession(home, host, id, texts), texts, acknowledged: 0 });
      return talks.at(-1)!;
    }
    const talk = chance.pick(talks.slice(-3));
    const rows: object[] = talk.host === "claude" ? claudeRows(texts) : codexRows(texts);
    const work = [{ type: "tool_use", id: crypto.randomUUID(), name: "Bash", input: { command: "ls" } }];
    if (talk.host === "claude") rows.splice(1, 0, claudeRow("assistant", work));
    put(talk.path, rows, true);
    talk.texts.push(...texts);
    return talk;
  }

  function check(): void {
    const sessions = stored(home.open());
    for (const { id, texts, acknowledged } of talks) {
      const turns = sessions[id] ?? [];
      assert(turns.length >= acknowledged, `Lost from session ${id}: ${acknowledged - turns.length} turns`);
      const isPrefix = turns.every((text, at) => text === texts[at]);
      assert(isPrefix, `Session ${id} has ${tokensIn(turns.join(" "))} for ${tokensIn(texts.join(" "))}`);
    }
  }

  return {
    next(): Job {
      const talk = grow();
      const { host, id, path, texts: { length } } = talk;
      const payload = { session_id: id, transcript_path: path, hook_event_name: "Stop" };
      const capture: Job = { name: "session-capture", run: (door) => door.hook("session-capture", host, payload) };
      const { name, run } = chance.pick<Job>([
        capture,
        capture,
        capture,
        { name: "session-start", run: (door) => door.hook("session-start", host, { source: "startup" }) },
        { name: "import", run: (door) => door.command(["import", path]) },
      ]);
      return {
        name,
        async run(door) {
          const said = await run(door);
          // On a busy machine a start may run out of time for catching up, and says so.
          if (!/kevin import/.test(`${said}`)) talk.acknowledged = Math.max(talk.acknowledged, length);
        },
      };
    },
    check,
    async settle(door) {
      while (/kevin import/.test(await door.hook("session-start", "claude", { source: "startup" })));
      for (const talk of talks) talk.acknowledged = talk.texts.length;
      check();
      // The reader counts a doubled block once, so the files are counted too.
      const said = new Set(talks.flatMap(({ texts }) => texts.flatMap(tokensIn)));
      const inFiles = tokensUnder(home, "knowledge/raw/sessions").filter((token) => said.has(token));
      assert.equal(inFiles.length, said.size, "Doubled in a session's file");
    },
  };
}
