import assert from "assert";
import * as fc from "fast-check";
import { parseMarkdown } from "../../home/frontmatter.ts";
import { redactShapes } from "../../home/redaction/mod.ts";
import { parseDotenv } from "../../home/dotenv.ts";
import { readSecrets, writeSecret } from "../../home/secrets.ts";
import { checklistOf, EMPTY_BODY, sectionOf, withDescription, withItems, withNote } from "../../tasks/format/body.ts";
import { minimalHome, put } from "../sessions/samples.ts";
import { PARSERS } from "./parsers.ts";

function textFor(name: string) {
  const { pieces } = new Map(PARSERS).get(name)!;
  return fc.string({ unit: fc.constantFrom(...pieces), maxLength: 24, size: "max" });
}

for (const [name, { frames, parse }] of PARSERS) {
  Deno.test(`any text is read, or refused with a reason: ${name}`, () =>
    fc.assert(
      fc.asyncProperty(fc.constantFrom(...frames), textFor(name), async ([before, after], text) => {
        await parse(before + text + after);
      }),
      { seed: 9, numRuns: 400 },
    ));
}

Deno.test("no description or note can reach a task's fields, its checklist or another note", () => {
  const text = textFor("text put in a task");
  fc.assert(
    fc.property(text, text, text, (description, note, second) => {
      let file = withNote(withItems(`---\nid: a-1\n---\n${EMPTY_BODY}`, ["Item"]), "First", "Kept");
      file = withNote(withDescription(file, description), "Second", note);
      file = withNote(withDescription(file, second), "Third", "Kept too");
      const { fields, body } = parseMarkdown(file, "a.md");
      assert.deepEqual([fields, checklistOf(body)], [{ id: "a-1" }, [{ text: "Item", done: false }]]);
      assert.deepEqual(sectionOf(body, "Thread").match(/^- \*\*\w+/gm), ["- **First", "- **Second", "- **Third"]);
    }),
    { seed: 9, numRuns: 1000 },
  );
});

Deno.test("any value comes back from the secret store as it went in, and its neighbours stay", async () => {
  using home = minimalHome();
  const value = fc.oneof(textFor("dotenv"), fc.string({ unit: "binary" }));
  await fc.assert(
    fc.asyncProperty(value, value, async (first, second) => {
      put(`${home.root}/.state/secrets/.env`, "# Mine\r\nexport OLD = 'a b' # why");
      for (const [name, text] of [["ONE", second], ["TWO", second], ["ONE", first]]) {
        await writeSecret(home, name, text);
      }
      assert.deepEqual(Object.fromEntries(readSecrets(home)), { OLD: "a b", TWO: second, ONE: first });
    }),
    { seed: 9, numRuns: 100 },
  );
  assert.deepEqual([...parseDotenv("A= # none\nB=a#b  # c\r\nC=x y \n")], [["A", ""], ["B", "a#b"], ["C", "x y"]]);
});

Deno.test("a vendor's token is redacted whatever stands around it", async () => {
  const token = `ghp_${"Zk3vQ9".repeat(6)}`;
  await fc.assert(
    fc.asyncProperty(textFor("redaction"), textFor("redaction"), async (before, after) => {
      assert(!(await redactShapes(`${before} ${token} ${after}`)).includes("Zk3vQ9"));
    }),
    { seed: 9, numRuns: 400 },
  );
});
