/** Notes, lessons and reports, by command and by tool. @module */
import assert from "assert";
import type { ScratchHome } from "../../support/home.ts";
import type { Chance } from "../chance.ts";
import { Ledger, newToken, tokensIn, tokensUnder, type Writer } from "../ledger.ts";

const KINDS = [
  { tool: "capture", folder: "knowledge/raw/inbox", input: (text: string) => ({ text }) },
  { tool: "lesson", folder: "knowledge/raw/lessons", input: (text: string) => ({ text }) },
  { tool: "report_write", folder: "reports", input: (body: string) => ({ title: "Day", summary: "Fine", body }) },
];

export function noteWriter(home: ScratchHome, chance: Chance): Writer {
  const kinds = KINDS.map((kind) => ({ ...kind, ledger: new Ledger() }));
  const check = () => kinds.forEach(({ folder, ledger }) => ledger.check(tokensUnder(home, folder), folder));
  return {
    next() {
      const [token, way, { tool, input, ledger }] = [
        newToken(),
        chance.pick(["typed", "tool"] as const),
        chance.pick(kinds),
      ];
      return {
        name: "a new note, lesson or report",
        run: (door) => ledger.track([token], door[way](tool, input(`Keep ${token}`))),
      };
    },
    check,
    async settle(door) {
      await door.tool("compile_status");
      check();
      for (const { folder } of kinds) {
        for (const token of tokensUnder(home, folder).slice(-3)) {
          const { hits } = await door.tool("recall", { query: token });
          const found = hits.filter(({ path }: { path: string }) => path.startsWith(folder));
          assert.deepEqual(found.flatMap(({ snippet }: { snippet: string }) => tokensIn(snippet)), [token]);
        }
      }
    },
  };
}
