import assert from "assert";
import { DatabaseSync } from "node:sqlite";
import { join } from "path";
import { eraseIndex, withIndexLock } from "../../recall/store.ts";
import { type ScratchHome, scratchHome, type Tools } from "../support/home.ts";
import { aMinuteLater, idsFor, INDEX, sealIndex, writeSession } from "./sample.ts";

/** Removes every term. SQLite finds nothing wrong with the result. */
const LOSE_TERMS = "INSERT INTO passages (passages) VALUES ('delete-all')";

const indexFile = (home: ScratchHome) => join(home.root, INDEX);

const runSql = (sql: string) => (home: ScratchHome) => {
  using database = new DatabaseSync(indexFile(home));
  database.exec(sql);
};

const DAMAGES: Record<string, (home: ScratchHome) => void> = {
  "is missing": (home) => Deno.removeSync(join(home.root, ".state/cache"), { recursive: true }),
  "is empty": (home) => home.write(INDEX, ""),
  "is a folder": (home) => Deno.removeSync(indexFile(home)) ?? Deno.mkdirSync(indexFile(home)),
  "is not a database": (home) => home.write(INDEX, "not a database, but long enough to be taken for one".repeat(99)),
  "is truncated": (home) => Deno.truncateSync(indexFile(home), 9000),
  "has overwritten pages": (home) => home.write(INDEX, Deno.readFileSync(indexFile(home)).fill(7, 8192)),
  "has another schema version": runSql(`UPDATE state SET basis = '0' || basis; ${LOSE_TERMS}`),
  "has no state": runSql(`DELETE FROM state; ${LOSE_TERMS}`),
  "has no state table": runSql("DROP TABLE state"),
  "has no passages table": runSql("DROP TABLE passages"),
  "has entries that are not JSON": runSql("UPDATE documents SET entry = '{'; UPDATE state SET revision = 'x'"),
};

/** Builds a new index of one session, in which `tools` finds that session. */
async function buildIndex(home: ScratchHome, tools: Tools = home): Promise<void> {
  writeSession(home, "s", ["The marmot sleeps", "Yes"]);
  await eraseIndex(home.open());
  // A file that has only just been written is indexed again by every search, which would hide lost terms.
  await aMinuteLater(() => idsFor(home, "marmot"));
  assert.deepEqual(await idsFor(tools, "marmot"), ["s"]);
}

/** A search can succeed from a copy in memory, so the stored file is checked too. */
async function assertRebuilds(home: ScratchHome, tools: Tools): Promise<void> {
  assert.deepEqual(await idsFor(tools, "marmot"), ["s"]);
  await withIndexLock(home.open(), () => {
    assert(Deno.statSync(indexFile(home)).size > 9000);
    using database = new DatabaseSync(indexFile(home), { readOnly: true });
    assert.equal(database.prepare("SELECT rowid FROM passages WHERE passages MATCH 'marmot'").all().length, 1);
    assert.equal(database.prepare("SELECT * FROM state").all().length, 1);
  });
}

/** Searches with the secret store hidden, as in a sandbox, where recall works on a copy of the index. */
async function assertFindsInCopy(home: ScratchHome): Promise<void> {
  const sentinel = join(home.root, ".state/secrets/README");
  Deno.renameSync(sentinel, `${sentinel}.away`);
  try {
    assert.deepEqual(await idsFor(home, "marmot"), ["s"]);
  } finally {
    Deno.renameSync(`${sentinel}.away`, sentinel);
  }
}

Deno.test("a damaged index with a valid seal is ignored in a sandbox, and rebuilt by a running server", async (t) => {
  await using home = await scratchHome();
  await using server = await home.server();
  for (const [name, damage] of Object.entries(DAMAGES)) {
    await t.step(`when it ${name}`, async () => {
      await buildIndex(home, server);
      await withIndexLock(home.open(), () => {
        damage(home);
        sealIndex(home);
      });
      await assertFindsInCopy(home);
      await assertRebuilds(home, server);
    });
  }
});

Deno.test("the seal reveals damage that no other check notices", async () => {
  await using home = await scratchHome();
  await buildIndex(home);
  runSql(LOSE_TERMS)(home);
  sealIndex(home);
  assert.deepEqual(await idsFor(home, "marmot"), [], "A file that the test seals must be accepted.");

  await buildIndex(home);
  runSql(LOSE_TERMS)(home);
  await assertFindsInCopy(home);
  await assertRebuilds(home, home);
});

Deno.test("a sandbox ignores an index that has a killed writer's journal", async () => {
  await using home = await scratchHome();
  await buildIndex(home);
  runSql(LOSE_TERMS)(home);
  sealIndex(home);
  home.write(`${INDEX}-journal`, "unfinished");
  await assertFindsInCopy(home);
});

Deno.test("a listing cache that is not text is ignored", async () => {
  await using home = await scratchHome();
  for (let n = 10; n < 30; n++) writeSession(home, `s${n}`, [`vole${n}`], { day: `2024-03-${n}` });
  home.write(".state/cache/recall/days", new Uint8Array([0xff, 0xfe]));
  assert.deepEqual(await idsFor(home, "vole12"), ["s12"]);
});

Deno.test("a home that has no secret store keeps its index between searches", async () => {
  await using home = await scratchHome();
  Deno.removeSync(join(home.root, ".state/secrets"), { recursive: true });
  await buildIndex(home);
  home.write(".state/cache/recall/witness", "A rebuild deletes this.");
  assert.deepEqual(await idsFor(home, "marmot"), ["s"]);
  assert.equal(home.read(".state/cache/recall/witness"), "A rebuild deletes this.");
});
