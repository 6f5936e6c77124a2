import assert from "assert";
import { applyCuts } from "../../sessions/digest/cuts.ts";
import { machineTextCuts } from "../../sessions/digest/machine_text.ts";
import { replyCuts } from "../../sessions/digest/narration.ts";
import { workSummary } from "../../sessions/digest/work.ts";

const lines = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => line(n)).join("\n");
const prompt = (text: string) => applyCuts(text, machineTextCuts(text));
const reply = (text: string, isInterim = false) => applyCuts(text, replyCuts(text, isInterim));
const CODE = lines(12, (n) => `  const value${n} = await load(${n});`);

const PASTES: Record<string, string> = {
  service: lines(40, (n) => `2026-05-04T10:00:${10 + n}Z INFO the worker has picked up a job with id ${n}`),
  compose: lines(40, (n) => `api-1  | 10:00:${10 + n} served /orders/${n} in ${n} ms`),
  syslog: lines(40, (n) => `May  4 10:00:${10 + n} heron sshd[${n}]: Accepted publickey for ada`),
  access: lines(40, (n) => `10.0.0.${n} - - [04/May/2026:10:00:00 +0000] "GET /a HTTP/1.1" 200 512`),
  json: lines(40, (n) => `{"level":"info","msg":"the job is done and it went well","id":${n}}`),
  node: lines(40, (n) => `    at async Router.handle (/app/src/router.js:${n}:5)`),
  java: lines(40, (n) => `\tat com.example.Orders.place(Orders.java:${n})`),
  python: lines(20, (n) => `  File "/app/orders.py", line ${n}, in place\n    total = price(order)`),
  tsc: lines(40, (n) => `src/a.ts(${n},3): error TS2322: Type 'string' is not assignable to type 'number'.`),
  pytest: lines(40, (n) => `tests/test_orders.py::test_case_${n} PASSED [ ${n}%]`),
  cargo: lines(40, (n) => `   Compiling crate${n} v1.0.${n}`),
  coloured: lines(40, (n) => `\x1b[32mINFO\x1b[0m started task ${n}`),
  unknown: lines(40, (n) => `<${n}> shard=${n} lag=${n * 3}`),
  code: lines(4, (n) => `function f${n}() {\n${CODE}\n}`),
  base64: "QUJD".repeat(600),
};

Deno.test("a pasted log is left out, fenced or not, and every word that the user typed around it stays", () => {
  for (const [name, paste] of Object.entries(PASTES)) {
    const fences = name === "base64" ? [""] : ["", "```", "~~~"];
    for (const [fence, end] of fences.flatMap((fence) => [[fence, "\n"], [fence, "\r\n"]])) {
      const block = `${fence}\n${paste}\n${fence}`.trim();
      const said = [
        "It broke, look:",
        "use postgres.",
        "回滚吧",
        "ok 3 retries then",
        "ok pool.ts stays",
        "- and never on a Friday;",
      ];
      const shown = prompt(said.join(`\n${block}\n`).replaceAll("\n", end!));
      assert(shown.length < paste.length / 2 + 700, `${name} ${fence}: ${shown}`);
      for (const words of said) assert(shown.includes(words), `${name} ${fence} lost ${words}`);
    }
  }
});

Deno.test("a log keeps its failures, and a remark that was typed into it", () => {
  const failure = "2026-05-04T10:01:00Z ERROR pool exhausted";
  const remark = "2026-05-04T10:01:01Z INFO restarted  <-- by hand, we always do this";
  const shown = prompt([PASTES.service, failure, failure, PASTES.service, remark, PASTES.service].join("\n"));
  assert(shown.startsWith(`[log, 82 lines]\n${failure}\n${remark}\n[log, 40 lines]`), shown);
});

Deno.test("what only resembles a log or code stays whole", () => {
  const names = "Ada Bo Cy Di Ed Flo Gus Hal Ida Jo Kim Lu".split(" ");
  for (
    const text of [
      lines(12, (n) => `[10:02:${10 + n}] ${names[n]}: see docs/plan.md, it is for ${names[11 - n]}`),
      lines(12, (n) => `10:02:${10 + n} we paged ${names[n]}`),
      lines(12, (n) => `${names[n]} 1990-03-${10 + n}`),
      lines(12, (n) => `- src/${names[n]}.ts is owned by ${names[n]};`),
      lines(12, (n) => `| ${names[n]} | host_${n} | 10 ms |`),
      `\`\`\`\n${lines(12, (n) => `${names[n]}: 14 March`)}\n\`\`\``,
      `\`\`\`text\n${lines(40, (n) => `We agreed with ${names[n % 12]} that the rent stays as it is.`)}\n\`\`\``,
      "Set this:\n```sh\nexport POOL=40\n```\nand restart.",
      `TypeError: x is undefined\n${lines(3, (n) => `    at f (a.js:${n}:1)`)}`,
      `See https://example.com/${"a".repeat(500)}`,
      "我们决定使用新的方案".repeat(100),
    ]
  ) assert.equal(prompt(text), text);
});

Deno.test("a reply loses its code and keeps the prose after it, also when fences are nested or never closed", () => {
  const finding = "The cache is keyed on the path.";
  assert.equal(reply(`So:\n\`\`\`ts\n${CODE}\n\`\`\`\n${finding}`), `So:\n[code, 14 lines]\n${finding}`);
  for (
    const text of [
      `1. First:\n   \`\`\`ts\n${CODE}\n   \`\`\`\n2. ${finding}`,
      `\`\`\`\`md\n\`\`\`ts\n${CODE}\n\`\`\`\n\`\`\`\`\n${finding}`,
      `\`\`\`md\n\`\`\`ts\n${CODE}\n\`\`\`\n\`\`\`\n${finding}\n\`\`\`ts\n${CODE}\n\`\`\``,
      `\`\`\`ts\n${CODE}\n\n${finding}`,
      `\`\`\`ts\n${CODE}\n\n${finding}\n\n\`\`\`ts\n${CODE}\n\`\`\``,
    ]
  ) assert(reply(text).includes(finding) && !reply(text).includes("value5"), reply(text));
});

Deno.test("narration goes, and an announcement that holds a finding or a decision stays", () => {
  const narration = [
    "Let me look at the config.",
    "Perfect! Now I’ll run the tests:",
    "Good. Now let me update the callers in `a.ts`.",
    "I see the issue.",
    "Checking the logs now.",
    "All tests pass.",
    "Ich schaue mir die Datei an.",
    "Je vais vérifier les journaux.",
    "让我看一下配置文件。",
    "まず、設定ファイルを確認します。",
  ];
  for (const sentence of narration) assert.equal(reply(`${sentence}\nThe pool leaks.`, true).trim(), "The pool leaks.");
  for (
    const sentence of [
      "I'll switch the queue to Redis.",
      "I'll update the timeout to 30 seconds.",
      "Let me fix the loop that drops the last row.",
      "I'll add an index, since the scan is the slow part.",
      "The token expires early, so let me check the refresh.",
      "Let me check: the pool is shared with the cron job.",
      "I'll run the migration on Monday.",
      "Looking at the logs, the worker restarts hourly.",
      "Ich prüfe das nicht, weil der Dienst abgeschaltet wird.",
      "让我看一下，原因是连接池太小。",
      "Kosa liko kwenye seva ya zamani.",
    ]
  ) assert.equal(reply(sentence, true), sentence);
  assert.equal(reply("I'll write the guide in German."), "I'll write the guide in German.");
});

Deno.test("the work for a prompt becomes one line, which keeps a plan's fate and text that it does not know", () => {
  assert.equal(
    workSummary([
      "the user approved the plan; changed `a`, `b; c`; ran `ls`, `pwd` and 3 more",
      "changed `a`, `d`, `e`, `f`; ran `make`; failed `make test`",
      "Edited by hand",
    ]),
    "the user approved the plan; Edited by hand; changed `a`, `b; c`, `d`, `e` and 1 more; ran `make` and 5 more; failed `make test`",
  );
});

Deno.test("a reply loses its framing, passing states and the output of runs that went well", () => {
  const finding = "The pool leaks.";
  const fence = (label: string, ...body: string[]) => ["```" + label, ...body, "```"].join("\n");
  for (
    const text of [
      "Found it.",
      "Now the test:",
      "Creating the migration now.",
      "That compiles.",
      "Two tests fail.",
      "Let me fix that.",
      "Now let me update Toolbar.tsx:",
      "Running the suite again to verify.",
    ]
  ) {
    assert.equal(reply(`${text}\n${finding}`, true).trim(), finding);
  }
  for (
    const text of [
      "## Summary",
      "Here's how it works, step by step.",
      "- ✅ All 804 tests pass",
      "Feel free to ask if you have any questions.",
    ]
  ) {
    assert.equal(reply(`${text}\n${finding}`).trim(), finding);
  }
  for (
    const block of [
      fence("", "Test Suites: 62 passed, 62 total", "Tests:       804 passed, 804 total"),
      fence("", "collected 214 items", "======= 214 passed in 12.41s ======="),
      " src/a.ts |  2 +-\n src/b.ts | 18 ++++\n 2 files changed, 19 insertions(+), 1 deletion(-)",
      fence("python", "def rows():", "    with Session() as s:", "        yield s"),
    ]
  ) assert.match(reply(`${block}\n${finding}`), /^\[(?:log|code), \d lines\]\nThe pool leaks\.$/);
});

Deno.test("a choice in an announcement, a failed run and a rule in a comment all stay", () => {
  for (
    const text of [
      "I'll make Postgres the queue.",
      "I'll update the client to v3.",
      "I'll make strict mode the default.",
      "Let me check the config, the port is wrong.",
      "The login tests fail on Windows.",
      "## Next steps",
      "Want me to drop the old table?",
      "```\nTests:       1 failed, 803 passed, 804 total\n```",
      "```ts\nconst MAX_RETRIES = 8;\n```",
    ]
  ) assert.equal(reply(text, true), text);
  for (const text of ["I'll check with Priya.", "All tests pass."]) assert.equal(reply(text), text);
  const rule = "// Never raise this: the licence is per core.";
  assert.equal(reply(`\`\`\`ts\n${CODE}\nworkers(4); ${rule}\n\`\`\``), `[code, 15 lines]\n${rule}`);
});
