import assert from "assert";
import { join } from "path";
import { listSessions, readSession } from "../../../sessions/mod.ts";
import { isEcho } from "../../../sessions/retelling.ts";
import { FILLER, writeSession } from "../../recall/sample.ts";
import { repository, worktree } from "../../setup/links/sample.ts";
import { filesHolding, scratchHome } from "../../support/home.ts";
import { claude, codex } from "../../support/hosts.ts";
import { SANDBOX, testNeeding } from "../../support/needs.ts";

const FACTS = [
  ["The staging database lives on port 6543.", "Which port is the staging database on?", "It lives on port 6543."],
  ["Invoices are rounded half to even.", "How do we round invoices?", "They are rounded half to even."],
] as const;

testNeeding(
  SANDBOX,
  "a fact told in a linked repository is added to a prompt in its worktree on the other host",
  async () => {
    await using home = await scratchHome({ hosts: ["claude", "codex"], hasSkills: false });
    const api = await repository(home, "code/api");
    await home.json(["link", api, "--project", "api", "--yes"]);
    const cwd = await worktree(home, api, "api-fix");
    const addedIn = (text: string) => text.match(/<kevin-memory[^]*?<\/kevin-memory>/g) ?? [];

    for (const [at, [teller, asker]] of [[claude, codex], [codex, claude]].entries()) {
      const [fact, prompt, answer] = FACTS[at]!;
      // The handover quotes only the ends of a long prompt, so the fact can arrive in no other way.
      const told = `${FILLER.repeat(30)}\n\n${fact}\n\n${FILLER.repeat(30)}`;
      const first = await teller!.run(home.machine, { home: api, prompt: told });
      assert.deepEqual(addedIn(first.seen), []);
      const second = await asker!.run(home.machine, { home: api, cwd, prompt, script: [{ say: answer }] });
      const { text } = second.requests.find(({ kind }) => kind === "turn")!;
      assert.equal(text.split(fact).length, 2, `${asker!.name}: ${second.stderr}`);
      assert(addedIn(text)[0]!.includes(fact) && addedIn(text)[0]!.includes(first.sessionId));

      // What was added is not captured, and the answer that repeats it does not count as a new statement.
      assert.equal(filesHolding(join(home.root, "knowledge"), fact).length, 1);
      const { path } = listSessions(home.open()).find(({ id }) => id === second.sessionId)!;
      const { turns } = readSession(home.open(), path)!;
      assert.deepEqual(turns.map((turn) => [turn.text, isEcho(turn)]), [[prompt, false], [answer, true]], asker!.name);
    }

    writeSession(home, "old", ["The cabin key hangs in the fuse box.", ...Array(11).fill("Fine.")]);
    await home.tool("recall", { query: "index" });
    for (const host of [claude, codex]) {
      const options = { home: home.root, prompt: "Where does the cabin key hang?" };
      const { seen, sessionId } = await host.run(home.machine, options);
      assert.match(addedIn(seen)[0] ?? "", /fuse box/, host.name);
      const resumed = await host.run(home.machine, { ...options, resume: sessionId });
      assert.equal(addedIn(resumed.requests.findLast(({ kind }) => kind === "turn")!.text).length, 1, host.name);
      // A fork has both what its parent was given and the parent's own turns.
      const told = `${FILLER.repeat(30)}\n\nThe ${host.name} shed's padlock code is 4471.\n\n${FILLER.repeat(30)}`;
      await host.run(home.machine, { home: home.root, prompt: told, resume: sessionId });
      const prompt = `Where does the cabin key hang? What is the ${host.name} shed's padlock code?`;
      const fork = await host.run(home.machine, { home: home.root, prompt, resume: sessionId, fork: true });
      const { text } = fork.requests.findLast(({ kind }) => kind === "turn")!;
      assert.notEqual(fork.sessionId, sessionId);
      assert.doesNotMatch(addedIn(text).slice(1).join(), new RegExp(`fuse box|${host.name} shed's padlock code is`));
    }
    assert.deepEqual(filesHolding(join(home.root, "knowledge"), "kevin-memory"), []);
  },
);
