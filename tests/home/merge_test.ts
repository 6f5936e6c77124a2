import assert from "assert";
import * as fc from "fast-check";
import { parseObject } from "../../home/json.ts";
import { canonicalJson } from "../../home/merge/entries.ts";
import { editJsonText } from "../../home/merge/json_text.ts";
import { mergeSettings } from "../../home/merge/settings.ts";
import { mergeTemplate, withBlock } from "../../home/merge/text.ts";

const NO_HISTORY = { applied: {}, interrupted: {}, own: {} };
const hook = (command) => ({ type: "command", command });

/** Each step is either settings for Kevin to merge, or a function that edits the file as the user would. */
function mergeInTurn(actual, ...steps) {
  let history = NO_HISTORY;
  for (const step of steps) {
    if (typeof step === "function") step(actual);
    else {
      const { value, applied, own } = mergeSettings(actual, step, history, "settings.json");
      [actual, history] = [value, { ...NO_HISTORY, applied, own }];
    }
  }
  return actual;
}

Deno.test("a new default arrives, an old one goes, and what the user removed or changed stays so", () => {
  const merged = mergeInTurn(
    { deny: ["mine"] },
    { defaults: { deny: ["a", "b", "c"], env: { X: "1", Y: "1", Z: "1" } } },
    (user) => (user.deny.splice(1, 1), user.env.X = "own", delete user.env.Y),
    { defaults: { deny: ["a", "b", "d"], env: { X: "2", Y: "2", Z: "2" } } },
  );
  assert.deepEqual(merged, { deny: ["mine", "b", "d"], env: { X: "own", Z: "2" } });
});

Deno.test("a rule that the user had first stays when Kevin no longer wants it", () => {
  assert.deepEqual(mergeInTurn({ allow: ["a"] }, { enforced: { allow: ["a", "b"] } }, {}), { allow: ["a"] });
});

Deno.test("the user's hook in Kevin's group is kept, and Kevin's is never doubled", () => {
  const desired = (command) => ({ enforced: { hooks: { Stop: [{ hooks: [hook(command)] }] } } });
  const join = (user) => user.hooks.Stop[0].hooks.push(hook("mine"));
  assert.deepEqual(mergeInTurn({}, desired("k"), join, desired("k")).hooks.Stop, [{
    hooks: [hook("k"), hook("mine")],
  }]);
  assert.deepEqual(mergeInTurn({}, desired("k"), join, desired("moved")).hooks.Stop, [{ hooks: [hook("mine")] }, {
    hooks: [hook("moved")],
  }]);
});

Deno.test("adding to JSON and taking it out again leaves every byte, in any layout", () => {
  const layouts = [
    "{}",
    '{"a":["x"],"b":1}',
    '\uFEFF{\r\n\t"a": [\r\n\t\t"x" // why\r\n\t],\r\n\t/* b */ "b": 1\r\n}\r\n',
    '{\n    "a": [],\n    "b": 1, // last\n}',
    '{\n  "b": 1,\n  "a": ["x", "y"]\n}\n',
  ];
  for (const text of layouts) {
    const before = parseObject(text, "f");
    const wanted = { ...before, a: [...before.a ?? [], "k1", "k2"], hooks: { Stop: [{ hooks: [hook("k")] }] } };
    const added = editJsonText(text, wanted);
    assert.deepEqual(parseObject(added, "f"), wanted);
    assert.equal(editJsonText(added, before), text);
  }
});

Deno.test("any JSON can be edited into any other", () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(1, "a", "//", null),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom("a", "b", "c"), tie("value")),
    ),
  }));
  const object = fc.dictionary(fc.constantFrom("a", "b", "c"), value);
  fc.assert(
    fc.property(object, object, fc.constantFrom(0, 2), fc.boolean(), (from, to, indent, comments) => {
      const text = JSON.stringify(from, null, indent).replaceAll("\n", comments ? " // note\n" : "\n");
      assert.equal(canonicalJson(parseObject(editJsonText(text, to), "f")), canonicalJson(to));
    }),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test("a template's change reaches a file with CRLF, and the user's side wins a conflict", () => {
  const merged = mergeTemplate("mine\r\nb\r\nc\r\nd\r\n", "a\nb\nc\nd\n", "theirs\nb\nc\nnew\n");
  assert.deepEqual(merged, { text: "mine\r\nb\r\nc\r\nnew\r\n", conflicts: 1 });
});

Deno.test("a template's change arrives when the user has added or changed only the lines beside it", () => {
  const lines = (text) => text.replaceAll(" ", "\n");
  for (
    const [mine, template, expected, conflicts = 0] of [
      ["a own b c", "a B c", "a own B c"],
      ["a b own c", "a B more c", "a B more own c"],
      ["a b own c", "a B C", "a B own C"],
      ["a b own c", "a c", "a own c"],
      ["a mine c", "a b C", "a mine C"],
      ["a mine own c", "a B c", "a mine own c", 1],
      ["a c", "a B c", "a c", 1],
    ]
  ) assert.deepEqual(mergeTemplate(lines(mine), lines("a b c"), lines(template)), { text: lines(expected), conflicts });
});

Deno.test("a block is rewritten between the user's lines, and can be taken out", () => {
  const twice = withBlock(`${withBlock("before\n", "one")}after\n`, "two");
  assert.match(twice, /^before\n\n#.*\ntwo\n#.*\nafter\n$/);
  assert.equal(withBlock(twice, ""), "before\nafter\n");
});
