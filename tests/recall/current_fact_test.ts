import assert from "assert";
import { searchMemory } from "../../recall/mod.ts";
import { scratchHome } from "../support/home.ts";
import { FILLER, idsFor, writeSession } from "./sample.ts";

Deno.test("a question gets the value of a changing fact that its tense asks for", async () => {
  await using home = await scratchHome();
  const day = (number: number) => ({ day: `2024-03-${String(number).padStart(2, "0")}` });
  writeSession(home, "first", ["Ines works at Initech."], day(1));
  writeSession(home, "second", ["Ines has left and joined Hooli."], day(2));
  for (let n = 3; n < 16; n++) {
    writeSession(home, `same${n}`, ["Ines works at Hooli, where her work is hard.", "Ines works too much."], day(n));
  }
  writeSession(home, "third", [`${FILLER.repeat(9)}Ines quit and joined Vandelay. ${FILLER}`], day(20));
  writeSession(home, "lunch", ["Ines brought soup."], day(21));
  writeSession(home, "house", ["Ines moved to Ghent."], day(22));
  writeSession(home, "colleague", ["Bob now works at Vandelay with Cho."], day(22));
  for (let n = 0; n < 12; n++) writeSession(home, `other${n}`, ["Sanding the floor."], day(23));
  writeSession(home, "gold", ["The gold plan costs $20."], day(1));
  writeSession(home, "dearer", ["Gold is $25 a month."], day(2));
  writeSession(home, "silver", ["The silver plan went up to $12."], day(3));
  const firsts = {
    "what does the gold plan cost now": "dearer",
    "where does Ines work now": "third",
    "Where does Ines work?": "third",
    "Ines current job": "third",
    "where is Ines working today": "third",
    "Ines's new job": "third",
    "Ines's old job": "second",
    "where did Ines work originally?": "first",
    "Where did Ines work before?": "second",
    "where did Ines use to work": "second",
    "where does Ines live": "house",
  };
  for (const [query, id] of Object.entries(firsts)) assert.equal((await idsFor(home, query))[0], id, query);
  const { hits } = await home.tool("recall", { query: "where does Ines work now" });
  assert.match(hits[0].snippet, /joined Vandelay/);
});

Deno.test("the user's own change is found without a word of the question", async () => {
  await using home = await scratchHome();
  const told = {
    leeds: "I live in Leeds. I work at Initech. My manager is Tom.",
    moved: "I finally moved to Bristol.",
    joined: "I've joined Hooli.",
    reorg: "Since the reorg I report to Lena.",
    database: "We moved to Postgres, and I moved the helper.",
    other: "Bob joined Vandelay, and reports to Cho.",
  };
  Object.entries(told).forEach(([id, text], at) => writeSession(home, id, [text], { day: `2024-03-1${at}` }));
  const firsts = {
    "where do I live": "moved",
    "where did I live before": "leeds",
    "where do I work now": "joined",
    "who is my manager": "reorg",
  };
  for (const [query, id] of Object.entries(firsts)) assert.equal((await idsFor(home, query))[0], id, query);
});

Deno.test("a fact that changes within a day has its later value first", async () => {
  await using home = await scratchHome();
  await home.tool("capture", { text: "The demo is in room 12. Bring the demo laptop to the demo room." });
  await home.tool("capture", { text: "The demo moved to room 40." });
  const firsts = { "which room is the demo in": /room 40/, "which room was the demo in before": /room 12/ };
  for (const [query, value] of Object.entries(firsts)) {
    assert.match((await home.tool("recall", { query })).hits[0].snippet, value, query);
  }
});

Deno.test("a page outranks the sources that it supersedes, and what it replaced says that it is out of date", async () => {
  await using home = await scratchHome();
  const source = writeSession(home, "old", ["The basil pot is on the balcony.", "Basil likes a big pot.", "Basil pot"]);
  writeSession(home, "detail", ["The basil got aphids, so I sprayed soap."]);
  home.write(
    "knowledge/concepts/herbs.md",
    `---\nupdated: 2024-06-01\nsources:\n  - ${source}\n---\n- The basil pot is in the kitchen.\n${
      FILLER.repeat(5)
    }\n\n` +
      "## Replaced\n\n- Until 2024-06-01: ~~The basil pot is on the balcony.~~\n<private>\n- ~~zq71hidden~~\n</private>\n",
  );
  const first = async (query: string) => (await home.tool("recall", { query })).hits[0];
  const current = await first("what did I say about the basil pot");
  assert.deepEqual([current.id, current.outdated], ["herbs", undefined]);
  assert.doesNotMatch(current.snippet, /balcony/);
  const replaced = await first("balcony");
  assert.deepEqual([replaced.id, replaced.outdated], ["herbs", true]);
  assert.match(replaced.snippet, /^Out of date: .*2024-06-01.*balcony/);
  assert.match((await first("where was the basil pot before")).snippet, /balcony/);
  assert.equal((await first("basil aphids soap")).id, "detail");
  assert.equal(await first("zq71hidden"), undefined);

  home.write("knowledge/raw/lessons/retired/tabs.md", "Indent with tabs. Always indent code with tabs.\n");
  home.write("knowledge/raw/lessons/spaces.md", `Indent with spaces, never tabs. ${FILLER.repeat(5)}\n`);
  const { hits } = await home.tool("recall", { query: "indent tabs" });
  assert.deepEqual(hits.map(({ id, outdated }: { id: string; outdated?: true }) => [id, outdated]), [
    ["spaces", undefined],
    ["tabs", true],
  ]);
});

Deno.test("a page's snippet has the fact, and not only its title or summary", async () => {
  await using home = await scratchHome();
  const head = (title: string, summary: string) => `---\ntitle: ${title}\nsummary: ${summary}\n---\n# ${title}\n\n`;
  const filler = `- ${FILLER}\n`.repeat(30);
  home.write("knowledge/health.md", `${head("Health", "Allergies and sleep.")}${filler}- Allergic to penicillin.\n`);
  home.write(
    "knowledge/boat.md",
    `${head("Boat", "The mooring.")}- Berth 14, Limehouse.\n${filler}- Its hull is teak.\n`,
  );
  home.write("knowledge/japan.md", `# Japan\n\nThe hotel and the budget.\n\n${filler}\n## Hotel\n\nThe Gracery.\n`);
  const facts = {
    "which hotel in Japan": /Gracery/,
    "Any allergies?": /penicillin/,
    "mooring": /The mooring.*Berth 14/,
    "boat hull": /teak/,
  };
  for (const [query, fact] of Object.entries(facts)) {
    const { hits: [{ snippet }] } = await home.tool("recall", { query });
    assert.match(snippet, fact);
    assert(snippet.length <= 400);
  }
});

Deno.test("a drawing is found by its labels, and not by its data", async () => {
  await using home = await scratchHome();
  const shapes = '{"type": "arrow", "strokeColor": "red", "text": "Pump"},\n'.repeat(200);
  const drawing = (fence: string) =>
    "---\nexcalidraw-plugin: parsed\n---\n==⚠  Switch to EXCALIDRAW VIEW. ⚠==\n\n# Excalidraw Data\n## Text Elements\n" +
    `Pump ^a1B2c3D4\n\n%%\n## Drawing\n\`\`\`${fence}\n${shapes}\`\`\`\n%%`;
  home.write("knowledge/plain.md", drawing("json"));
  home.write("knowledge/packed.excalidraw.md", drawing("compressed-json").replaceAll("\n", "\r\n"));
  home.write("knowledge/note.md", `${FILLER}Follow the red arrow to the pump, and switch it on.`);
  for (const query of ["red arrow", "switch"]) assert.deepEqual(await idsFor(home, query), ["note"]);
  assert.equal((await idsFor(home, "pump")).length, 3);
});

Deno.test("a linked folder's project is favoured, and is known by its name wherever its sessions ran", async () => {
  await using home = await scratchHome();
  writeSession(home, "own", ["The cache was slow."], {
    day: "2023-01-01",
    cwd: "/other/laptop/src",
    project: "Shop API",
  });
  writeSession(home, "foreign", ["The cache was slow."]);
  const ids = async (favouredProject?: string) =>
    (await searchMemory(home.open(), { query: "slow cache", favouredProject, limit: 5 })).hits.map(({ id }) => id);
  assert.deepEqual([await ids(), await ids("shop-api")], [["foreign", "own"], ["own", "foreign"]]);
  assert.deepEqual(await idsFor(home, "cache", { project: "shop-api" }), ["own"]);
  writeSession(home, "newer", ["We switched the slow cache to Redis."], { day: "2024-05-01", project: "blog" });
  assert.deepEqual([(await ids())[0], (await ids("shop-api"))[0]], ["newer", "own"]);
});
