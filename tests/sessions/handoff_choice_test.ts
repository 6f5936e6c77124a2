import assert from "assert";
import { chooseForHandoff } from "../../sessions/handoff_choice.ts";
import { formatBlock, formatHeader } from "../../sessions/format.ts";
import { sessionPath } from "../../sessions/names.ts";
import { minimalHome, put } from "./samples.ts";

const WORK = [
  "The invoice export drops the last row when the month has 31 days. Find out why.",
  "It is an off-by-one.",
];
const LONG_WORK = [...WORK, ...WORK, ...WORK];

/** The ids that are handed over, of sessions given oldest first, an hour apart, as [id, texts, options]. */
async function chosen(sessions, options = {}) {
  using home = minimalHome();
  const paths = sessions.map(([id, texts, { project, changes, daysAgo = 0 } = {}], hour) => {
    const started = new Date(Date.UTC(2026, 4, 30 - daysAgo, hour)).toISOString().replace(".000Z", "+00:00");
    const header = { id, host: "claude", started, cwd: "/", project };
    const blocks = texts.map((text, at) =>
      formatBlock({ kind: at % 2 ? "assistant" : "user", mark: { id: `${at}` }, time: started, text })
    );
    if (changes) blocks.splice(1, 0, formatBlock({ kind: "work", mark: { id: "w" }, text: "changed `a.ts`" }));
    put(`${home.root}/${sessionPath(header)}`, formatHeader(header) + blocks.join(""));
    return sessionPath(header);
  });
  const choose = async () => (await chooseForHandoff(home, paths, options)).map(({ id }) => id);
  // A file is not cached until its time stamp has settled.
  for (const path of paths) Deno.utimeSync(`${home.root}/${path}`, 1e9, 1e9);
  const [first, again] = [await choose(), await choose()];
  assert.deepEqual(again, first, "the cache gives the same choice");
  return first;
}

const SLIGHT = [
  ["hi", ["hi", "Hello! How can I help?"]],
  ["usd", ["convert 30 usd", "About 27.60 euros."]],
  ["weather", ["What is the weather like in Lisbon today?", "Sunny."]],
  ["ping", ["ping", "pong"]],
];

Deno.test("greetings and quick questions do not push a day's work out of the handover", async () => {
  assert.deepEqual(await chosen([["a", WORK], ["b", WORK], ["c", WORK], ...SLIGHT]), ["c", "b", "a"]);
  assert.deepEqual(await chosen([["a", WORK], ...SLIGHT]), ["a", "ping", "weather"]);
  assert.deepEqual(
    await chosen([["a", WORK], ["b", WORK], ["fix", ["fix it", "Done."], { changes: true }], ...SLIGHT]),
    [
      "fix",
      "b",
      "a",
    ],
  );
});

Deno.test("the last thing that the user said is handed over however short, beside the work with most substance", async () => {
  const asides = [1, 2, 3].map((n) => [`aside${n}`, ["Write me a limerick about a heron", "There once was a heron…"]]);
  const launch = ["launch", ["We moved the launch to 14 March.", "Noted."]];
  assert.deepEqual(await chosen([["a", LONG_WORK], ["b", LONG_WORK], ...asides, launch]), ["launch", "b", "a"]);
  assert.deepEqual(await chosen([["old", LONG_WORK, { daysAgo: 25 }], ["a", WORK], ["b", WORK], launch]), [
    "launch",
    "b",
    "a",
  ]);
  assert.deepEqual(await chosen([["a", WORK], ["b", WORK], launch], { resumed: "launch" }), ["b", "a"]);
});

Deno.test("one busy project does not take every place", async () => {
  const api = [1, 2, 3].map((n) => [`api${n}`, WORK, { project: "api" }]);
  assert.deepEqual(await chosen([["site", WORK, { project: "site" }], ...api]), ["api3", "api2", "site"]);
});
