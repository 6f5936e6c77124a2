/** Two or three clones work and sync at random. They must end the same, and hold all the work and nothing outdated. @module */
import assert from "assert";
import { type Clone, share, sharedHome, type Way } from "../../operations/history/clones.ts";
import { git } from "../../operations/history/git.ts";
import { lineFingerprint } from "../../../knowledge/pages/page.ts";
import { snapshot } from "../../support/home.ts";
import type { Chance } from "../chance.ts";
import { count, type Counts, type Scene } from "../scene.ts";
import { compileAll, FACTS, INDEX, PAGE, prepare, Story, WORK } from "./work.ts";

const ROUNDS = 5;
const NOT_COMMITTED = /^\.state\/(?:cache|local|logs|applied)|^knowledge\/index\.md|^projects\/TASKS\.md$|^reports/;

const times = (text: string, word: string): number => text.split(new RegExp(`\\b${word}\\b`)).length - 1;

function checkTasks(files: Record<string, string>, story: Story): void {
  const texts = Object.entries(files).filter(([path]) => path.includes("/garden/tasks/")).map(([, text]) => text);
  const tasks = new Map(
    texts.map((text) => [/^title: "?(\w+)/m.exec(text)![1], { text, id: /^id: (.*)/m.exec(text)![1] }]),
  );
  assert.deepEqual([...tasks.keys()].sort(), [...story.tasks.keys()].sort());
  assert.equal(
    new Set([...tasks.values()].map(({ id }) => id)).size,
    texts.length,
    "each task is there once, with its own id",
  );
  for (const [word, { parts, after }] of story.tasks) {
    const { text } = tasks.get(word)!;
    assert.deepEqual(text.match(/part\d+x/g)?.sort() ?? [], parts.toSorted(), `the notes of ${word}`);
    const id = tasks.get(after)?.id;
    if (after) {
      assert(text.includes(`depends_on: [${id}]`) && text.includes(`See ${id} first`), `${after} is ${id}:\n${text}`);
    }
  }
}

/** However many clones closed a turn of the repeating task, each week has one, and only the last is open. */
function checkRepeats(files: Record<string, string>, story: Story): void {
  const texts = Object.entries(files).filter(([path]) => path.includes("/house/tasks/")).map(([, text]) => text);
  const turns = texts.map((text) => `${/^due: "?(.{16})/m.exec(text)![1]} ${/^status: (.*)/m.exec(text)![1]}`).sort();
  const expected = texts.map((_, weeks) =>
    `${Temporal.PlainDate.from("2030-01-07").add({ weeks })}T09:00 ${weeks < texts.length - 1 ? "done" : "open"}`
  );
  assert.deepEqual(turns, expected, texts.join("\n"));
  assert.deepEqual(texts.join().match(/chore\d+x/g)?.sort() ?? [], story.chores.toSorted(), texts.join("\n"));
}

function checkMemory(files: Record<string, string>, story: Story): void {
  const under = (folder: RegExp): string =>
    Object.entries(files).filter(([path]) => folder.test(path)).map(([, text]) => text).join("\n");
  const lessons = under(/lessons\/[^/]+$/);
  const current = `${files[INDEX]}\n${files[PAGE].split("\n---\n")[1].replace(/^- Until .*/gm, "")}\n${lessons}`;
  for (const word of story.forgotten) {
    assert.deepEqual(Object.entries(files).filter((file) => file.join().includes(word)), [], `${word} is forgotten`);
  }
  for (const word of story.replaced) assert.equal(times(current, word), 0, `${word} is replaced:\n${current}`);
  for (const fact of Object.keys(FACTS)) {
    // Where forgetting took a fact's line, two clones may each write a new one. Both stay, and the merge points them out.
    const values = current.match(new RegExp(`The ${fact} is \\w+`, "g")) ?? [];
    const isPointedOut = values.length === 2 && story.forgotten.size > 0 &&
      Object.entries(files).some(([path, text]) =>
        path.startsWith(".state/records/merges/") && text.includes("two similar lines") &&
        values.every((it) => text.includes(lineFingerprint(`- ${it}.`)))
      );
    if (!isPointedOut) assert.equal(times(current, fact), 1, `${fact} has one value:\n${current}`);
  }
  for (const word of story.material.filter((word) => !story.forgotten.has(word))) {
    assert(times(under(/^knowledge\/raw/), word) > 0, `${word} is kept`);
    if (word.startsWith("fact")) assert(times(current, word) > 0, `${word} is current:\n${current}`);
    if (story.learned.has(word)) {
      assert(times(under(/^knowledge\/(?!raw)/).replace(/^ +- .*/gm, ""), word) > 0, `${word} is in a page`);
    }
  }
  assert.equal(lessons.match(/version\w+/g)?.length, new Set(lessons.match(/rule\w+/g)).size || undefined, lessons);
}

/** Git stops where no driver is asked, as when one side removes what the other changed. The user then does as told. */
async function shareOrRecover(clone: Clone, way: Way, counts: Counts): Promise<void> {
  count(counts, way === "sync" ? "syncs" : `pulls with ${way}`);
  try {
    await share(clone, way);
  } catch (error) {
    if (!/CONFLICT \((?:modify\/delete|rename\/|add\/add)/.test(error.message)) throw error;
    count(counts, "pulls that git stopped");
    await clone.run("history sync", {}, { yes: true });
  }
}

async function play(clones: Clone[], chance: Chance, counts: Counts, steps: string[]): Promise<void> {
  const story = new Story();
  // Git starts Kevin twice or more for each pull, which makes such a history several times dearer.
  const ways: Way[] = chance.oneIn(6) ? ["sync", "--rebase", "--no-rebase"] : ["sync"];
  const kinds = Object.keys(WORK).filter(() => !chance.oneIn(4));
  for (let round = 0; round < ROUNDS; round++) {
    for (let step = 0; step < 5; step++) {
      const [clone, kind] = [chance.pick(clones), chance.pick(kinds) ?? "tasks"];
      steps.push(`${clone.root.at(-1)}: ${kind}`);
      await WORK[kind](clone, chance, story);
      count(counts, kind);
    }
    const [clone, way] = [chance.pick(clones), chance.pick(ways)];
    steps.push(`${clone.root.at(-1)}: ${way}`);
    await shareOrRecover(clone, way, counts);
  }
  for (const clone of clones) {
    const way = clone === clones.at(-1) ? "sync" : chance.pick(ways);
    steps.push(`${clone.root.at(-1)}: ${way}`);
    await shareOrRecover(clone, way, counts);
  }
  await compileAll(clones.at(-1)!, chance, story);
  for (const clone of clones.toReversed()) await share(clone);
  const [files, ...others] = clones.map(({ root }) => snapshot(root, NOT_COMMITTED));
  for (const other of others) assert.deepEqual(other, files, "all clones are the same");
  assert.equal(await git(clones[0], "status", "--porcelain"), "");
  assert.deepEqual(Object.keys(files).filter((path) => path.startsWith("conflicts/")), []);
  checkTasks(files, story);
  checkRepeats(files, story);
  checkMemory(files, story);
}

/** A folder in memory in which git's hooks can run, where the system has one. No history tests the disk. */
function inMemory(): string | undefined {
  const mounts = Deno.build.os === "linux" ? Deno.readTextFileSync("/proc/mounts") : "";
  return /^\S+ (\/dev\/shm) tmpfs rw,(?!.*noexec)/m.exec(mounts)?.[1];
}

/** Plays every history, also after one has gone wrong, so that a long run finds all that it can. */
export const histories: Scene = async (chance, size, { from = 1 } = {}) => {
  const counts: Counts = {};
  const failures: string[] = [];
  await using shared = await sharedHome(prepare, { parent: inMemory() });
  for (let history = 1; history <= size; history++) {
    const own = chance.fork();
    if (history < from) continue;
    using clones = shared.clones(2 + own.below(2));
    const steps: string[] = [];
    await play(clones, own, counts, steps).catch((cause) => {
      failures.push(`--from ${history} --size ${history}`);
      console.error(`History ${history} went wrong after these steps: ${steps.join("; ")}\n`, cause);
    });
    count(counts, "histories");
    if (history % 50 === 0) console.log(`  played ${history}, of which ${failures.length} went wrong`);
  }
  assert(failures.length === 0, `To play a history that went wrong by itself, add: ${failures.join(", or ")}`);
  return counts;
};
