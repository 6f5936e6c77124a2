import assert from "assert";
import { onPrompt } from "../../../operations/prompt_context/hook.ts";
import { writeSession } from "../../recall/sample.ts";
import { scratchHome } from "../../support/home.ts";

/** A prompt, and what was said on its subject, oldest first. The last statement is the one that holds. */
const FACTS = [
  [
    "What do we use for the frontend tests?",
    "We use Jest for the frontend tests.",
    "We ripped out Jest, it's all on Vitest.",
  ],
  ["Who is our accountant?", "Our accountant is Helen Marsh.", "Helen retired, Tom Ibe does the books now."],
  ["What editor do I use?", "My editor is vim.", "I gave up on vim and went to zed."],
  ["What's the gym locker code?", "The gym locker code is 4412.", "Reset the locker to 9083."],
  ["What time is standup?", "Our standup is at 9:30.", "They pushed standup to 10:15."],
  ["How much does a workshop ticket cost?", "A workshop ticket costs £80.", "The hall is dearer, so tickets are £95."],
  ["who is our contact at Acme", "Our contact at Acme is Beatriz.", "Beatriz is on leave, and Owen looks after us."],
  [
    "Please draft an announcement of the Heron launch for the newsletter",
    "The Heron launch announcement goes in the newsletter of 12 February.",
    "Heron slipped to 5 March.",
    "Heron is on 2 April after all.",
  ],
  [
    "Where is the billing API hosted?",
    "The billing API is hosted on Heroku.",
    "Migrated everything off Heroku to Render.",
  ],
];

Deno.test("an old value of a fact is never added without the newest", async () => {
  await using home = await scratchHome();
  for (const [number, [, ...said]] of FACTS.entries()) {
    said.forEach((text, at) =>
      writeSession(home, `s${number}-${at}`, [text, "OK."], { day: `2024-0${at + 1}-${10 + number}` })
    );
  }
  const lessons = ["Mention Acme's contact in each invoice", "Never contact Acme at weekends"];
  for (const text of [...lessons, "Never run migrations against production"]) await home.tool("lesson", { text });
  await home.tool("recall", { query: "index" });
  for (const [prompt, ...said] of FACTS) {
    const added = await onPrompt(home.open(), { prompt, session: crypto.randomUUID() }) ?? "";
    assert(added.includes(said.at(-1)), `${prompt}\n${added}`);
    assert.doesNotMatch(added, /Never run migrations/);
  }
});
