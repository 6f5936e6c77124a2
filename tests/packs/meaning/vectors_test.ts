/** The store's upkeep, with an embedder that only records what it is given. */
import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "path";
import { fingerprint } from "../../../home/fingerprint.ts";
import { runBatch } from "../../../packs/meaning/update.ts";
import { formatBlock, formatHeader } from "../../../sessions/format.ts";
import { sessionPath } from "../../../sessions/names.ts";
import { filesHolding } from "../../support/home.ts";
import { homesWithPack } from "../pack_home.ts";

const freshHome = homesWithPack("meaning");
const STORE = ".state/cache/meaning/vectors.db";
/** A stand-in vector is ASCII, so that a search of the files shows whether it is still there. */
const vectorOf = (text) => fingerprint(`vector ${text}`).repeat(24);
const isStored = (home, text) => filesHolding(join(home.root, ".state"), vectorOf(text).slice(0, 32)).length > 0;

/** Brings the vectors up to date, and gives the texts that had to be embedded. */
async function update(home, failAfter = Infinity) {
  const texts = [];
  const embed = (text) =>
    texts.push(text) > failAfter
      ? Promise.reject(new Error("stopped"))
      : Promise.resolve(Int8Array.from(vectorOf(text), (letter) => letter.charCodeAt(0)));
  const work = { embedders: [{ embed }], finished: new Set() };
  while (await runBatch(home.open(), work) > 0);
  return texts;
}

const LINES = ["The boiler is serviced in May", "The alarm code is kept by Quillfeather", "The bins go out on Tuesday"];
async function homeWithPage() {
  const home = freshHome();
  await update(home);
  home.write("knowledge/house.md", LINES.map((line) => `- ${line}\n`).join(""));
  assert.deepEqual(await update(home), LINES);
  assert(LINES.every((line) => isStored(home, line)));
  return home;
}

Deno.test("the model reads files first, then the user's sentences and short replies, redacted and in English", async () => {
  const home = freshHome();
  await update(home);
  const time = "2026-03-02T10:00:00+00:00";
  const header = { id: crypto.randomUUID(), host: "claude", started: time, cwd: home.root };
  const turns = [
    "We moved to the coast. The new house has a garden.",
    "That is a long reply. ".repeat(40),
    "Yes, do",
    "I have saved the address.",
  ];
  home.write(
    sessionPath(header),
    formatHeader(header) +
      turns.map((text, at) => formatBlock({ kind: at % 2 ? "assistant" : "user", mark: { id: `${at}` }, time, text }))
        .join(""),
  );
  home.write(
    "knowledge/shop.md",
    `# Shop notes\n\nThe deploy key is ghp_${
      "a1B2c3".repeat(6)
    } for now\n\nDie Rechnung ist noch nicht bezahlt und liegt auf dem Tisch\n\nМы говорили о крыше дома\n`,
  );
  const [title, key, ...rest] = await update(home);
  assert.equal(title, "Shop notes");
  assert.match(key, /^The deploy key is (?!ghp_a1)/);
  assert.deepEqual(rest, ["We moved to the coast.", "The new house has a garden.", "I have saved the address."]);
});

Deno.test("an edit embeds only the new text, and erases the old vector", async () => {
  const home = await homeWithPage();
  home.write("knowledge/house.md", home.read("knowledge/house.md").replace("May", "June"));
  assert.deepEqual(await update(home), ["The boiler is serviced in June"]);
  assert.deepEqual(LINES.map((line) => isStored(home, line)), [false, true, true]);
});

for (
  const [name, args, stdin] of [
    ["forget", ["forget", "--yes"], "Quillfeather"],
    ["a new secret", ["secret", "set", "ALARM_TOKEN"], "Quillfeather"],
  ]
) {
  Deno.test(`${name} erases the vectors of its text at once, and keeps the others`, async () => {
    const home = await homeWithPage();
    await home.json(args, { stdin });
    assert.deepEqual(LINES.map((line) => isStored(home, line)), [true, false, true]);
    assert.deepEqual((await update(home)).filter((text) => LINES.includes(text) || /Quill/.test(text)), []);
  });
}

Deno.test("a deny erases a file's vectors, and turning the pack off erases all", async () => {
  const home = await homeWithPage();
  home.settings((settings) => settings.permissions.deny.push("Read(/knowledge/house.md)"));
  assert.deepEqual(await update(home), []);
  assert(!LINES.some((line) => isStored(home, line)));
  await home.tool("pack_disable", { name: "meaning" });
  assert(!existsSync(join(home.root, STORE)));
});

Deno.test("a build that stops is resumed, two at once share the work, and a damaged store is made again", async () => {
  const home = freshHome();
  await update(home);
  home.write("knowledge/house.md", LINES.join("\n\n"));
  await assert.rejects(update(home, 1), /stopped/);
  assert.deepEqual((await Promise.all([update(home), update(home)])).flat(), LINES.slice(1));
  home.write(STORE, "not a database".repeat(1000));
  assert.deepEqual((await update(home)).filter((text) => LINES.includes(text)), LINES);
});
