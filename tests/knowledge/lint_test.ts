import assert from "assert";
import { scratchHome } from "../support/home.ts";
import { committedFiles } from "./material.ts";

const good = (body: string, sources = "me") => `---\ntitle: T\nsummary: S\nsources: ${sources}\n---\n${body}\n`;
const found = ({ problems }: { problems: { kind: string; path: string; line?: number }[] }) =>
  problems.map(({ kind, path, line }) => `${kind} ${path.replace("knowledge/", "")}${line ? `:${line}` : ""}`).sort();

Deno.test("lint finds each kind of problem, and --fix mends only what needs no judgement", async () => {
  await using home = await scratchHome();
  assert.deepEqual(await home.json(["lint"]), { errors: 0, warnings: 0, fixed: 0, problems: [] });
  const links =
    "[[Herb Garden|it]] [[gone]] [a](../user/lost.md)\n[[UNTITLED#Top]] [[user/broken]] [b](../user/no%20source.md) `[[code]]`\n```\n[[code]]\n```";
  home.write("knowledge/concepts/alone.md", good(`${links}\n[[alone]]`));
  home.write("knowledge/concepts/herb-garden.md", good("x", "[knowledge/raw/inbox/gone.md, https://example.com/a.md]"));
  home.write("knowledge/concepts/untitled.md", "---\r\nsummary: S\r\nsources: me\r\n---\r\n# From the heading\r\n");
  home.write("knowledge/user/broken.md", "---\ntitle: T\nsummary: a: b\n---\n");
  home.write("knowledge/user/no source.md", "---\ntitle: T\nsummary: S\n---\nx");
  home.write("knowledge/dropped.md", "Anything at all.");
  home.write("knowledge/raw/inbox/latin.md", new Uint8Array([0xe9, 0x20]));
  home.write("knowledge/memory/index.md", "Ask ada@example.com\nabout `@deno/std` and @.state/secrets/.env\n");
  home.write("USER.md", `I am @ada. See @~/notes.md\n${"word ".repeat(900)}`);
  const before = committedFiles(home);
  const remaining = [
    "broken-link concepts/alone.md:6",
    "broken-link concepts/alone.md:6",
    "frontmatter raw/inbox/latin.md",
    "frontmatter user/broken.md:3",
    "missing-source concepts/herb-garden.md",
    "missing-source user/no source.md",
    "over-budget USER.md",
  ];
  const repaired = [
    "broken-link concepts/alone.md:6",
    "frontmatter concepts/untitled.md",
    "import USER.md:1",
    "import memory/index.md:2",
    "stale-catalogue index.md",
  ];
  const ran = await home.kevin(["lint", "--json"]);
  assert.deepEqual([ran.code, found(JSON.parse(ran.stdout))], [
    1,
    [...remaining, ...repaired].sort(),
  ]);
  assert.deepEqual(committedFiles(home), before);

  await using server = await home.server();
  const fixed = await server.tool("knowledge_lint", { fix: true });
  assert.deepEqual([fixed.fixed, found(fixed)], [repaired.length, remaining]);
  assert.equal(
    home.read("knowledge/memory/index.md"),
    "Ask ada@example.com\nabout `@deno/std` and \u200B@.state/secrets/.env\n",
  );
  assert(home.read("USER.md").startsWith("I am @ada. See \u200B@~/notes.md"));
  assert.match(home.read("knowledge/concepts/alone.md"), /\[\[herb-garden\|it\]\]/);
  assert.match(home.read("knowledge/concepts/untitled.md"), /title: From the heading\r\n/);
});

Deno.test("the lint tool pages a long list", async () => {
  await using home = await scratchHome();
  home.write("knowledge/memory/index.md", Array.from({ length: 50 }, (_, n) => `[[gone-${n}]]`).join("\n"));
  const first = await home.tool("knowledge_lint");
  const rest = await home.tool("knowledge_lint", { offset: first.next_offset });
  assert.deepEqual([first.errors, first.problems.length, rest.problems.length, rest.next_offset], [
    50,
    40,
    10,
    undefined,
  ]);
});

Deno.test("a page is an orphan only if the catalogue has no room for it and nothing links to it", async () => {
  await using home = await scratchHome();
  for (let n = 0; n < 150; n++) home.write(`knowledge/concepts/a-page-with-a-long-name-${n}.md`, good("A fact."));
  const orphans = async () =>
    (await home.json(["lint", "--fix"])).problems.map(({ path }) => path.match(/name-\d+/)[0]);
  const unlisted = await orphans();
  const listed = home.read("knowledge/index.md").match(/name-\d+/g)!;
  assert.deepEqual([new Set([...listed, ...unlisted]).size, listed.length + unlisted.length], [150, 150]);
  assert(unlisted.length > 0);
  home.write("USER.md", `[[a-page-with-a-long-${unlisted[0]}]]`);
  assert.deepEqual(await orphans(), unlisted.slice(1));
});
