import assert from "assert";
import { join } from "path";
import { stat } from "../../home/disk.ts";
import { searchMemory } from "../../recall/mod.ts";
import { withIndexLock } from "../../recall/store.ts";
import { eventually } from "../support/eventually.ts";
import { type ScratchHome, scratchHome, type Tools } from "../support/home.ts";
import { aMinuteLater, idsFor, INDEX, writeSession } from "./sample.ts";

async function pathsFor(tools: Tools, query: string): Promise<string[]> {
  return (await tools.tool("recall", { query })).hits.map(({ path }: { path: string }) => path);
}

const CHANGES: Record<string, (home: ScratchHome, tools: Tools) => Promise<void>> = {
  async "new folders, and edits that keep a file's size and date"(home, tools) {
    for (const word of ["walrus", "badger", "ferret", "jackal"]) {
      home.write("knowledge/a.md", word);
      Deno.utimeSync(join(home.root, "knowledge/a.md"), 1e9, 1e9);
      home.write(`knowledge/${word}/deep/new.md`, `sea${word}`);
      assert.deepEqual(await pathsFor(tools, word), ["knowledge/a.md"]);
      assert.deepEqual(await pathsFor(tools, `sea${word}`), [`knowledge/${word}/deep/new.md`]);
    }
    assert.deepEqual(await pathsFor(tools, "walrus"), []);
  },
  async "a folder that is renamed, edited and deleted"(home, tools) {
    home.write("knowledge/walrus/deep/new.md", "walrus");
    assert.deepEqual(await pathsFor(tools, "walrus"), ["knowledge/walrus/deep/new.md"]);
    Deno.renameSync(join(home.root, "knowledge/walrus"), join(home.root, "knowledge/moved"));
    assert.deepEqual(await pathsFor(tools, "walrus"), ["knowledge/moved/deep/new.md"]);
    home.write("knowledge/moved/deep/new.md", "narwhal");
    assert.deepEqual(await pathsFor(tools, "narwhal"), ["knowledge/moved/deep/new.md"]);
    Deno.removeSync(join(home.root, "knowledge/moved"), { recursive: true });
    assert.deepEqual(await pathsFor(tools, "narwhal"), []);
  },
  async "a top folder that is made again, and the target of a link"(home, tools) {
    Deno.removeSync(join(home.root, "reports"), { recursive: true });
    for (const word of ["osprey", "condor"]) {
      home.write("reports/r.md", word);
      assert.deepEqual(await pathsFor(tools, word), ["reports/r.md"]);
    }
    home.write("outside.md", "lemur");
    Deno.symlinkSync("../outside.md", join(home.root, "knowledge/link.md"));
    assert.deepEqual(await pathsFor(tools, "lemur"), ["knowledge/link.md"]);
    home.write("outside.md", "tapir");
    assert.deepEqual(await pathsFor(tools, "tapir"), ["knowledge/link.md"]);
  },
  async "git pull"(home, tools) {
    home.write("knowledge/a.md", "jackal");
    home.write("reports/r.md", "condor");
    assert.deepEqual(await pathsFor(tools, "gibbon condor jackal"), ["knowledge/a.md", "reports/r.md"]);
    const pull = `git add -A && git commit -qm one && git clone -q . ../clone && cd ../clone &&
      echo gibbon > knowledge/a.md && git rm -q reports/r.md && git commit -qam two && cd - && git pull -q ../clone`;
    const pulled = await home.machine.run(["sh", "-c", pull], { cwd: home.root });
    assert.equal(pulled.code, 0, pulled.stderr);
    assert.deepEqual(await pathsFor(tools, "gibbon condor jackal"), ["knowledge/a.md"]);
    assert.deepEqual(await pathsFor(tools, "jackal"), []);
  },
  async "more changes at once than the watcher's queue holds"(home, tools) {
    home.write("knowledge/badger/first.md", "badger");
    assert.deepEqual(await pathsFor(tools, "badger"), ["knowledge/badger/first.md"]);
    for (let n = 0; n < 600; n++) home.write(`knowledge/badger/${n}.md`, `stoat${n}`);
    assert.deepEqual(await pathsFor(tools, "stoat599"), ["knowledge/badger/599.md"]);
  },
};

for (const [name, check] of Object.entries(CHANGES)) {
  Deno.test(`a command follows ${name}`, async () => {
    await using home = await scratchHome();
    await check(home, home);
  });

  Deno.test(`a server's very next call follows ${name}`, async () => {
    await using home = await scratchHome();
    await using server = await home.server();
    await eventually(() => stat(join(home.root, INDEX)));
    await check(home, server);
  });
}

Deno.test("a command follows changes in old days, whose listings it caches", async () => {
  await using home = await scratchHome();
  const at = (path: string) => join(home.root, path);
  const paths = Array.from(
    { length: 21 },
    (_, n) => writeSession(home, `s${n}`, [`vole${n}`], { day: `2024-03-${n + 10}` }),
  );
  home.write("knowledge/raw/sessions/2024-03-10/zq84name.md", "shrew");
  // Creating the index empties its folder, so the listings are saved by the second search.
  await idsFor(home, "shrew");
  for (const path of paths) Deno.utimeSync(at(`${path}/..`), 1e9, 1e9);
  await aMinuteLater(() => idsFor(home, "shrew"));
  assert.equal(home.read(".state/cache/recall/days").split("\n").length, 20);
  assert(!home.read(".state/cache/recall/days").includes("zq84name"));
  home.write(paths[1]!, home.read(paths[1]!).replace("vole1", "mole1"));
  Deno.removeSync(at(paths[2]!));
  writeSession(home, "pulled", ["vole99"], { day: "2024-03-13" });
  home.settings(({ permissions }) => permissions.deny.push("Read(**/*-s4.md)"));
  const ids = await aMinuteLater(() => idsFor(home, "shrew mole1 vole2 vole99 vole4 vole5"));
  assert.deepEqual(ids.sort(), ["pulled", "s1", "s5", "zq84name"]);
});

Deno.test("a server builds the index unasked, and its very next call finds a new task or session", async () => {
  await using home = await scratchHome();
  await using server = await home.server();
  await eventually(() => stat(join(home.root, INDEX)));
  const task = await server.tool("task_create", { project: "zoo", title: "Weigh the okapi" });
  assert.deepEqual(await idsFor(server, "okapi"), [task.id]);

  const transcript = join(home.machine.userHome, ".claude/projects/p/hooked.jsonl");
  const row = { type: "user", sessionId: "hooked", uuid: "u", cwd: home.root, timestamp: new Date().toISOString() };
  home.write(transcript, `${JSON.stringify({ ...row, message: { role: "user", content: "Brush the yak" } })}\n`);
  const stdin = JSON.stringify({
    session_id: "hooked",
    transcript_path: transcript,
    cwd: home.root,
    hook_event_name: "Stop",
  });
  await home.kevin(["session-capture", "--hook-protocol=claude"], { stdin });
  assert.deepEqual(await idsFor(server, "yak"), ["hooked"]);
});

Deno.test("two servers and twenty commands share one index, also after a writer was killed", async () => {
  await using home = await scratchHome();
  for (let n = 0; n < 300; n++) writeSession(home, `s${n}`, [`wombat${n}`, "So it is. ".repeat(400)]);
  {
    await using killed = await home.server();
    await eventually(() => stat(join(home.root, INDEX)));
    Deno.kill(killed.pid, "SIGKILL");
  }
  await using claude = await home.server();
  await using codex = await home.server();
  await Promise.all(Array.from({ length: 20 }, async (_, n) => {
    home.write(`knowledge/p${n}.md`, `numbat${n}`);
    assert.deepEqual(await idsFor(n % 2 ? claude : codex, `numbat${n}`), [`p${n}`]);
    const { hits } = await home.json(["recall", `numbat${n} wombat${n}`]);
    assert.deepEqual(hits.map(({ id }: { id: string }) => id).sort(), [`p${n}`, `s${n}`]);
  }));
});

Deno.test("the server's other tools answer while its index is being built", async () => {
  await using home = await scratchHome();
  writeSession(home, "s", ["The marmot sleeps", "Yes"]);
  const held = Promise.withResolvers<void>();
  const building = withIndexLock(home.open(), () => held.promise);
  await using server = await home.server();
  const recalled = idsFor(server, "marmot");
  assert.equal((await server.tool("session_get", { id: "s" })).turns.length, 2);
  held.resolve();
  await building;
  assert.deepEqual(await recalled, ["s"]);
});

Deno.test("a search that times out says how many files it has not indexed", async () => {
  await using home = await scratchHome();
  for (let n = 0; n < 3; n++) home.write(`knowledge/p${n}.md`, "marmot");
  const { now } = performance;
  let clock = 0;
  performance.now = () => clock += 2000;
  try {
    const { warnings } = await searchMemory(home.open(), { query: "marmot", limit: 8, timeoutMs: 1 });
    assert.match(warnings![0]!, /being built and lacks 3 files/);
  } finally {
    performance.now = now;
  }
});
