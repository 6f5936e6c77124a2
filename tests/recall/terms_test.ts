import assert from "assert";
import { plainTermsOf, termsOf } from "../../recall/terms.ts";

Deno.test("a text has the same terms when its tokens are new and when they are cached", () => {
  const text = "She bought parseArgs, (C++) and 成语!";
  for (let run = 0; run < 2; run++) {
    assert.equal(termsOf(text), "she buy pars arg parsearg c++ and 成 语 成语 ");
    assert.equal(plainTermsOf(text), "she buy pars arg c++ and 成语 ");
  }
});
