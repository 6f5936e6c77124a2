import assert from "assert";
import { DatabaseSync } from "node:sqlite";
import { join } from "path";
import { stat } from "../../home/disk.ts";
import { search } from "../../recall/mod.ts";
import { withIndexLock } from "../../recall/store.ts";
import { eventually } from "../support/eventually.ts";
import { type ScratchHome, scratchHome, type Tools } from "../support/home.ts";
import { idsFor, writeSession } from "./sample.ts";

const INDEX = ".state/cache/recall/index.db";

async function followsChanges(home: ScratchHome, tools: Tools): Promise<void> {
  const at = (path: string) => join(home.root, path);
  const pathsFor = async (query: string) =>
    (await tools.tool("recall", { query })).hits.map(({ path }: { path: string }) => path);
  for (const word of ["walrus", "badger", "ferret", "jackal"]) {
    home.write("knowledge/a.md", word);
    Deno.utimeSync(at("knowledge/a.md"), 1e9, 1e9);
    home.write(`knowledge/${word}/deep/new.md`, `${word}fish`);
    assert.deepEqual(await pathsFor(word), ["knowledge/a.md"]);
    assert.deepEqual(await pathsFor(`${word}fish`), [`knowledge/${word}/deep/new.md`]);
  }
  assert.deepEqual(await pathsFor("walrus"), []);

  Deno.renameSync(at("knowledge/walrus"), at("knowledge/moved"));
  assert.deepEqual(await pathsFor("walrusfish"), ["knowledge/moved/deep/new.md"]);
  home.write("knowledge/moved/deep/new.md", "narwhal");
  assert.deepEqual(await pathsFor("narwhal"), ["knowledge/moved/deep/new.md"]);
  Deno.removeSync(at("knowledge/moved"), { recursive: true });
  assert.deepEqual(await pathsFor("narwhal"), []);

  Deno.removeSync(at("reports"), { recursive: true });
  for (const word of ["osprey", "condor"]) {
    home.write("reports/r.md", word);
    assert.deepEqual(await pathsFor(word), ["reports/r.md"]);
  }
  home.write("outside.md", "lemur");
  Deno.symlinkSync("../outside.md", at("knowledge/link.md"));
  assert.deepEqual(await pathsFor("lemur"), ["knowledge/link.md"]);
  home.write("outside.md", "tapir");
  assert.deepEqual(await pathsFor("tapir"), ["knowledge/link.md"]);

  const pull = `git add -A && git commit -qm one && git clone -q . ../clone && cd ../clone &&
    echo gibbon > knowledge/a.md && git rm -q reports/r.md && git commit -qam two && cd - && git pull -q ../clone`;
  const pulled = await home.machine.run(["sh", "-c", pull], { cwd: home.root });
  assert.equal(pulled.code, 0, pulled.stderr);
  assert.deepEqual(await pathsFor("gibbon condor jackal"), ["knowledge/a.md"]);

  // More events at once than the watcher's queue holds.
  for (let n = 0; n < 600; n++) home.write(`knowledge/badger/${n}.md`, `stoat${n}`);
  assert.deepEqual(await pathsFor("stoat599"), ["knowledge/badger/599.md"]);
}

Deno.test("a command follows edits, renames, deletions and git pull", async () => {
  await using home = await scratchHome();
  await followsChanges(home, home);
});

Deno.test("a command follows changes in old days, whose listings it remembers", async () => {
  await using home = await scratchHome();
  const at = (path: string) => join(home.root, path);
  const paths = Array.from(
    { length: 21 },
    (_, n) => writeSession(home, `s${n}`, [`vole${n}`], { day: `2024-03-${n + 10}` }),
  );
  home.write("knowledge/raw/sessions/2024-03-10/zq84name.md", "shrew");
  // A folder is remembered only once it has been left alone for two seconds.
  await eventually(async () => {
    await idsFor(home, "shrew");
    const days = ".state/cache/recall/days";
    return stat(at(days)) && home.read(days).split("\n").length === 20;
  });
  assert(!home.read(".state/cache/recall/days").includes("zq84name"));
  home.write(paths[1]!, home.read(paths[1]!).replace("vole1", "mole1"));
  Deno.removeSync(at(paths[2]!));
  writeSession(home, "pulled", ["vole99"], { day: "2024-03-13" });
  home.settings(({ permissions }) => permissions.deny.push("Read(**/*-s4.md)"));
  await eventually(() => Date.now() - Number(stat(at(`${paths[3]}/..`))!.ctime) > 2100);
  const ids = await idsFor(home, "shrew mole1 vole2 vole99 vole4 vole5");
  assert.deepEqual(ids.sort(), ["pulled", "s1", "s5", "zq84name"]);
});

Deno.test("a server builds the index unasked, and its very next call has every write", async () => {
  await using home = await scratchHome();
  await using server = await home.server();
  await eventually(() => stat(join(home.root, INDEX)));
  await followsChanges(home, server);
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

Deno.test("an index that is missing, damaged or of another schema is rebuilt under a running server", async () => {
  await using home = await scratchHome();
  writeSession(home, "s", ["The marmot sleeps", "Yes"]);
  await using server = await home.server();
  const file = join(home.root, INDEX);
  const run = (sql: string) => {
    using database = new DatabaseSync(file);
    database.exec(sql);
  };
  const damages = [
    // SQLite finds nothing wrong with this one.
    () => run("INSERT INTO passages (passages) VALUES ('delete-all')"),
    () => {},
    () => Deno.removeSync(join(home.root, ".state/cache"), { recursive: true }),
    () => home.write(INDEX, "not a database, but long enough to be taken for one".repeat(99)),
    () => Deno.truncateSync(file, 9000),
    () => home.write(INDEX, Deno.readFileSync(file).fill(7, 8192)),
    () => run("UPDATE state SET basis = 'other'; INSERT INTO passages (passages) VALUES ('delete-all')"),
    () => run("DROP TABLE passages"),
    () => run("UPDATE documents SET entry = '{'; UPDATE state SET revision = 'x'"),
    () => Deno.removeSync(file) ?? Deno.mkdirSync(file),
  ];
  // A file that has only just been written is indexed again by every search, which would hide lost passages.
  await new Promise((resolve) => setTimeout(resolve, 3100));
  await idsFor(server, "sleeps");
  for (const damage of damages) {
    await withIndexLock(home.open(), damage);
    assert.deepEqual(await idsFor(server, "marmot"), ["s"], String(damage));
    assert(Deno.statSync(file).size > 9000, String(damage));
  }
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

Deno.test("a search that runs out of patience says what it has not read", async () => {
  await using home = await scratchHome();
  for (let n = 0; n < 3; n++) home.write(`knowledge/p${n}.md`, "marmot");
  const { now } = performance;
  let clock = 0;
  performance.now = () => clock += 2000;
  try {
    const { warnings } = await search(home.open(), { query: "marmot", limit: 8, patienceMs: 1 });
    assert.match(warnings![0]!, /being built and lacks 3 files/);
  } finally {
    performance.now = now;
  }
});
