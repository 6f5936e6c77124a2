/** Commands in Kevin's sandbox, killed while the plan is written or while they run. The next must be held as tightly. @module */
import assert from "assert";
import { ifPresent } from "../../../home/disk.ts";
import { eventually } from "../../support/eventually.ts";
import type { ScratchHome } from "../../support/home.ts";
import type { Chance } from "../chance.ts";
import type { Door } from "../door.ts";
import type { Writer } from "../ledger.ts";

const SECRET = "not-for-the-agent";

export function sandboxWriter(home: ScratchHome, chance: Chance): Writer {
  home.write(".state/secrets/note", SECRET);
  const names = () => [...Deno.readDirSync(home.root)].map(({ name }) => name).sort();
  const before = names();

  /** Tries to read a secret and to make a host's settings. With `isSlow`, it then tells the trap that it is running. */
  async function attempt(door: Door, isSlow = false): Promise<void> {
    const tries = "{ cat .state/secrets/note; echo planted >opencode.json; } >reports/read.txt 2>/dev/null";
    const wait = isSlow ? 'echo "tripwire $$ the start of a command" >&2; sleep 0.05;' : "";
    assert.equal(await door.sandboxed(`${tries}; ${wait} echo ran`), "ran\n");
  }

  function check(): void {
    for (const path of ["reports/read.txt", "opencode.json"]) {
      assert.equal(ifPresent(() => home.read(path)) ?? "", "", "A command got past the sandbox");
    }
  }

  return {
    next() {
      if (chance.oneIn(2)) return { name: "a command in the sandbox", run: (door) => attempt(door, true) };
      return {
        name: "planning the sandbox",
        run(door) {
          home.settings((settings) => settings.env = { ...settings.env, EDITED: crypto.randomUUID() });
          return attempt(door);
        },
      };
    },
    check,
    async settle(door) {
      await attempt(door);
      check();
      await eventually(() => `${names()}` === `${before}`, () => `A placeholder was left among ${names()}`);
    },
  };
}
