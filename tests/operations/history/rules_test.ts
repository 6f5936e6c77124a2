import assert from "assert";
import { originalOf } from "../../../home/conflict_copy.ts";
import { mergeFile } from "../../../operations/history/merge/merge_file.ts";
import { formatBlock, formatHeader } from "../../../sessions/format.ts";

const [INDEX, PAGE, TASK] = ["knowledge/memory/index.md", "knowledge/user/ada.md", "projects/p/tasks/p-001-a.md"];
const SESSION = "knowledge/raw/sessions/2026-03-01/0900-claude-a.md";
const task = (fields: string, body = "") => `---\nid: p-001\n${fields}\n---\n${body}`;
const session = (...turns: string[]) =>
  formatHeader({ id: "a", host: "claude", started: "2026-03-01T09:00:00+00:00", cwd: "/" }) +
  turns.map((text) => formatBlock({ kind: "user", mark: { id: text[0] }, time: "2026-03-01T09:00:00+00:00", text }))
    .join("");

/** What the rule is, the path, the base, the earlier side, the later side, and the result if there is one. */
const CASES: [string, string, string, string, string, string?][] = [
  [
    "two sentences of a line",
    INDEX,
    "Launch is soon. Budget is 5k.\n",
    "Launch is late. Budget is 5k.\n",
    "Launch is soon. Budget is 6k.\n",
    "Launch is late. Budget is 6k.\n",
  ],
  ["a date is never mixed", INDEX, "Due 1 March\n", "Due 5 March\n", "Due 1 April\n", "Due 1 April\n"],
  [
    "a fact in new words",
    INDEX,
    "a\nDeploy on Monday\nb\n",
    "a\nWe ship Tuesdays\nb\n",
    "a\nReleases happen Friday\nb\n",
    "a\nReleases happen Friday\nb\n",
  ],
  [
    "a fact changed beside a new one",
    INDEX,
    "- Rent is 900\n",
    "- Cat is Tom\n- Rent is 950\n",
    "- Rent is 990\n- Dog is Rex\n",
    "- Cat is Tom\n- Rent is 990\n- Dog is Rex\n",
  ],
  [
    "a moved line takes the other's edit",
    INDEX,
    "# A\n- Rent is 900\n# B\n- x\n- y\n",
    "# A\n- Rent is 950\n# B\n- x\n- y\n",
    "# A\n# B\n- x\n- y\n- Rent is 900\n",
    "# A\n# B\n- x\n- y\n- Rent is 950\n",
  ],
  ["an edit outlives a removal", INDEX, "a\nRent is 900\n", "a\nRent is 950\n", "a\n", "a\nRent is 950\n"],
  [
    "a line stays under its heading",
    INDEX,
    "# A\n- a\n",
    "# A\n- a\n\n# B\n- b\n",
    "# A\n- a\n- c\n",
    "# A\n- a\n- c\n\n# B\n- b\n",
  ],
  [
    "one new section from both",
    INDEX,
    "# A\n",
    "# A\n\n# B\n\n- x\n- a\n",
    "# A\n\n# B\n\n- x\n- b\n",
    "# A\n\n# B\n\n- x\n- a\n- b\n",
  ],
  [
    "code blocks stay whole",
    INDEX,
    "a\n",
    "a\n```sh\nls\n```\n",
    "a\n```sh\npwd\n```\n",
    "a\n```sh\nls\n```\n```sh\npwd\n```\n",
  ],
  ["CRLF, a BOM and no last line end", INDEX, "x 1\ny 1\n", "\uFEFFx 2\r\ny 1", "x 1\ny 2\n", "\uFEFFx 2\r\ny 2\r\n"],
  [
    "Chinese",
    INDEX,
    "预算是五千\n会议在周一\n",
    "预算是六千\n会议在周一\n",
    "新的一行\n预算是七千\n会议在周二\n",
    "新的一行\n预算是七千\n会议在周二\n",
  ],
  [
    "a replaced fact that is learned late",
    PAGE,
    "- Age is 1\n",
    "- Age is 3\n\n## Replaced\n\n- Until 2026-01-01: ~~Age is 2~~\n",
    "- Age is 2\n",
    "- Age is 3\n\n## Replaced\n\n- Until 2026-01-01: ~~Age is 2~~\n",
  ],
  [
    "dates and lists",
    TASK,
    task("labels: [a, b]\nupdated: 2026-01-01"),
    task("labels: [a, c]\nupdated: 2026-01-03"),
    task("labels: [b, a, d]\nupdated: 2026-01-02"),
    task("labels: [a, c, d]\nupdated: 2026-01-03"),
  ],
  [
    "a later reopening takes the closing day",
    TASK,
    task("status: open"),
    task("status: done\nclosed: 2026-01-01"),
    task("status: active"),
    task(
      "status: active",
      "\n## Thread\n\n- **2026-05-04 merge** Replaced by a later change on another machine: ~~status: done~~\n",
    ),
  ],
  [
    "a tick and a rewording",
    TASK,
    task("a: 1", "- [ ] Buy milk\n"),
    task("a: 1", "- [x] Buy milk\n- [x] Pay\n"),
    task("a: 1", "- [ ] Buy oat milk\n- [ ] Pay\n"),
    task("a: 1", "- [x] Buy oat milk\n- [x] Pay\n"),
  ],
  [
    "notes stay whole, in order of time",
    TASK,
    task("a: 1", "## Thread\n"),
    task("a: 1", "## Thread\n\n- **2026-01-02 09:00** B\n  same\n\n  b\n"),
    task("a: 1", "## Thread\n\n- **2026-01-01 09:00** A\n  same\n"),
    task("a: 1", "## Thread\n\n- **2026-01-01 09:00** A\n  same\n- **2026-01-02 09:00** B\n  same\n\n  b\n"),
  ],
  [
    "a session that grew as its turn was edited",
    SESSION,
    session("a secret"),
    session("a [forgotten]"),
    session("a secret", "b"),
    session("a [forgotten]", "b"),
  ],
  ["one session at two lengths", SESSION, "", session("a", "b"), session("a"), session("a", "b")],
  ["adjacent lines of other markdown", "USER.md", "x 1\ny 1\n", "x 2\ny 1\n", "x 1\ny 2\n", "x 2\ny 2\n"],
  ["one line of other markdown", "USER.md", "x 1\n", "x 2\n", "x 3\n"],
  ["a file left empty", TASK, task("a: 1"), task("a: 2"), "", task("a: 2")],
  ["broken frontmatter", TASK, task("a: 1"), task("a: ["), task("a: 2")],
  ["bytes that are not text", "a.png", "\0a\nb\nc", "\0A\nb\nc", "\0a\nb\nC"],
];

Deno.test("each kind of file merges by its own rule, whichever side is ours", async () => {
  const context = { today: "2026-05-04", withoutForgotten: (text) => Promise.resolve(text) };
  const bytes = (text: string) => new TextEncoder().encode(text);
  for (const [name, path, base, earlier, later, expected] of CASES) {
    const sides = [earlier, later].map((text, at) => ({
      bytes: bytes(text),
      since: () => Promise.resolve({ rank: [at], day: "2026-05-04" }),
    }));
    for (const order of [sides, sides.toReversed()]) {
      assert.equal((await mergeFile(context, path, bytes(base), order))?.text, expected, name);
    }
  }
});

Deno.test("a conflict copy is known by its name", () => {
  const marks = [
    " (conflicted copy 2026-01-02 093000)",
    " (Ada's conflicted copy 2026-01-02 (1))",
    " (Adas in Konflikt stehende Kopie 2026-01-02)",
    " (copie en conflit de Ada 2026-01-02)",
    ".sync-conflict-20260102-093000-ABCDEFG",
    ".sync-conflict-20260102-093000-ABCDEFG.sync-conflict-20260103-093000-HIJKLMN",
    " 12",
    " (1)",
  ];
  for (const mark of marks) assert.equal(originalOf(`/a b/page${mark}.md`), "/a b/page.md", mark);
  for (const name of ["Chapter 2.md", "page 1.md", "page (conflict history).md", "my page 2.md", "page 2026.md"]) {
    assert.equal(originalOf(`/a/${name}`), undefined, name);
  }
});
