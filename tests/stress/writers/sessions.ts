/** Sessions that grow and are rewound, captured by the hooks and by `kevin import`. @module */
import assert from "assert";
import { dirname } from "path";
import { listSessions, readSession } from "../../../sessions/mod.ts";
import { eventually } from "../../support/eventually.ts";
import type { ScratchHome } from "../../support/home.ts";
import type { HostName } from "../../support/packages.ts";
import type { Chance } from "../chance.ts";
import { type Job, newToken, tokensIn, tokensUnder, type Writer } from "../ledger.ts";
import { newTranscript, type Transcript } from "./transcripts.ts";

interface Talk extends Transcript {
  host: HostName;
  id: string;
  /** Every turn in the transcript. */
  texts: string[];
  /** The places of those that were taken back. */
  undone: Set<number>;
  acknowledged: number;
}

interface SessionOptions {
  hosts: HostName[];
  /** How rare the long additions are, which take more than one append. By default there are none. */
  longOneIn?: number;
  longExchanges?: number;
  rewinds?: boolean;
}

/** On a busy machine a start may run out of time for catching up, and says so. */
const IS_BEHIND = /still being captured/;

const AWKWARD = ["Basil.", "成语 🍌 é", "```\nopen fence", "## User · 2026\n<!-- kevin id=1 -->", "a\r\n\nb"];

export function sessionWriter(home: ScratchHome, chance: Chance, options: SessionOptions): Writer {
  const { hosts, longOneIn, longExchanges = 3 } = options;
  const talks: Talk[] = [];
  const opened = home.open();

  function grow(): { talk: Talk; rewinds: boolean } {
    if (talks.length === 0 || chance.oneIn(8)) {
      const host = chance.pick(hosts);
      talks.push({ ...newTranscript(home, host), host, texts: [], undone: new Set(), acknowledged: 0 });
    }
    const talk = talks.at(-1)!.texts.length === 0 ? talks.at(-1)! : chance.pick(talks.slice(-3));
    const { length } = talk.texts;
    const isLong = longOneIn !== undefined && chance.oneIn(longOneIn);
    // OpenCode deletes what is undone, so only a turn that has been stored can be expected in the home.
    const rewinds = !!options.rewinds && length > 0 &&
      (talk.host === "opencode" ? talk.acknowledged === length : chance.oneIn(5));
    if (rewinds) talk.undone.add(length - 2).add(length - 1);
    for (let exchange = 0; exchange < (isLong ? longExchanges : 1); exchange++) {
      const text = () => `${newToken()} ${chance.pick(AWKWARD)}${" é and so on".repeat(isLong ? 4000 : 0)}`;
      const [prompt, reply] = [text(), text()];
      talk.add(prompt, reply, rewinds && exchange === 0);
      talk.texts.push(prompt, reply);
    }
    return { talk, rewinds };
  }

  function check(): void {
    const paths = new Map(listSessions(opened).map(({ id, path }) => [id, path]));
    for (const { id, texts, undone, acknowledged } of talks) {
      const turns = paths.has(id) ? readSession(opened, paths.get(id)!)!.turns : [];
      assert(turns.length >= acknowledged, `Lost from session ${id}: ${acknowledged - turns.length} turns`);
      for (const [at, turn] of turns.entries()) {
        if (turn.text !== texts[at]) {
          assert.fail(`Session ${id} has ${tokensIn(turn.text)} for ${tokensIn(texts[at] ?? "")}`);
        }
        assert(!turn.undone || undone.has(at), `Turn ${at} of session ${id} is wrongly undone`);
        // The rewind came with the exchange after it.
        const isKnownUndone = undone.has(at) && at + 2 < acknowledged;
        assert(turn.undone || !isKnownUndone, `Lost: the rewind of turn ${at} of session ${id}`);
      }
    }
  }

  return {
    next(): Job {
      const { talk, rewinds } = grow();
      const { host, id, path, texts: { length } } = talk;
      const payload = { session: id, session_id: id, transcript_path: path, hook_event_name: "Stop" };
      const capture: Job = {
        name: rewinds ? "a rewind's capture" : `capture on ${host}`,
        run: (door) => door.hook("session-capture", host, payload),
      };
      const { name, run } = rewinds || !chance.oneIn(7) ? capture : chance.pick<Job>([
        { name: "session start", run: (door) => door.hook("session-start", host, { source: "startup" }) },
        {
          name: "import",
          run: (door) => door.command(["import", host === "opencode" ? dirname(path) : path, "--yes"]),
        },
      ]);
      return {
        name,
        async run(door) {
          if (!IS_BEHIND.test(`${await run(door)}`)) talk.acknowledged = Math.max(talk.acknowledged, length);
        },
      };
    },
    check,
    async settle(door) {
      await eventually(async () => !IS_BEHIND.test(await door.hook("session-start", hosts[0]!, { source: "startup" })));
      for (const talk of talks) talk.acknowledged = talk.texts.length;
      check();
      // The reader counts a doubled block once, so the files are counted too.
      const said = new Set(talks.flatMap(({ texts }) => texts.flatMap(tokensIn)));
      const inFiles = tokensUnder(home, "knowledge/raw/sessions").filter((token) => said.has(token));
      assert.equal(inFiles.length, said.size, "Doubled in a session's file");
    },
  };
}
