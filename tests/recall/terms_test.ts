import assert from "assert";
import * as fc from "fast-check";
import { rowTermsOf } from "../../recall/row_terms.ts";
import { plainTermsOf, termsOf } from "../../recall/terms.ts";

Deno.test("a text has the same terms when its tokens are new and when they are cached", () => {
  const text = "She bought parseArgs, (C++) and 成语!";
  for (let run = 0; run < 2; run++) {
    assert.equal(termsOf(text), "she buy pars arg parsearg c++ and 成 语 成语 ");
    assert.equal(plainTermsOf(text), "she buy pars arg c++ and 成语 ");
  }
});

Deno.test("a row of the index has the terms that a search finds in its passage, also once the table has filled", () => {
  const check = (text) => assert.deepEqual(new Set(rowTermsOf(text).split(" ")), new Set(termsOf(text).split(" ")));
  const unit = fc.constantFrom(..."abS1_+#./\\:'@- ,\n\0é’成语🍌", "ing", "bought");
  fc.assert(fc.property(fc.string({ unit, maxLength: 40 }), check), { seed: 1, numRuns: 3000 });
  const long = (at) => `${"7".repeat(58)}${at}`;
  for (let at = 0; at < 150_000; at++) rowTermsOf(long(at));
  check(`${long(0)} ${long(149_999)} bought ${"ﷺ".repeat(650)}`);
});
