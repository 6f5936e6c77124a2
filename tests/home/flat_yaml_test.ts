import assert from "assert";
import * as fc from "fast-check";
import { parse } from "yaml";
import { flatFields } from "../../home/flat_yaml.ts";

Deno.test("the fast parser agrees with the YAML library on all text that it accepts", () => {
  const pieces = [
    ..."aab  ,,:#-\"'\\[]{}&*!|>%@?~.0é成\t\r\u00A0\u2028\u0085\uFEFF",
    "null",
    "True",
    "2027-03-05",
    "T09:30",
    "🍌",
  ];
  const word = fc.tuple(
    fc.constantFrom("", "a", "a", "2027-03-05"),
    fc.string({ unit: fc.constantFrom(...pieces), maxLength: 4 }),
  )
    .map((parts) => parts.join(""));
  const text = fc.oneof(word, word.map((inner) => `"${inner}"`));
  const value = fc.oneof(text, fc.array(text, { maxLength: 3 }).map((items) => `[${items.join(", ")}]`));
  const line = fc.tuple(
    fc.constantFrom("a: ", "b: ", "c:  ", "d:", "null: ", " e: "),
    value,
    fc.constantFrom("\n", "\r\n"),
  );
  let read = 0;
  fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 2 }), (lines) => {
      const yaml = lines.flat().join("");
      const fields = flatFields(yaml);
      if (!fields) return;
      read++;
      assert.deepEqual(fields, parse(yaml));
    }),
    { seed: 5, numRuns: 15_000 },
  );
  assert(read > 1000, `Only ${read} were read.`);
});
