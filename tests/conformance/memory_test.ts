import assert from "assert";
import { join } from "path";
import { HOST_NAMES } from "../../hosts/mod.ts";
import { filesHolding, scratchHome, snapshot } from "../support/home.ts";
import { HOSTS, untilOnDisk } from "../support/hosts.ts";
import { SANDBOX, testNeeding } from "../support/needs.ts";

const FACT = "The ferry to Hydra leaves at 07:40";

// The hosts form a ring, so that each tells once and is told once.
for (const [index, first] of HOSTS.entries()) {
  const second = HOSTS[(index + 1) % HOSTS.length];

  testNeeding(
    SANDBOX,
    `a fact told to ${first.name} is in ${second.name}'s next session, and nowhere outside the home`,
    async () => {
      await using home = await scratchHome({ wired: HOST_NAMES, hasSkills: false });
      const { machine } = home;
      const other = await scratchHome({ machine, name: "kevin-work", wired: HOST_NAMES });
      const plain = join(machine.userHome, "project");
      await machine.run(["git", "init", plain]);

      const told = await first.run(machine, { home: home.root, prompt: FACT, script: [{ say: "Noted the ferry." }] });
      assert.equal(told.code, 0, told.stderr);
      assert.equal(filesHolding(join(home.root, "knowledge/raw/sessions"), FACT).length, 1);

      const next = await second.run(machine, { home: home.root, prompt: "What did we do last time?" });
      assert(next.seen.includes(FACT));
      assert(next.seen.includes("Noted the ferry."));

      for (const folder of [other.root, plain]) {
        const elsewhere = await second.run(machine, { home: folder, prompt: "A walrus was here" });
        assert.equal(elsewhere.code, 0, elsewhere.stderr);
        assert(!elsewhere.seen.includes("Hydra"), `${folder} saw the fact`);
        assert.deepEqual(filesHolding(folder, "Hydra"), []);
      }
      assert.deepEqual(snapshot(plain), {});
      const again = await first.run(machine, { home: home.root });
      assert(!again.seen.includes("walrus"));
      assert.deepEqual(filesHolding(home.root, "walrus"), []);
    },
  );

  testNeeding(
    SANDBOX,
    `a fact told to ${first.name} before a SIGKILL is in ${second.name}'s next session, once`,
    async () => {
      await using home = await scratchHome({ wired: HOST_NAMES, hasSkills: false });
      const script = [untilOnDisk(home.machine, FACT), { kill: true as const }];
      const killed = await first.run(home.machine, { home: home.root, prompt: FACT, script });
      assert.notEqual(killed.code, 0);
      assert.deepEqual(filesHolding(home.root, FACT), []);

      const next = await second.run(home.machine, { home: home.root });
      assert(next.seen.includes(FACT));
      const { turns } = await home.json(["sessions", "show", killed.sessionId]);
      assert.deepEqual(turns.map(({ role, text }) => [role, text]), [["user", FACT]]);
    },
  );
}
