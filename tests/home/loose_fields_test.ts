import assert from "assert";
import { parseLeniently, parseMarkdown, withFields } from "../../home/frontmatter.ts";
import { dayInFileName } from "../../home/written_date.ts";

Deno.test("frontmatter with other fences, or in another place, is read, named, and not given a second one", () => {
  const fields = "created: 2024-03-15\npinned: true\n";
  const texts = [
    '+++\ncreated = "2024-03-15"\npinned = true\n+++\n',
    `----\n${fields}----\n`,
    `—\n${fields}—\n`,
    `${fields}---\n`,
    fields,
    `# Head\n\n---\n${fields}---\n`,
    "```markdown\n---\n" + fields + "---\n",
  ];
  for (const text of texts.map((head) => `${head}Use metres\n`)) {
    const { fields, problem } = parseLeniently(text, "a.md");
    assert.deepEqual([fields.created, fields.pinned], ["2024-03-15", "true"], text);
    assert.match(problem.reason, /must come first/);
    assert.throws(() => withFields(text, { title: "T" }, "a.md"), /must come first/);
  }
});

Deno.test("a date at the top of plain text dates it, and prose is not taken for frontmatter", () => {
  const cases = {
    "# Ferry\n**Date:** March 5, 2024\n\nText": { created: "March 5, 2024" },
    "From: Bob\nDate: 5 Mar 2024\nName: Bob\n---\nHello": { created: "5 Mar 2024" },
    "# Wedding\nDate: 2999-06-05": {},
    "Date: always as ISO": {},
    "Write it like this:\n\n---\ntitle: A\n---\n": {},
    "# Hugo\n```\ntitle: A\n---\n```": {},
    "<private>\nDate: 2024-03-05\n</private>": {},
  };
  for (const [text, fields] of Object.entries(cases)) {
    assert.deepEqual(parseLeniently(text, "a.md"), { fields, body: text });
  }
});

Deno.test("a title keeps a first word that YAML would drop, and curled quotes are quotes", () => {
  const read = (yaml: string) => parseMarkdown(`---\n${yaml}\n---\n`, "a.md").fields;
  for (const title of ["!important thing", "&more stuff #2", "Fix issue #42"]) {
    assert.equal(read(`title:\t${title}`).title, title);
  }
  assert.deepEqual(read("title: &t A\nname: *t"), { title: "A", name: "A" });
  assert.deepEqual(read("pinned: “true”\ntitle: “A”"), { pinned: "true", title: "“A”" });
});

Deno.test("a file's name gives its day in any usual form", () => {
  for (const name of ["2024_03_15", "20240315 call", "Call on March 15, 2024", "call-15.03.2024", "15th Mar 2024"]) {
    assert.equal(dayInFileName(`2020-01-01/${name}.md`), "2024-03-15", name);
  }
  for (const name of ["03-05-2024", "order 20249999", "room 12 2024", "a-20240315ff"]) {
    assert.equal(dayInFileName(`${name}.md`), undefined, name);
  }
});
