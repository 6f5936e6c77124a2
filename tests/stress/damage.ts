/** Damage to the search index, and to the other files under `.state/` that stay on one machine. @module */
import assert from "assert";
import { existsSync } from "node:fs";
import { scratchHome, snapshot } from "../support/home.ts";
import { answers, MIDDAY } from "./answers.ts";
import type { Chance } from "./chance.ts";
import { count, type Counts, type Scene } from "./scene.ts";
import { allWriters, perform, settle } from "./writers/mod.ts";

const noise = (length: number, chance: Chance) => Uint8Array.from({ length }, () => chance.below(256));

function overwritten(bytes: Uint8Array, chance: Chance, fill: (length: number) => Uint8Array): Uint8Array {
  const start = chance.below(bytes.length);
  bytes.set(fill(Math.min(4096, bytes.length - start)), start);
  return bytes;
}

const DAMAGE: Record<string, (bytes: Uint8Array, chance: Chance) => Uint8Array | string> = {
  "noise": (bytes, chance) => noise(bytes.length + 16, chance),
  "other JSON": (_, chance) => chance.pick(["null", "7", '"text"', "{}", "[]", "[null]", "[{}]", '{"a":null}']),
  "a block of zeros": (bytes, chance) => overwritten(bytes, chance, (length) => new Uint8Array(length)),
  "cut short": (bytes, chance) => bytes.subarray(0, chance.below(bytes.length)),
  "a block of noise": (bytes, chance) => overwritten(bytes, chance, (length) => noise(length, chance)),
  "emptied": () => "",
};

/** Files that are there only after a crash, a failure or a skill. */
const SELDOM_THERE = [
  "cache/recall/index.db-journal",
  "cache/sessions/continued.json",
  "cache/tasks/index.json",
  "local/journal/staging.json",
  "local/journal/committed.json",
  "local/leases/20260101-000000-00000000.json",
  "local/failures-shown",
  "local/sync.json",
  "local/postponed/sync",
  "logs/failures.jsonl",
].map((path) => `.state/${path}`);

/** After each kind of damage, every answer is as before and every kind of write works. */
export const damage: Scene = async (chance, size) => {
  await using home = await scratchHome(MIDDAY);
  const writers = allWriters(home, chance);
  const counts: Counts = {};
  const write = async () => {
    for (const writer of writers) await perform(home, writer.next());
  };
  const spoil = (kind: string, isAll: boolean) => {
    const own = Object.keys(snapshot(home.root)).filter((path) => /^\.state\/(?:cache|local|logs)\//.test(path));
    for (const path of new Set([...own, ...SELDOM_THERE])) {
      // A few damaged files among whole ones reach code that all of them at once do not.
      if (!isAll && !path.endsWith("index.db") && !chance.oneIn(4)) continue;
      const real = `${home.root}/${path}`;
      home.write(path, DAMAGE[kind]!(existsSync(real) ? Deno.readFileSync(real) : new Uint8Array(8), chance));
      count(counts, path.endsWith("index.db") ? "damaged indexes" : "other damaged files");
    }
  };
  await write();
  const kinds = Object.keys(DAMAGE);
  for (let round = 0; round < Math.max(2, size / 30); round++) {
    const [kind, isAll] = [kinds[round % kinds.length]!, round < kinds.length];
    const before = await answers(home);
    spoil(kind, isAll);
    assert.deepEqual(await answers(home), before);
    spoil(kind, isAll);
    await write();
    await home.json(["init", "--yes", "--with", "claude,codex"]);
    for (const writer of writers) writer.check();
  }
  await settle(home, writers);
  return counts;
};
