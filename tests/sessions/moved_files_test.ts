/** Transcripts, session files and homes that are compressed, renamed or moved. @module */
import assert from "assert";
import { constants, zstdCompressSync } from "node:zlib";
import { cpSync } from "node:fs";
import { dirname } from "path";
import { findSession, listSessions } from "../../sessions/mod.ts";
import { compile } from "../knowledge/material.ts";
import { homeAt, scratchHome } from "../support/home.ts";
import { claudeRows, codexMeta, codexRows, hostSession, lines, minimalHome, put, started, stored } from "./samples.ts";

function compress(path: string) {
  put(`${path}.zst`, zstdCompressSync(Deno.readFileSync(path)));
  Deno.removeSync(path);
  return `${path}.zst`;
}

Deno.test("a compressed rollout gives the same turns, none twice, and a damaged one is named", async () => {
  using home = minimalHome();
  const texts = Array.from({ length: 40 }, (_, at) => `${at} ${crypto.randomUUID()} 成语`.repeat(at * 20 + 1));
  const rows = [codexMeta("s"), ...codexRows(texts)];
  await home.capture(home.put("s", rows.slice(0, 30)));
  const params = { [constants.ZSTD_c_checksumFlag]: 1 };
  const frames = [rows.slice(0, 35), rows.slice(35)].flatMap((part) => [...zstdCompressSync(lines(part), { params })]);
  const packed = put(`${home.root}/s.jsonl.zst`, Uint8Array.from(frames));
  assert.deepEqual([(await home.capture(packed)).turns, (await home.capture(packed)).turns], [11, 0]);
  assert.deepEqual(stored(home), { s: texts });
  for (const damaged of [Uint8Array.from(frames.slice(0, -30)), "not compressed at all, but long enough to tell\n"]) {
    await assert.rejects(async () => await home.capture(put(packed, damaged)), /s\.jsonl\.zst: it is not a whole zstd/);
  }
});

Deno.test("the catch-up and import find compressed rollouts, and what a moved home left, but a copy finds nothing", async () => {
  await using home = await scratchHome();
  compress(hostSession(home, "codex", "cold", ["a", "b"]));
  const warm = hostSession(home, "codex", "warm", ["c"]);
  await started(home);
  compress(warm);
  hostSession(home, "claude", "left", ["d"]);
  hostSession(home, "codex", "below", ["e"], `${home.root}/projects`);
  const [copy, moved] = ["copy", "moved"].map((name) => homeAt(home.machine, `${home.root}-${name}`));
  cpSync(home.root, copy!.root, { recursive: true });
  await started(copy!);
  assert.deepEqual(stored(copy!.open()), { cold: ["a", "b"], warm: ["c"] });

  Deno.renameSync(home.root, moved!.root);
  await started(moved!);
  assert.deepEqual(stored(moved!.open()), { cold: ["a", "b"], warm: ["c"], left: ["d"], below: ["e"] });

  const again = homeAt(home.machine, `${home.root}-again`);
  hostSession(home, "claude", "second", ["f"], moved!.root);
  Deno.renameSync(moved!.root, again.root);
  assert.equal((await again.kevin(["init", "--yes"])).code, 0);
  const stranger = claudeRows(["g"], { cwd: home.root, sessionId: "new", timestamp: new Date().toISOString() });
  put(hostSession(home, "claude", "new", []), stranger);
  assert.equal((await again.json(["import"])).turns, 1);
  assert.deepEqual(stored(again.open()).second, ["f"]);
});

Deno.test("a session file that was deleted by hand stays away after an upgrade from 0.1.0", async () => {
  await using home = await scratchHome();
  const transcript = hostSession(home, "claude", "deleted", ["a"]);
  hostSession(home, "claude", "missed", ["b"]);
  const { mtime, size } = Deno.statSync(transcript);
  const ledger = { places: home.root, stamps: { [transcript]: `${mtime!.getTime()} ${size}` } };
  home.write(".state/cache/sessions/ledger.json", JSON.stringify(ledger));
  await started(home);
  assert.deepEqual(stored(home.open()), { missed: ["b"] });
});

Deno.test("a renamed session file keeps its turns, gets the new ones, and is not compiled again", async () => {
  await using home = await scratchHome();
  const id = crypto.randomUUID();
  const transcript = hostSession(home, "claude", id, ["a", "b"]);
  await home.json(["import"]);
  await compile(home);
  let { path } = listSessions(home.open())[0]!;
  for (const name of ["0900-claude-fence-job.md", "../Fence job.md"]) {
    Deno.renameSync(`${home.root}/${path}`, `${home.root}/${dirname(path)}/${name}`);
    path = listSessions(home.open())[0]!.path;
    assert.equal((await home.tool("compile_next")).item, null);
    put(transcript, claudeRows([name]), true);
    await home.json(["import"]);
    assert.doesNotMatch((await compile(home)).material, /> a\n/);
  }
  const { turns } = findSession(home.open(), id);
  assert.deepEqual(turns.map(({ text }) => text), ["a", "b", "0900-claude-fence-job.md", "../Fence job.md"]);
  assert.deepEqual(listSessions(home.open()).map((session) => session.path), [path]);
});

Deno.test("a session's title is its latest name, redacted, and a repeated name is stored once", async () => {
  using home = minimalHome();
  const named = (customTitle: string) => ({ type: "custom-title", customTitle });
  const titles = [];
  for (const name of ["One", "One", "Two\n<private>x</private>", "One"]) {
    await home.capture(home.put("s", [...claudeRows(["a"]), named(name)], true));
    titles.push(home.session().title);
  }
  assert.deepEqual(titles, ["One", "One", "Two [private]", "One"]);
  assert.equal(Deno.readTextFileSync(`${home.root}/${home.session().path}`).match(/^Session named: /gm)!.length, 3);
});
