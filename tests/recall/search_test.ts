import assert from "assert";
import { ROWS_A_DOCUMENT } from "../../recall/database.ts";
import { search } from "../../recall/mod.ts";
import { postingsOf } from "../../recall/postings.ts";
import { scratchHome } from "../support/home.ts";
import { idsFor, writeSession } from "./sample.ts";

const FILLER = "Nothing of note took place here, and the weather stayed as it was. ";

Deno.test("every kind of document is found, with its date, source and passage", async (t) => {
  await using home = await scratchHome({ timeZone: "Asia/Tokyo" });
  const long = `${FILLER.repeat(40)}The heron nests by the weir. ${FILLER.repeat(40)}`;
  const path = writeSession(home, "s1", ["Plan the garden", "Gladly", "And birds", { text: long, day: "2024-03-06" }]);
  writeSession(home, "s2", ["A heron again", "Yes"], { day: "2024-05-01", host: "codex", cwd: "/code/My Shop" });
  home.write("knowledge/concepts/birds.md", "---\ntitle: Wading birds\nupdated: 2024-01-02\n---\nA heron is grey.\n");
  home.write("knowledge/raw/inbox/n.md", "---\ncreated: 2024-01-02T20:00:00Z\n---\nSaw a heron.\n");
  home.write("knowledge/raw/lessons/l.md", "Never feed the heron.\n");
  home.write("knowledge/raw/lessons/retired/old.md", "Feed the heron.\n");
  home.write("reports/2024-02/2024-02-03-r.md", "# Census\n\nOne heron.\n");
  home.write("projects/pond/README.md", "Keep the heron out.\n");
  home.write(
    "projects/pond/tasks/po-1-net.md",
    "---\nid: po-1\ntitle: Net it\nstatus: open\n---\nAgainst the heron.\n",
  );
  for (const derived of ["knowledge/index.md", "projects/TASKS.md", "reports/index.md"]) home.write(derived, "heron");

  await t.step("one hit a document, and none for derived files", async () => {
    const { hits } = await home.json(["recall", "heron", "--limit", "20"]);
    assert.deepEqual(hits.map(({ kind, id, title }: Record<string, string>) => `${kind} ${id} ${title}`).sort(), [
      "lesson l Never feed the heron.",
      "lesson old Retired: Feed the heron.",
      "note n Saw a heron.",
      "page birds Wading birds",
      "project pond pond",
      "report 2024-02-03-r Census",
      "session s1 Plan the garden",
      "session s2 A heron again",
      "task po-1 Net it",
    ]);
    const dateOf = (id: string) => hits.find((hit: { id: string }) => hit.id === id).date;
    assert.deepEqual(["birds", "n", "2024-02-03-r"].map(dateOf), ["2024-01-02", "2024-01-03", "2024-02-03"]);
  });

  await t.step("a session's hit shows the passage, and session_get reads its turn", async () => {
    const { hits: [hit] } = await home.tool("recall", { query: "where does the heron nest?" });
    assert.deepEqual([hit.path, hit.date, hit.host, hit.turn], [path, "2024-03-06", "claude", 3]);
    assert(hit.snippet.includes("The heron nests by the weir.") && hit.snippet.length <= 400, hit.snippet);
    const { turns } = await home.tool("session_get", { id: hit.id, turn: hit.turn });
    assert.equal(turns[0].text, long);
  });

  await t.step("a hit on a title shows the title and how the body starts", async () => {
    const { hits: [hit] } = await home.tool("recall", { query: "wading" });
    assert.equal(hit.snippet, "Wading birds ¶ A heron is grey.");
  });

  await t.step("filters narrow by kind, host, project and date", async () => {
    const cases: [object, string[]][] = [
      [{ kind: "task" }, ["po-1"]],
      [{ host: "codex" }, ["s2"]],
      [{ project: "pond" }, ["po-1", "pond"]],
      [{ project: "my-shop" }, ["s2"]],
      [{ project: "/code/My Shop/" }, ["s2"]],
      [{ since: "2024-03-05", until: "2024-05" }, ["s1", "s2"]],
      [{ kind: "session", until: "2024-03-04" }, []],
    ];
    for (const [filters, ids] of cases) assert.deepEqual((await idsFor(home, "heron", filters)).sort(), ids);
    await assert.rejects(idsFor(home, "heron", { since: "soonish" }), /since: "soonish" is not a date/);
    await assert.rejects(idsFor(home, "heron", { since: "2025", until: "2024" }), /is after until/);
  });

  await t.step("a long text finds the pages most like it", async () => {
    home.write("knowledge/concepts/tax.md", "The tax return is due in the spring.\n");
    const query = `${FILLER.repeat(500)} The grey heron was wading.`;
    const { hits } = await search(home.open(), { query, kinds: ["page"], limit: 1 });
    assert.deepEqual(hits.map(({ id }) => id), ["birds"]);
  });

  await t.step("a reply stays within its budget", async () => {
    for (let n = 0; n < 60; n++) {
      home.write(`knowledge/${"長".repeat(80)}/${"名".repeat(70)}${n}.md`, "鷺".repeat(3000));
    }
    const found = await home.tool("recall", { query: "鷺", limit: 50 });
    assert(found.hits.length > 10 && new TextEncoder().encode(JSON.stringify(found)).length < 40_000);
    assert.match(found.warnings[0], /Only the best \d+ hits fit/);
  });
});

Deno.test("a query is searched as words, whatever is in it", async () => {
  await using home = await scratchHome();
  const pages = {
    camel: "Call parseArgs first.",
    apart: "We parse dates, and later args.",
    path: "It is in /srv/app/src/auth.ts now.",
    scattered: "The src of the auth trouble was a ts file.",
    commit: "Fixed in 4f3a9c1d2e07b6a85c4d3e2f1a0b9c8d7e6f5a4b.",
    plus: "Written in C++.",
    vitamin: "Vitamin C helps.",
    idiom: "我们昨天学习了很多成语和故事。",
    letters: "完成了语法练习。",
    kana: "東京でラーメンを食べた。",
    accent: "Zoe\u0308 runs a café on Große Straße.",
    contraction: "I don’t, really.",
    ratio: "An a/b trial.",
    operator: "Stay near me.",
    hamlet: "To be or not to be.",
    bought: "She bought two kayaks.",
    mum: "Mum rang.",
    will: "Will brought plums.",
  };
  for (const [name, text] of Object.entries(pages)) home.write(`knowledge/${name}.md`, text);
  const firsts = {
    camel: ["parseArgs", "parse_args", "parseargs", "parse args"],
    path: ["src/auth.ts", "auth.ts", "`src/auth.ts`?"],
    commit: ["4f3a9c1", "4f3a9c1d2e07"],
    plus: ["C++"],
    idiom: ["成语", "我们学了什么成语"],
    kana: ["ラーメン", "ﾗｰﾒﾝ"],
    accent: ["zoe", "Zoë", "CAFE", "strasse"],
    contraction: ["don't"],
    ratio: ["a/b"],
    operator: ["NEAR", 'NEAR("x" y) AND *'],
    hamlet: ["to be or not to be"],
    bought: ["buying", "kayak"],
    mum: ["mother"],
    will: ["what did Will say"],
  };
  for (const [id, queries] of Object.entries(firsts)) {
    for (const query of queries) assert.equal((await idsFor(home, query))[0], id, query);
  }
  for (const query of ['"', "*", "\0", "\ud800", "'; --", "x".repeat(90_000), "999999 years ago"]) {
    assert.deepEqual(await idsFor(home, query), []);
  }
  assert.equal((await home.kevin(["recall", " "])).code, 2);
});

Deno.test("ranking prefers words that are together, the day that is named, the newer, and sources", async (t) => {
  // One of these two is always on another day than UTC.
  for (const timeZone of ["Pacific/Kiritimati", "Pacific/Pago_Pago"]) {
    await t.step(`a date alone finds that day's sessions in ${timeZone}`, async () => {
      await using home = await scratchHome({ timeZone });
      const today = Temporal.Now.plainDateISO(timeZone);
      for (let days = 0; days < 9; days++) {
        writeSession(home, `ago${days}`, ["Sanding", "Done"], { day: today.subtract({ days }).toString() });
      }
      writeSession(home, "words", ["What did we work on last Tuesday or yesterday", "We did work"]);
      const options = { kind: "session", limit: 1 };
      assert.deepEqual(await idsFor(home, "what did we work on yesterday?", options), ["ago1"]);
      assert.deepEqual(await idsFor(home, "What did we talk about last time?", options), ["ago0"]);
      assert.deepEqual(await idsFor(home, "what did we do last Tuesday", options), [
        `ago${(today.dayOfWeek + 4) % 7 + 1}`,
      ]);
    });
  }
  await using home = await scratchHome();
  await t.step("the rest", async () => {
    writeSession(home, "may", ["The boiler broke", "Oh"], { day: "2023-05-09" });
    writeSession(home, "other", ["Jam", "Oh"], { day: "2023-05-10" });
    writeSession(home, "august", ["The boiler broke", "Oh"], { day: "2023-08-09" });
    assert.deepEqual(await idsFor(home, "boiler"), ["august", "may"]);
    assert.equal((await idsFor(home, "the boiler in May 2023"))[0], "may");

    writeSession(home, "close", ["otter", "holt", "x", "x", "x", "x", "x"], { day: "2022-01-01" });
    writeSession(home, "far", ["otter", "x", "x", "x", "x", "x", "holt"]);
    assert.deepEqual(await idsFor(home, "otter holt"), ["close", "far"]);
    writeSession(home, "phrase", ["black swan red"], { day: "2022-01-01" });
    writeSession(home, "jumble", ["swan red black"]);
    assert.deepEqual(await idsFor(home, "black swan"), ["phrase", "jumble"]);

    writeSession(home, "often", ["pear tart", "pear tart", "pear tart"]);
    writeSession(home, "remark", ["pear tart, lovely"]);
    writeSession(home, "event", ["pear tart last week"], { day: "2022-01-01" });
    assert.deepEqual(await idsFor(home, "pear tart"), ["often", "event", "remark"]);

    const question = "Which database did we choose for billing?";
    writeSession(home, "source", [`${FILLER.repeat(3)}Billing moves to a SQLite database.`, "Noted"]);
    for (let n = 0; n < 9; n++) {
      writeSession(home, `echo${n}`, [question, { text: "We chose the SQLite database for billing.", uses: "recall" }]);
    }
    writeSession(home, "asking", [question]);
    assert.equal((await idsFor(home, question))[0], "source");
  });
  await t.step("a word that keeps to few documents counts more than one that is spread evenly", () => {
    const rows = { subject: [1, 1, 1, 1], manner: [1, 2, 3, 4] };
    const lookup = (term: string) => rows[term as keyof typeof rows].map((number, at) => number * ROWS_A_DOCUMENT + at);
    const terms = new Map(Object.keys(rows).map((term) => [term, { weight: 1 }]));
    const field = {
      admitted: [],
      has: () => true,
      first: 1,
      last: 9,
      sizeFrom: () => ({ documents: 9, passages: 90 }),
    };
    const [subject, manner] = postingsOf(lookup, { terms, wording: [], periods: [] }, field);
    assert(subject!.inPassage > manner!.inPassage);
  });
  await t.step("an old document is found among thousands of passages with its common word", async () => {
    writeSession(home, "0old", ["gravel quince"], { day: "2020-01-01" });
    writeSession(home, "0half", ["pebble quince"], { day: "2020-01-02" });
    await idsFor(home, "gravel");
    for (let n = 0; n < 26; n++) writeSession(home, `busy${n}`, Array(1000).fill("gravel"));
    assert.equal((await idsFor(home, "quince gravel"))[0], "0old");
    assert.deepEqual(await idsFor(home, "gravel", { until: "2021" }), ["0old"]);
  });
});

Deno.test("any markdown under knowledge/ is searchable, however it was saved", async () => {
  await using home = await scratchHome();
  const files = {
    "a b/深/my, file.md": "plover",
    "crlf.md": "\uFEFF\r\n---\r\ntitle: Windows\r\n---\r\nplover\r\n",
    "broken.md": "---\ntitle: Twice\ntitle: Twice\ntags: [\n---\nplover",
    "cr.md": "---\rtitle: Old Mac\r---\rplover\0\r",
    "unclosed.md": "---\nplover",
    "tagged.MD": "---\ntags: [plover]\nloop: &a [*a]\n---\n",
    "pasted.md": "\x1b[1;32mplover\x1b[0m",
    "long.markdown": "plover",
    "raw/sessions/mine.md": "plover",
  };
  for (const [name, text] of Object.entries(files)) home.write(`knowledge/${name}`, text);
  home.write("knowledge/latin.md", Uint8Array.from("caf\xe9 plover", (letter) => letter.charCodeAt(0)));
  home.write("knowledge/wide.md", new Uint8Array([0xff, 0xfe, 0x70, 0, 0x6c, 0]));
  const session = writeSession(home, "edited", ["Hello", "Hi"]);
  home.write(session, `${home.read(session)}\nAdded by hand: a plover.\n`);
  const { hits, warnings } = await home.tool("recall", { query: "plover", limit: 20 });
  const paths = [...[...Object.keys(files), "latin.md"].map((name) => `knowledge/${name}`), session];
  assert.deepEqual(hits.map(({ path }: { path: string }) => path).sort(), paths.sort());
  for (const { snippet } of hits) assert.match(snippet, /plover/);
  for (const title of ["Windows", "Twice", "Old Mac"]) {
    assert(hits.some((hit: { title: string }) => hit.title === title));
  }
  assert.deepEqual(warnings, ["Cannot search knowledge/wide.md: it is not UTF-8 text. Save it as UTF-8."]);
});
