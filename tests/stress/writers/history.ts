/** Commits, and syncs between two clones whose files are edited in between. @module */
import assert from "assert";
import { globSync } from "node:fs";
import { page } from "../../knowledge/material.ts";
import { assertClean, git } from "../../operations/history/git.ts";
import { homeAt, type ScratchHome } from "../../support/home.ts";
import type { Chance } from "../chance.ts";
import type { Door, StressHome } from "../door.ts";
import { Ledger, newToken, tokensUnder, type Writer } from "../ledger.ts";

const PAGES = [0, 1, 2].map((number) => `knowledge/concepts/log-${number}.md`);
const WRITTEN = "knowledge/(?:concepts|raw/inbox)";

export async function historyWriter(home: StressHome, chance: Chance): Promise<Writer> {
  const remote = `${home.machine.userHome}/remote.git`;
  const other = homeAt(home.machine, `${home.machine.userHome}/other`, home.launcher);
  for (const path of PAGES) home.write(path, page("Log", "Seen:").content);
  await git(home, "init", "--quiet", "--bare", remote);
  await git(home, "remote", "add", "origin", remote);
  await home.json(["history", "sync"]);
  await git(home, "clone", "--quiet", remote, other.root);
  await other.json(["init", "--yes", "--with", "claude,codex"]);
  const clones = [home, other].map((clone) => ({ clone, ledger: new Ledger() }));
  const written: string[] = [];

  function history(door: Door, command: string, { root }: ScratchHome) {
    // The remote's git is killed with Kevin only because it runs on this machine.
    for (const lock of globSync(`${remote}/{,refs/heads/}*.lock`)) Deno.removeSync(lock);
    return door.command(["history", command, `--home=${root}`]);
  }

  const check = () => clones.forEach(({ clone, ledger }) => ledger.check(tokensUnder(clone, WRITTEN), clone.root));

  return {
    next() {
      const [{ clone, ledger }, command] = [chance.pick(clones), chance.pick(["save", "sync", "sync"])];
      const [token, path] = [ledger.keep(newToken()), chance.pick(PAGES)];
      if (chance.oneIn(2)) clone.write(path, `${clone.read(path)}- ${token}\n`);
      else clone.write(`knowledge/raw/inbox/note-${written.length}.md`, `${token}\n`);
      written.push(token);
      return { name: `history ${command}`, run: (door) => history(door, command, clone) };
    },
    check,
    async settle(door) {
      for (const clone of [home, other, home]) assert.equal((await history(door, "sync", clone)).outcome, "synced");
      for (const { clone } of clones) {
        assert.deepEqual(tokensUnder(clone, WRITTEN).sort(), written.toSorted(), "Lost or doubled in a sync");
        await assertClean(clone);
      }
      assert.equal(await git(home, "rev-parse", "HEAD"), await git(other, "rev-parse", "HEAD"));
    },
  };
}

/** Commits whatever other writers have made so far. */
export function historySaver(home: ScratchHome): Writer {
  const run = (door: Door) => door.command(["history", "save"]);
  return {
    next: () => ({ name: "history save", run }),
    check() {},
    settle: (door) => run(door).then(() => assertClean(home)),
  };
}
