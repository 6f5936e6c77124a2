import assert from "assert";
import { LAYOUT } from "../../../home/layout.ts";
import { readGiven, recordGiven } from "../../../operations/prompt_context/given.ts";
import { minimalHome, put } from "../../sessions/samples.ts";

Deno.test("a session's record goes on after a write that was cut short", () => {
  using home = minimalHome();
  const texts = [1, 2, 3, 4].map((number) => `The key of locker ${number} hangs behind the boiler.`);
  recordGiven(home, "one", [texts[0]]);
  const [{ name }] = Deno.readDirSync(`${home.root}/${LAYOUT.given}`);
  for (const stray of [1, 2, 3]) {
    put(`${home.root}/${LAYOUT.given}/${name}`, new Uint8Array(stray), true);
    recordGiven(home, "one", [texts[stray]]);
  }
  assert.deepEqual(texts.filter(readGiven(home, "one").has), texts);
});
