import assert from "assert";
import { jsonBytes } from "../../home/byte_budget.ts";
import { searchMemory } from "../../recall/mod.ts";
import { sessionPath } from "../../sessions/names.ts";
import { type ScratchHome, scratchHome } from "../support/home.ts";
import { FILLER, idsFor, writeSession } from "./sample.ts";

const LONG_TURN = `${FILLER.repeat(40)}The heron nests by the weir. ${FILLER.repeat(40)}`;

async function homeWithEveryKind(): Promise<ScratchHome> {
  const home = await scratchHome({ timeZone: "Asia/Tokyo" });
  writeSession(home, "s1", ["Plan the garden", "Gladly", "And birds", { text: LONG_TURN, day: "2024-03-06" }]);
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
  return home;
}

Deno.test("every kind of document gets one hit with its date, and derived files get none", async () => {
  await using home = await homeWithEveryKind();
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

Deno.test("a session's hit shows the passage, and session_get reads its turn", async () => {
  await using home = await homeWithEveryKind();
  const path = sessionPath({ id: "s1", host: "claude", started: "2024-03-04T09:30:00+00:00" });
  const { hits: [hit] } = await home.tool("recall", { query: "where does the heron nest?" });
  assert.deepEqual([hit.path, hit.date, hit.host, hit.turn], [path, "2024-03-06", "claude", 3]);
  assert(hit.snippet.includes("The heron nests by the weir.") && hit.snippet.length <= 400, hit.snippet);
  const { turns } = await home.tool("session_get", { id: hit.id, turn: hit.turn });
  assert.equal(turns[0].text, LONG_TURN);
});

Deno.test("a hit on a title shows the title and how the body starts", async () => {
  await using home = await homeWithEveryKind();
  const { hits: [hit] } = await home.tool("recall", { query: "wading" });
  assert.equal(hit.snippet, "Wading birds ¶ A heron is grey.");
});

Deno.test("filters narrow by kind, host, project and date", async () => {
  await using home = await homeWithEveryKind();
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
  await assert.rejects(idsFor(home, "heron", { until: "5/4/2023" }), /could be 2023-05-04 or 2023-04-05/);
});

Deno.test("a long text finds the pages most like it", async () => {
  await using home = await homeWithEveryKind();
  home.write("knowledge/concepts/tax.md", "The tax return is due in the spring.\n");
  const query = `${FILLER.repeat(500)} The grey heron was wading.`;
  const { hits } = await searchMemory(home.open(), { query, kinds: ["page"], limit: 1 });
  assert.deepEqual(hits.map(({ id }) => id), ["birds"]);
});

Deno.test("a reply stays within its budget", async () => {
  await using home = await scratchHome();
  for (let n = 0; n < 60; n++) {
    home.write(`knowledge/${"長".repeat(80)}/${"名".repeat(70)}${n}.md`, "鷺".repeat(3000));
  }
  const found = await home.tool("recall", { query: "鷺", limit: 50 });
  assert(found.hits.length > 10 && jsonBytes(found) < 40_000);
  assert.match(found.warnings[0], /Only the best \d+ hits fit/);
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
  assert.deepEqual(
    warnings.sort(),
    ["all of knowledge/latin", "knowledge/wide"].map((name) =>
      `Cannot search ${name}.md: it is not UTF-8 text. Save it as UTF-8.`
    ),
  );
});
