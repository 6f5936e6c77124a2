import assert from "assert";
import { join } from "path";
import { fingerprint } from "../../../home/fingerprint.ts";
import { openStore } from "../../../packs/meaning/store.ts";
import { writeSession } from "../../recall/sample.ts";
import { eventually } from "../../support/eventually.ts";
import { scratchHome } from "../../support/home.ts";
import { enableMeaning, testNeedingModel } from "../../support/meaning_model.ts";

const NOTES = {
  fourteenth: "Appointment at the surgery on the 14th at half past nine.",
  volvo: "The Volvo's gearbox slips in third and the mechanic quoted 900.",
  rechnung: "Die Rechnung für das Dach ist noch nicht bezahlt.",
  termin: "Der Termin für das Dach ist am Montag.",
};

testNeedingModel("recall by meaning, under the server's own flags", async (t) => {
  await using home = await scratchHome({ name: "my #1 home" });
  for (const [name, text] of Object.entries(NOTES)) home.write(`knowledge/raw/inbox/${name}.md`, text);
  const foreign = ["Wann ist der Termin für das Dach?", "Rechnung Dach", "крыша"];
  const byWords = await Promise.all(foreign.map((query) => home.tool("recall", { query })));
  await enableMeaning(home);
  home.write("knowledge/raw/inbox/patel.md", "Mrs Patel next door feeds and walks the puppy during holidays.");
  await using server = await home.server();
  const ids = async (query, filter = {}) => {
    const { hits, warnings } = await server.tool("recall", { query, ...filter });
    assert.equal(warnings, undefined);
    return hits.map(({ id }) => id);
  };

  await t.step("the server embeds new text without being asked", () =>
    eventually(() => {
      using store = openStore(home.open(), "read");
      return store?.summaries.get(fingerprint("knowledge/raw/inbox/patel.md"))?.signs.length;
    }).then(() => {}));

  await t.step("a question finds the note that shares no word with it", async () => {
    assert.equal((await ids("When do I see the doctor?"))[0], "fourteenth");
    assert.equal((await ids("what is wrong with my car"))[0], "volvo");
    assert.equal((await ids("Who looks after the dog?"))[0], "patel");
  });

  await t.step("filters apply, and an unrelated question finds nothing", async () => {
    assert.deepEqual(await ids("When do I see the doctor?", { kind: "task" }), []);
    assert.deepEqual(await ids("When do I see the doctor?", { until: "2001" }), []);
    for (const query of ["Who won the battle of Agincourt?", "zxqv-4471"]) assert.deepEqual(await ids(query), []);
  });

  await t.step("another language is answered as without the pack", async () => {
    for (const [at, query] of foreign.entries()) assert.deepEqual(await server.tool("recall", { query }), byWords[at]);
  });

  await t.step("the snippet of a long page that was just written holds the fact", async () => {
    const filler = Array.from({ length: 10 }, (_, at) => `- Shelf ${at} in the garage holds paint tins and brushes\n`);
    home.write("knowledge/misc.md", `# Misc\n\n${filler.join("")}- Severe peanut allergy, so carry an EpiPen\n`);
    const { hits } = await server.tool("recall", { query: "Which foods must I avoid?" });
    assert.match(hits[0].snippet, /peanut allergy/);
  });

  await t.step("sessions that share only a word do not crowd out the one that has the meaning", async () => {
    writeSession(home, "insomnia", ["The insomnia gets worse after late coffee."]);
    for (let n = 0; n < 8; n++) writeSession(home, `call${n}`, ["Take the sleep call out of the retry loop."]);
    assert((await ids("Why is it hard for me to sleep?")).slice(0, 2).includes("insomnia"));
  });

  await t.step("an edit and a deny take effect at the next search", async () => {
    home.write("knowledge/raw/inbox/fourteenth.md", "The spare key is under the flowerpot.");
    home.settings((settings) => settings.permissions.deny.push("Read(/knowledge/raw/inbox/volvo.md)"));
    assert(!(await ids("When do I see the doctor?")).includes("fourteenth"));
    assert(!(await ids("what is wrong with my car")).includes("volvo"));
  });

  await t.step("with a damaged model, recall answers by words and says so", async () => {
    const weights = join(home.machine.userHome, ".local/state/kevin/models/all-MiniLM-L6-v2/model_quantized.onnx");
    Deno.writeTextFileSync(weights, "damage", { append: true });
    const { hits, warnings } = await home.json(["recall", "spare key"]);
    assert.equal(hits[0].id, "fourteenth");
    assert.match(warnings[0], /words only: the model's files are damaged.*kevin pack enable meaning/);
  });
});
