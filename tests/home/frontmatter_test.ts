import assert from "assert";
import * as fc from "fast-check";
import { formatMarkdown, FrontmatterError, parseMarkdown, withFields } from "../../home/frontmatter.ts";

const CLEAN = "---\nid: a-1\nstatus: open\ndue: 2027-01-05\nlabels: [x, y]\n---\n# Title\n\n---\n\nText\n";

const SAVED_AS: Record<string, (text: string) => string> = {
  "CRLF": (text) => text.replaceAll("\n", "\r\n"),
  "a byte order mark": (text) => `\uFEFF${text}`,
  "a byte order mark and CRLF": (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
  "leading blank lines": (text) => `\uFEFF \r\n\n${text}`,
  "mixed line ends": (text) => text.replace("a-1\n", "a-1\r\n"),
  "spaces after the dashes": (text) => text.replace("---\n", "--- \n").replace("]\n---", "]\n---\t"),
  "comments": (text) => text.replace("status: open", "# why\nstatus: open   # for now"),
  "quotes": (text) => text.replace("2027-01-05", '"2027-01-05"').replace("id: a-1", "'id': 'a-1'"),
  "a block list": (text) => text.replace("[x, y]", "\n  - x\n  - y"),
  "an indented map": (text) => text.replace(/^(?=\w+:)/gm, "  "),
  "dots to close": (text) => text.replace("]\n---", "]\n..."),
};

for (const [name, save] of Object.entries(SAVED_AS)) {
  Deno.test(`a file with ${name} reads as a clean one, and an edit changes only its own field`, () => {
    const [text, clean] = [save(CLEAN), parseMarkdown(CLEAN, "a.md")];
    assert.deepEqual(clean.fields, { id: "a-1", status: "open", due: "2027-01-05", labels: ["x", "y"] });
    assert.deepEqual(parseMarkdown(text, "a.md"), clean);
    assert.equal(withFields(text, { status: "done" }, "a.md"), text.replace("open", "done"));
    const added = withFields(text, { closed: "2027-01-06", extra: { a: [1] } }, "a.md");
    assert.equal(withFields(added, { closed: undefined, extra: undefined }, "a.md"), text);
  });
}

Deno.test("folded, nested and empty values are replaced whole, and their neighbours stay", () => {
  const cases: [string, string][] = [
    ["key: >\n  one\n  two\n\n", "key: new\n\n"],
    ["key: |-\n  one\n", "key: new\n"],
    ["key: one\n  two\n", "key: new\n"],
    ["key:\n  a: 1\n  b:\n    - 2\n", "key: new\n"],
    ["key:\n- a\n- b\n# about next\n", "key: new\n# about next\n"],
    ["key:\n", "key: new\n"],
    ["key: \n", "key: new \n"],
    ["key: # none yet\n", "key: new # none yet\n"],
    ["key: [\n  a,\n  b\n  ]\n", "key: new\n"],
  ];
  for (const [before, after] of cases) {
    for (const next of ["", "next: 1\n"]) {
      const file = (middle: string) => `---\nfirst: 0\n${middle}${next}---\nBody`;
      assert.equal(withFields(file(before), { key: "new" }, "a.md"), file(after));
    }
  }
});

Deno.test("a block list stays a block list", () => {
  assert.equal(
    withFields("---\nl:\n  - a\nn: 1\n---\n", { l: ["a", "b"] }, "a.md"),
    "---\nl:\n  - a\n  - b\nn: 1\n---\n",
  );
});

Deno.test("a file with no frontmatter has no fields, and gets some at its top", () => {
  assert.deepEqual(parseMarkdown("\uFEFFText\r\n---\r\n", "a.md"), { fields: {}, body: "Text\n---\n" });
  assert.equal(withFields("\uFEFFText\r\n", { a: 1 }, "a.md"), "\uFEFF---\r\na: 1\r\n---\r\nText\r\n");
  assert.deepEqual(parseMarkdown("---\n---", "a.md"), { fields: {}, body: "" });
});

Deno.test("a number keeps its spelling", () => {
  const { fields } = parseMarkdown("---\na: 007\nb: 1.10\nc: 12e45\nd: 42\n---\n", "a.md");
  assert.deepEqual(fields, { a: "007", b: "1.10", c: "12e45", d: 42 });
});

Deno.test("frontmatter that cannot be read is named with its line and the cause", () => {
  const cases: [string, number, RegExp][] = [
    ["---\na: 1\nb: Fix: it\n---\n", 3, /needs quotes/],
    ["\n---\r\na: 1\r\na: 2\r\n---\r\n", 4, /twice/],
    ["---\na:\n  c: 1\nb:\n  c: 1\n  'c': 2\n---\n", 6, /twice/],
    ["---\n: 1\n: 2\n---\n", 3, /twice/],
    ['---\na: "open\nb: 2\nc: 3\n---\n', 2, /not closed/],
    ["---\na: 1\nb: [x, y\nc: 3\n---\n", 3, /not closed/],
    ["---\na:\n\t- x\n---\n", 3, /tab/],
    ["---\na: 1\nb:2\nc: 3\n---\n", 3, /space after the colon/],
    ["---\na: 1\nb: *bold*\n---\n", 3, /needs quotes/],
    ["---\na: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> x\n---\n", 3, /git conflict/],
    ["---\na: 1\n", 1, /no closing/],
    ["---\ra: 1\r---\r", 1, /end in CR/],
    ["---\n- a\n---\n", 2, /key: value/],
    [`---\na: ${"x".repeat(600_000)}\n---\n`, 1, /over 512 KiB/],
    [`---\na: ${"[".repeat(20_000)}\n---\n`, 2, /./],
  ];
  for (const [text, line, reason] of cases) {
    for (const use of [() => parseMarkdown(text, "a.md"), () => withFields(text, { z: 1 }, "a.md")]) {
      assert.throws(use, { constructor: FrontmatterError, path: "a.md", line, reason }, text.slice(0, 60));
    }
  }
});

Deno.test("an edit that would change or break another field is refused", () => {
  for (const text of ["---\na: &x 1\nb: *x\n---\n", "---\n{b: 1}\n---\n"]) {
    assert.throws(() => withFields(text, { a: 2 }, "a.md"), /cannot be changed alone/);
  }
});

Deno.test("any text survives being written as a field, alone or in a list", () => {
  const pieces = [..." \t\n\r:#-'\"\\[]{},&*!|>%@`a1é成\u2028\u0085\u00A0\uFEFF\0", "---", "...", "null", "$&", "🍌"];
  const text = fc.oneof(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 60 }), fc.string({ unit: "binary" }));
  const value = fc.oneof(text, fc.array(text, { maxLength: 3 }), fc.integer(), fc.record({ inner: text }));
  fc.assert(
    fc.property(value, value, fc.constantFrom(...Object.values(SAVED_AS)), (first, second, save) => {
      const same = (actual: unknown, expected: unknown) =>
        assert.equal(JSON.stringify(actual), JSON.stringify(expected));
      const file = formatMarkdown({ fields: { first, gone: undefined, last: 1 }, body: "Body\n" });
      same(parseMarkdown(file, "a.md"), { fields: { first, last: 1 }, body: "Body\n" });
      same(parseMarkdown(withFields(file, { first: second }, "a.md"), "a.md").fields, { first: second, last: 1 });
      same(parseMarkdown(withFields(save(CLEAN), { labels: first }, "a.md"), "a.md").fields.labels, first);
    }),
    { seed: 5, numRuns: 600 },
  );
});

Deno.test("an edit goes under the key that the person used, and a removed field goes under all its names", () => {
  const file = (fields: string) => `---\n${fields}\n---\n`;
  const cases: [string, object, string][] = [
    ["due:\nDue Date: 1 Dec 2026 #firm", { due: "2027-01-05" }, "due:\nDue Date: 2027-01-05 #firm"],
    ["Title: Fix #42\nTags: #a #b", { labels: ["c"] }, "Title: Fix #42\nTags: [c]"],
    ["Title: Fix #42 # why", { title: "Fix #43" }, 'Title: "Fix #43" # why'],
    ['title: "Old" #why', { title: "New" }, "title: New # why"],
    ["due: 2027-01-05\nid: a\ndeadline: 2027-02-05", { due: undefined }, "id: a"],
  ];
  for (const [before, changes, after] of cases) assert.equal(withFields(file(before), changes, "a.md"), file(after));
});
