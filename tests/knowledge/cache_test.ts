import assert from "assert";
import { rememberForgotten } from "../../home/redaction/forgotten.ts";
import { writeSecret } from "../../home/secrets.ts";
import { filesHolding, type ScratchHome, scratchHome } from "../support/home.ts";
import { atStart, storeSession } from "./material.ts";

const VALUE = "zq81kfh3xw";
const LESSON = "knowledge/raw/lessons/2026-05-04-shop.md";
const PAGE = "knowledge/concepts/deep/page.md";
const CATALOGUE = "knowledge/index.md";
const CACHE = ".state/cache/knowledge";

/** Nothing is cached from a file that has only just changed. */
function backdate(path: string) {
  if (Deno.statSync(path).isDirectory) { for (const { name } of Deno.readDirSync(path)) backdate(`${path}/${name}`); }
  Deno.utimeSync(path, new Date("2026-05-04"), new Date("2026-05-04"));
}

/** What a session that starts now is given: the lessons and the catalogue. */
async function loaded(home: ScratchHome) {
  return (await atStart(home)).context + home.read(CATALOGUE);
}

/** A home whose lesson and page both hold `VALUE`, and whose next start is served from the cache. */
async function cachedHome() {
  const home = await scratchHome();
  home.write(LESSON, `Call it ${VALUE}`);
  home.write(PAGE, `# Named ${VALUE}`);
  // The first start writes the catalogue, which is then too new to cache.
  for (let start = 0; start < 2; start++) {
    backdate(`${home.root}/knowledge`);
    assert.match(await loaded(home), /Call it zq81[^]*Named zq81/);
  }
  home.settings(({ briefings }) => briefings["claude "].banner = ["from the cache"], `${CACHE}/start.json`);
  assert.deepEqual((await atStart(home)).banner, ["from the cache"]);
  return home;
}

const FILE_CHANGES = [
  ["an edited lesson", LESSON, "Edited in place", /Edited in place/],
  ["an edited page", PAGE, "# Retitled", /Retitled/],
  ["a new page", "knowledge/concepts/deep/new.md", "# Pulled", /Pulled/],
  ["a new lesson", "knowledge/raw/lessons/new.md", "Pulled too", /Pulled too/],
  ["an emptied catalogue", CATALOGUE, "", /Named/],
] as const;

for (const [name, path, text, expected] of FILE_CHANGES) {
  Deno.test(`${name} invalidates the cached session start`, async () => {
    await using home = await cachedHome();
    home.write(path, text);
    assert.match(await loaded(home), expected);
  });
}

function deny(home: ScratchHome, ...rules: string[]) {
  home.settings(({ permissions }) => permissions.deny.push(...rules));
}

// None of these touches the lesson or the page.
const RULE_CHANGES: Record<string, (home: ScratchHome) => unknown> = {
  "a secret stored later": (home) => writeSecret(home.open(), "SHOP_KEY", VALUE),
  "a forgotten string": (home) => rememberForgotten(home.open(), VALUE),
  "a new deny rule": (home) => deny(home, `Read(/${LESSON})`, `Read(/${PAGE})`),
};

for (const [name, change] of Object.entries(RULE_CHANGES)) {
  Deno.test(`${name} takes text out of the lessons, the catalogue and the caches at the next start`, async () => {
    await using home = await cachedHome();
    assert.deepEqual(filesHolding(`${home.root}/${CACHE}`, VALUE).sort(), ["lessons.json", "pages.json", "start.json"]);
    await change(home);
    assert.doesNotMatch(await loaded(home), /zq81/);
    assert.deepEqual(filesHolding(`${home.root}/${CACHE}`, VALUE), []);
  });

  Deno.test(`${name} invalidates the cached compile progress`, async () => {
    await using home = await scratchHome();
    const session = storeSession(home, "one", "2026-05-04", ["Basil."]);
    backdate(`${home.root}/knowledge`);
    const characters = async () => (await home.tool("compile_status")).pending.characters;
    await characters();
    home.settings((cache) => cache[session][1].characters = 999, `${CACHE}/pending.json`);
    assert.equal(await characters(), 999);
    await change(home);
    assert.equal(await characters(), "Basil.".length);
  });
}

Deno.test("a catalogue that a deny rule kept stale is refreshed once the rule is lifted", async () => {
  await using home = await cachedHome();
  deny(home, `Edit(/${CATALOGUE})`);
  await writeSecret(home.open(), "SHOP_KEY", VALUE);
  assert.doesNotMatch((await atStart(home)).context!, /zq81/);
  assert.match(home.read(CATALOGUE), /zq81/);
  home.settings(({ permissions }) => permissions.deny.pop());
  assert.doesNotMatch(await loaded(home), /zq81/);
});
