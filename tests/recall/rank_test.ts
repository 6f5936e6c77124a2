import assert from "assert";
import { ROWS_PER_DOCUMENT } from "../../recall/database.ts";
import { postingsOf } from "../../recall/postings.ts";
import { scratchHome } from "../support/home.ts";
import { FILLER, idsFor, writeSession } from "./sample.ts";

// One of these two is always on another day than UTC.
for (const timeZone of ["Pacific/Kiritimati", "Pacific/Pago_Pago"]) {
  Deno.test(`a date alone finds that day's sessions in ${timeZone}`, async () => {
    await using home = await scratchHome({ timeZone });
    const today = Temporal.Now.plainDateISO(timeZone);
    for (let days = 0; days < 9; days++) {
      writeSession(home, `ago${days}`, ["Sanding", "Done"], { day: today.subtract({ days }).toString() });
    }
    writeSession(home, "words", ["What did we work on last Tuesday or yesterday", "We did work"]);
    const options = { kind: "session", limit: 1 };
    assert.deepEqual(await idsFor(home, "what did we work on yesterday?", options), ["ago1"]);
    assert.deepEqual(await idsFor(home, "What did we talk about last time?", options), ["ago0"]);
    assert.deepEqual(await idsFor(home, "what did we do last Tuesday", options), [
      `ago${(today.dayOfWeek + 4) % 7 + 1}`,
    ]);
  });
}

Deno.test("the newer session is first, unless the question names a date", async () => {
  await using home = await scratchHome();
  writeSession(home, "may", ["The boiler broke", "Oh"], { day: "2023-05-09" });
  writeSession(home, "other", ["Jam", "Oh"], { day: "2023-05-10" });
  writeSession(home, "august", ["The boiler broke", "Oh"], { day: "2023-08-09" });
  assert.deepEqual(await idsFor(home, "boiler"), ["august", "may"]);
  assert.equal((await idsFor(home, "the boiler in May 2023"))[0], "may");
});

Deno.test("words in neighbouring turns, or in the order of the question, rank higher", async () => {
  await using home = await scratchHome();
  writeSession(home, "close", ["otter", "holt", "x", "x", "x", "x", "x"], { day: "2022-01-01" });
  writeSession(home, "far", ["otter", "x", "x", "x", "x", "x", "holt"]);
  assert.deepEqual(await idsFor(home, "otter holt"), ["close", "far"]);
  writeSession(home, "phrase", ["black swan red"], { day: "2022-01-01" });
  writeSession(home, "jumble", ["swan red black"]);
  assert.deepEqual(await idsFor(home, "black swan"), ["phrase", "jumble"]);
});

Deno.test("a session with a time phrase moves up, but not past the best match", async () => {
  await using home = await scratchHome();
  writeSession(home, "often", ["pear tart", "pear tart", "pear tart"]);
  writeSession(home, "remark", ["pear tart, lovely"]);
  writeSession(home, "event", ["pear tart last week"], { day: "2022-01-01" });
  assert.deepEqual(await idsFor(home, "pear tart"), ["often", "event", "remark"]);
});

Deno.test("the source of a fact ranks above the sessions that recalled it", async () => {
  await using home = await scratchHome();
  const question = "Which database did we choose for billing?";
  writeSession(home, "source", [`${FILLER.repeat(3)}Billing moves to a SQLite database.`, "Noted"]);
  for (let n = 0; n < 9; n++) {
    writeSession(home, `echo${n}`, [question, { text: "We chose the SQLite database for billing.", uses: "recall" }]);
  }
  writeSession(home, "asking", [question]);
  assert.equal((await idsFor(home, question))[0], "source");
});

Deno.test("a word that clusters in few documents counts more than one that is spread evenly", () => {
  const rows = { subject: [1, 1, 1, 1], manner: [1, 2, 3, 4] };
  const lookup = ([term]: string[]) =>
    rows[term as keyof typeof rows].map((number, at) => number * ROWS_PER_DOCUMENT + at);
  const terms = new Map(Object.keys(rows).map((term) => [term, { weight: 1 }]));
  const candidates = {
    admitted: [],
    has: () => true,
    first: 1,
    last: 9,
    sizeFrom: () => ({ documents: 9, passages: 90 }),
  };
  const [subject, manner] = postingsOf(lookup, { terms, phrase: [], periods: [] }, candidates);
  assert(subject!.passageWeight > manner!.passageWeight);
});

Deno.test("an old document is found among thousands of passages with its common word", async () => {
  await using home = await scratchHome();
  writeSession(home, "0old", ["gravel quince"], { day: "2020-01-01" });
  writeSession(home, "0half", ["pebble quince"], { day: "2020-01-02" });
  await idsFor(home, "gravel");
  for (let n = 0; n < 26; n++) writeSession(home, `busy${n}`, Array(1000).fill("gravel"));
  assert.equal((await idsFor(home, "quince gravel"))[0], "0old");
  assert.deepEqual(await idsFor(home, "gravel", { until: "2021" }), ["0old"]);
});
