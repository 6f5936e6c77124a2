import assert from "assert";
import { checklistOf, sectionOf, withDescription, withItems, withNote, withTick } from "../../../tasks/format/body.ts";
import { nextId, prefixFor } from "../../../tasks/format/ids.ts";
import { parseTask } from "../../../tasks/format/parse.ts";

const PATH = "projects/blog/tasks/bd-007-fix-the-feed.md";
const read = (fields: string) => parseTask(`---\n${fields}\n---\n`, PATH).task;

Deno.test("other agents' and Obsidian's spellings of a field read as Kevin's", () => {
  const cases: [string, object][] = [
    ["status: Done", { status: "done" }],
    ["Status: in-progress", { status: "active" }],
    ["status: On hold\npriority: critical", { status: "blocked", priority: "P0" }],
    ["due: none\nblocked_by: N/A\ntitle: None", { due: undefined, blocked_by: [], title: "None" }],
    ["priority: p0", { priority: "P0" }],
    ["priority: 1", { priority: "P1" }],
    ["title: 1.10", { title: "1.10" }],
    ["title: >\n  Two\n  lines", { title: "Two lines" }],
    ["id: BD-008", { id: "bd-008" }],
    ["assignee: [ada, kevin]", { assignee: "ada, kevin" }],
    ["labels: web, feed", { labels: ["web", "feed"] }],
    ['labels:\n  - "#web"', { labels: ["web"] }],
    ['due: ""\nblocked_by: ""\nparent: null\ndepends_on:', {
      due: undefined,
      blocked_by: [],
      parent: undefined,
      depends_on: [],
    }],
    ["due: 2027-01-05T00:00:00.000Z\ncreated: 2027-01-01 09:30", { due: "2027-01-05", created: "2027-01-01" }],
    ["due: 5 Jan 2027", { due: "2027-01-05" }],
    ['depends_on: ["[[bd-001-a-title]]", BD-002]\nparent: [[bd-003]]', {
      depends_on: ["bd-001", "bd-002"],
      parent: "bd-003",
    }],
    ["blocked_by: bd-001, bd-002", { blocked_by: ["bd-001", "bd-002"] }],
    ["blocked_by: a reply, from the bank", { blocked_by: ["a reply, from the bank"] }],
    ["due_date: 2026-12-01", { due: "2026-12-01" }],
    ["due:\nDeadline: Tuesday, 1 December 2026", { due: "2026-12-01" }],
    ["dueDate: 2026-12-01\nDate: March 5, 2024", { due: "2026-12-01", created: "2024-03-05" }],
    ["tags: #a #b", { labels: ["a", "b"] }],
    ["labels: [needs review]\nTags: [#a, #b] #why", { labels: ["needs review", "a", "b"] }],
    ["tags:\n  - #a\n  - b", { labels: ["a", "b"] }],
    ["title: Fix issue #42\nstatus: active #for now", { title: "Fix issue #42", status: "active" }],
    ["title: Order part # 7 # a comment", { title: "Order part # 7" }],
    ["depends_on: #bd-001", { depends_on: ["bd-001"] }],
    ["Status: Archived", { status: "done" }],
    ["Due\u00A0date:\u00A02026-12-01\u00A0", { due: "2026-12-01" }],
    ["completed: true", { status: "done" }],
    ["schema: 1", { id: "bd-007", title: "fix-the-feed", status: "open", priority: "P2", project: "blog" }],
  ];
  for (const [fields, expected] of cases) assert.deepEqual(read(fields), { ...read(fields), ...expected }, fields);
});

Deno.test("a value that would have to be guessed at is refused with its line", () => {
  assert.throws(() => read("title: A\ndue: 01/02/2027"), { line: 3, reason: /2027-01-02 or 2027-02-01/ });
  assert.throws(() => read("title: A\ndue: friday"), { line: 3, reason: /not a date/ });
  assert.throws(() => read("title: [WIP] A"), { line: 2, reason: /needs quotes/ });
  assert.throws(() => read("assignee: @ada"), { line: 2, reason: /needs quotes/ });
  assert.throws(() => read(Array.from({ length: 5001 }, (_, n) => `K${n}: 1`).join("\n")), { reason: /5000 keys/ });
  assert.throws(() => read("status: someday"), { line: 2, reason: /not one of open, active/ });
  assert.throws(() => parseTask("# Title\n---\nstatus: done\n---\n", PATH), { line: 3, reason: /must come first/ });
  assert.throws(() => parseTask("---\nid: a-1\n---\n<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n", PATH), {
    line: 4,
    reason: /conflict/,
  });
});

const FILE =
  "---\nid: a-1\n# Thread\n---\n\n## Description\n\n```md\n## Checklist\n- [ ] sample\n```\n\n## Checklist\n\n" +
  "* [ ] Read it\n  - [X] Read more\n\n## Thread\n\n> [!info] ada\n> Old note\n\n## Links\n\nMine\n";

Deno.test("ticking changes one character, by number or by words", () => {
  assert.equal(withTick(FILE, "1", true), FILE.replace("* [ ]", "* [x]"));
  assert.equal(withTick(FILE, "MORE", false), FILE.replace("[X]", "[ ]"));
  assert.throws(() => withTick(FILE, "read", true), /2 checklist items fit.*from 1 to 2/);
  assert.throws(() => withTick(FILE, "3", true), /No checklist items/);
});

Deno.test("a note goes at the end of the thread, with the file's own line ends", () => {
  const noted = FILE.replace("Old note\n", "Old note\n\n- **now** One\n  Two\n");
  assert.equal(withNote(FILE, "now", "One\nTwo"), noted);
  assert.equal(withNote(FILE.replaceAll("\n", "\r\n"), "now", "One\nTwo"), noted.replaceAll("\n", "\r\n"));
});

Deno.test("missing sections are added in their usual order", () => {
  const file = withDescription(withItems(withNote("---\nid: a-1\n---\nText", "now", "Hi"), ["One"]), "Why");
  assert.equal(
    file,
    "---\nid: a-1\n---\nText\n\n## Description\n\nWhy\n\n## Checklist\n\n- [ ] One\n\n## Thread\n\n- **now** Hi\n",
  );
});

Deno.test("headings, fences and boxes in a description or a note stay in their section", () => {
  const awkward = "## Thread\n# Checklist\n- [ ] fake\n---\n```\n## Links";
  const { body } = parseTask(withNote(withDescription(withNote(FILE, "then", awkward), awkward), "now", "Last"), PATH);
  assert.deepEqual(checklistOf(body).map(({ text }) => text), ["Read it", "Read more"]);
  assert.match(sectionOf(body, "Thread"), /^> \[!info\][^]*fake[^]*Last$/);
  assert.match(sectionOf(body, "Description"), /fake[^]*Links/);
  assert.equal(sectionOf(body, "Links"), "Mine");
});

Deno.test("a project keeps its prefix, and never takes another's", () => {
  const claims = [{ id: "bd-001", project: "blog-dev" }, { id: "zy-002", project: "old" }, {
    id: "zz-001",
    project: "old",
  }, { id: "zz-009", project: "old" }];
  const prefixes = ["blog-dev", "big-data", "garden", "old", "成语", "Élan"].map((name) => prefixFor(name, claims));
  assert.deepEqual(prefixes, ["bd", "bi", "ga", "zz", "ta", "el"]);
  assert.equal(prefixFor("a", [{ id: "a-001", project: "a-" }]), "a2");
  assert.equal(nextId("bd", ["bd-999", "bdx-5000"]), "bd-1000");
});
