import assert from "assert";
import { hasUntoldBlock } from "../../../home/redaction/blocked_notice.ts";
import { liftBlock, recordsBlocking } from "../../../home/redaction/forgotten.ts";
import { rememberForgotten } from "../../../home/redaction/forgotten.ts";
import { loadRedactor } from "../../../home/redaction/mod.ts";
import { rulesStamp } from "../../../home/rules_stamp.ts";
import { minimalHome, put } from "../../sessions/samples.ts";

const STRINGS = ".state/records/forgotten/strings";
/** What Kevin 0.1.0 wrote for `Project Bluebird`. */
const OLD_RECORD =
  "16 42360 ff2680b3-de90-4ac3-b0ea-66cddc0a7c8c c0638004d8ee78b22d546d1452cb054046f7078a52387a26ff1e5e5bc1f1e781";

Deno.test("a forgotten string is blocked in any spelling, and a short name only with a capital", async () => {
  using home = minimalHome();
  for (const text of ["Mara O'Quill", "Will", "--all"]) await rememberForgotten(home, text);
  const text = "MARA O’QUILL, mara\n  o'quill, [[mara-oquill]]; WILL and Will will not Willa; all --all";
  const blocked = "§, §, [[§]]; § and § will not Willa; all §".replaceAll("§", "[forgotten]");
  assert.equal(await (await loadRedactor(home, "show"))(text), blocked);
  assert(!hasUntoldBlock(home));
  assert.equal(await (await loadRedactor(home, "store"))(text), blocked);
  assert(hasUntoldBlock(home));
  for (const { name } of Deno.readDirSync(`${home.root}/${STRINGS}`)) {
    // Kevin 0.1.0 throws on any other form.
    assert.match(Deno.readTextFileSync(`${home.root}/${STRINGS}/${name}`), /^[1-9]\d* \d+ \S+ \w{64}\n$/);
  }
});

Deno.test("lifting a block removes every record of that string, old or new, and no other", async () => {
  using home = minimalHome();
  put(`${home.root}/${STRINGS}/old.txt`, `${OLD_RECORD}\r\n`);
  await rememberForgotten(home, "Mara Quill", ["MARA QUILL", "Mara%20Quill"]);
  await rememberForgotten(home, "Zanzibar");
  const shown = async () => (await loadRedactor(home, "show"))("Project Bluebird, MARA QUILL, Mara%20Quill, Zanzibar");
  assert.equal(await shown(), "[forgotten], [forgotten], [forgotten], [forgotten]");
  for (const text of ["project bluebird", "mara quill"]) {
    const before = rulesStamp(home);
    liftBlock(home, await recordsBlocking(home, text));
    assert.notEqual(rulesStamp(home), before);
  }
  assert.equal(await shown(), "Project Bluebird, MARA QUILL, Mara%20Quill, [forgotten]");
  assert.equal([...Deno.readDirSync(`${home.root}/${STRINGS}`)].length, 1);
});
