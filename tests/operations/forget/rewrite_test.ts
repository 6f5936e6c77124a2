import assert from "assert";
import { textFinder } from "../../../operations/forget/finder.ts";
import { editJson, editMarkdown, editPlain } from "../../../operations/forget/rewrite.ts";

const removing = (text) => ({ find: textFinder(text), placeholder: "§" });

Deno.test("a text is found however it is wrapped, spaced, quoted, capitalised, encoded or made a slug", () => {
  const cases = [
    [
      "Mara O'Quill",
      "a Mara\n  O'Quill b",
      "> a Mara\r\n> O’Quill b",
      "// a Mara\n// o'quill b",
      "a MARA\u00a0O'QUILL b",
    ],
    [
      "Mara O'Quill",
      "a mara-oquill b",
      "a Mara_O'Quill b",
      "a Mara** O'Quill b",
      "a Mara%20O'Quill b",
      "a Mara O&#39;Quill b",
    ],
    [
      "Mara O'Quill",
      "a Mara&#160;O&rsquo;Quill b",
      "a mara%20O%27Quill b",
      "a Mara<br>O''Quill b",
      "a Mara\\nO&#x27;Quill b",
    ],
    ["Mara O'Quill", "a mara-o-quill b", "a Mara+O%27Quill b"],
    ["José García", "a jose-garcia b", "a Jos&eacute; Garc%C3%ADa b"],
    ["line one\nline two", "a line one\n  line two b", "a line one line two b"],
    ["St. Ida's, Flat 4", "a st-idas-flat-4 b"],
    ["Renée Straße", "a RENE\u0301E STRASSE b", "a Ren\u200bée\u202fStraße b"],
    ["Priya", "a PRIYA b"],
    ["Al Wu", "a al\n  wu b"],
    ["张三丰", "a 张三\n丰 b"],
    ["--all", "a --all b"],
  ];
  for (const [text, ...contents] of cases) {
    for (const content of contents) assert.match(editPlain(content, removing(text)), /^\W*a § b$/, content);
  }
  const others = [["Will", "I will, Willa"], ["Rene", "René"], ["--all", "all"], ["C++ developer", "C developer"]];
  for (const [text, content] of others) assert.equal(editPlain(content, removing(text)), content);
});

Deno.test("in JSON only the matched bytes change", () => {
  const json = (name, number) =>
    `\uFEFF{"id":1234567890123456789,"total":19.90, "e":1E3,\t"2":"\\u00e9\\/ ${name}\\n", // ${name}\r\n` +
    `"1":{"${name}":[ ${number} ]},"a":1,"a":2}\n{"cut":"${name}`;
  assert.equal(
    editJson(json("Ren\\u00e9e\\nQuill", 5).replace("// Ren\\u00e9e\\n", "// Renée "), removing("Renée Quill"), false),
    json("§", 5),
  );
  assert.equal(editJson(json("a", 48215), removing("48215"), false), json("a", '"§"'));
  assert.equal(editJson('["\\nancy", "nancy"]', removing("nancy"), false), '["\\nancy", "§"]');
  assert.equal(editJson('{"query" : "query"}', removing("query"), true), '{"query" : "§"}');
});

Deno.test("in frontmatter only the matched bytes change, with quotes where YAML needs them", () => {
  const page = (name, quoted, single = name) =>
    [
      "\uFEFF---",
      `title:   ${quoted}  # about ${name}`,
      `tags: [a,   ${quoted}, 1.10]`,
      "people:",
      `    - for ${name} # why`,
      "    - 007",
      `single: '${single}'`,
      `double: "\\u00e9 ${name}"`,
      "long: >",
      `  ${name} again`,
      "---",
      `${name}.`,
    ].join("\r\n");
  const removal = { find: textFinder("O'Quill"), placeholder: "[forgotten]" };
  assert.equal(editMarkdown(page("O'Quill", "O'Quill", "O''Quill"), removal), page("[forgotten]", '"[forgotten]"'));
  assert.equal(editMarkdown("---\nstatus: done\n---\ndone", removing("done")), "---\nstatus: done\n---\n§");
  assert.equal(editMarkdown("---\nstatus: ask Ivo\n---\n", removing("Ivo")), "---\nstatus: ask §\n---\n");
  assert.equal(editMarkdown("---\ntitle: done", removing("done")), "---\ntitle: §");
});
