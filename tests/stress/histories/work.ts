/** The random work of one history, and what it must leave. Each piece of work has a word that nothing else has. @module */
import assert from "assert";
import { page, storeSession } from "../../knowledge/material.ts";
import type { Clone } from "../../operations/history/clones.ts";
import { snapshot } from "../../support/home.ts";
import type { Chance } from "../chance.ts";

export const INDEX = "knowledge/memory/index.md";
export const PAGE = "knowledge/concepts/plans.md";
/** The facts that every clone keeps changing, with the file that states each. */
export const FACTS = { launch: INDEX, budget: INDEX, venue: PAGE, caterer: PAGE };

/** What has been done in a history, on any clone. */
export class Story {
  #words = 0;
  /** Each task's word, with its notes and items, and the word of the task that it waits for and mentions. */
  tasks = new Map<string, { parts: string[]; after?: string }>([["task0x", { parts: [] }], ["task00x", { parts: [] }]]);
  /** The notes that were added to the repeating task, at any of its turns. */
  chores: string[] = [];
  /** The words of notes, sessions and lessons. */
  material: string[] = [];
  /** The words that a compile has put in a page. */
  learned = new Set<string>();
  replaced = new Set<string>();
  forgotten = new Set<string>();

  word(kind: string): string {
    return `${kind}${++this.#words}x`;
  }
}

export async function prepare(home: Clone): Promise<void> {
  home.write(
    INDEX,
    "# Memory\n\n## Decisions\n\n- The launch is value0x.\n- The budget is value00x.\n\n## Learnings\n",
  );
  home.write(PAGE, page("plans", "# Plans\n\n- The venue is value000x.\n- The caterer is value0000x.").content);
  for (const title of ["task0x", "task00x"]) await home.tool("task_create", { project: "garden", title });
  await home.tool("task_create", { project: "house", title: "Sweep", due: "2030-01-07 09:00", repeat: "every week" });
  await home.tool("lesson", { text: "Keep to rule0x as version0x" });
}

type Work = (clone: Clone, chance: Chance, story: Story) => Promise<unknown>;

const numberIn = (word: string): number => Number(/\d+/.exec(word)![0]);

async function someTask(clone: Clone, chance: Chance) {
  const { tasks } = await clone.tool("task_query", {
    project: "garden",
    status: ["open", "active", "blocked", "done", "cancelled"],
  });
  const task = chance.pick(tasks.toSorted((a, b) => a.title < b.title ? -1 : 1));
  return { ...task, word: task.title.split(" ")[0] };
}

function someLesson(clone: Clone, chance: Chance): string | undefined {
  const lessons = Object.entries(snapshot(`${clone.root}/knowledge/raw`, /^(?!lessons)|retired/));
  return chance.pick(lessons.toSorted(([, a], [, b]) => /rule\w+/.exec(a)![0] < /rule\w+/.exec(b)![0] ? -1 : 1))?.[0];
}

/** A statement for a note or a session: a new value for a fact, or a new fact, which may name something to forget. */
function statement(chance: Chance, story: Story, isSession: boolean): string {
  const word = story.word(isSession || chance.oneIn(2) ? "fact" : "value");
  story.material.push(word);
  if (word.startsWith("value")) return `The ${chance.pick(Object.keys(FACTS))} is ${word}.`;
  return `${word} of ${word}y holds${!isSession && chance.oneIn(2) ? ` for hidden${chance.below(2)}word` : ""}.`;
}

/** Compiles all that is pending as a model would, except that no two compiles need word a new fact alike. */
export async function compileAll(clone: Clone, chance: Chance, story: Story): Promise<void> {
  for (let next; (next = await clone.tool("compile_next")).item;) {
    const texts = { [INDEX]: clone.read(INDEX), [PAGE]: clone.read(PAGE) };
    const edits = [];
    for (const [, fact, value] of next.material.matchAll(/The (\w+) is (value\w+)\./g)) {
      // Forgetting a session takes all that its item wrote, and the item's other sources are then compiled again.
      const [old = "", known = "value0x"] = new RegExp(`^- The ${fact} is (\\w+)\\.`, "m").exec(texts[FACTS[fact]]) ??
        [];
      if (numberIn(known) >= numberIn(value)) continue;
      const line = `- The ${fact} is ${value}.`;
      texts[FACTS[fact]] = old ? texts[FACTS[fact]].replace(old, line) : `${line}\n${texts[FACTS[fact]]}`;
      const earlier = edits.find((edit) => edit.new === old);
      if (earlier) earlier.new = line;
      else edits.push({ path: FACTS[fact], old, new: line }), old && story.replaced.add(known);
    }
    for (const [line, word] of next.material.matchAll(/(fact\d+x) of .*\./g)) {
      edits.push({
        path: numberIn(word) % 2 ? PAGE : INDEX,
        old: "",
        new: `- ${chance.oneIn(2) ? "Known: " : ""}${line}`,
      });
    }
    // What went with a forgotten session is compiled again, and a value that is outdated by then is not written again.
    if ([...story.forgotten].some((word) => word.startsWith("fact"))) {
      for (const [value] of next.material.matchAll(/value\d+x/g)) story.learned.delete(value);
    }
    for (const edit of edits) story.learned.add(/(?:fact|value)\d+x/.exec(edit.new)![0]);
    // An item may hold material from before and after a fact that it replaces, and must then name its sources.
    const sources = next.sources.map((_, at) => at + 1);
    const pages = [...Map.groupBy(edits, ({ path }) => path)]
      .map(([path, own]) => ({ path, sources, edits: own.map(({ path: _, ...edit }) => edit) }));
    await clone.tool("compile_write", { item: next.item, ...pages.length > 0 ? { pages } : { skip: "Nothing new." } });
  }
}

export const WORK: Record<string, Work> = {
  "notes": (clone, chance, story) => clone.tool("capture", { text: statement(chance, story, false) }),
  "sessions"(clone, chance, story) {
    const text = statement(chance, story, true);
    return Promise.resolve(storeSession(clone, `talk-${numberIn(text)}`, "2026-03-01", [text, "Noted."]));
  },
  "compiles": compileAll,
  async "notes compiled at once"(clone, chance, story) {
    await WORK.notes(clone, chance, story);
    await compileAll(clone, chance, story);
  },
  "lessons"(clone, _, story) {
    story.material.push(story.word("rule"));
    return clone.tool("lesson", { text: `Keep to ${story.material.at(-1)} as ${story.word("version")}` });
  },
  async "lessons edited or retired"(clone, chance, story) {
    const name = someLesson(clone, chance);
    const path = `knowledge/raw/${name}`;
    if (name && chance.oneIn(3)) await clone.tool("lesson_retire", { id: path, reason: "No longer." });
    else if (name) {
      story.replaced.add(/version\w+/.exec(clone.read(path))![0]);
      clone.write(path, clone.read(path).replace(/version\w+/, story.word("version")));
    }
  },
  async "tasks"(clone, chance, story) {
    const [word, after] = [story.word("task"), chance.oneIn(2) ? await someTask(clone, chance) : undefined];
    story.tasks.set(word, { parts: [], after: after?.word });
    const links = after && { depends_on: [after.id], description: `See ${after.id} first.` };
    await clone.tool("task_create", {
      project: "garden",
      title: word + (chance.oneIn(4) ? " for hidden0word" : ""),
      ...links,
    });
  },
  async "task notes and items"(clone, chance, story) {
    const [{ id, word }, part] = [await someTask(clone, chance), story.word("part")];
    story.tasks.get(word)!.parts.push(part);
    if (chance.oneIn(3)) await clone.tool("task_update", { id, checklist: [part] });
    else await clone.tool("task_thread", { id, note: `${part} was done${chance.oneIn(3) ? " with hidden1word" : ""}` });
  },
  async "task edits"(clone, chance) {
    const edits = [{ priority: `P${chance.below(4)}` }, { due: `2030-01-1${chance.below(9)}` }, { status: "active" }, {
      labels: [`l${chance.below(3)}`],
    }];
    await clone.tool("task_update", { id: (await someTask(clone, chance)).id, ...chance.pick(edits) });
  },
  async "closes"(clone, chance, story) {
    const [{ id, word }, part] = [await someTask(clone, chance), story.word("part")];
    story.tasks.get(word)!.parts.push(part);
    await clone.tool("task_close", { id, note: `${part} closes it${" at length".repeat(chance.below(2) * 30)}` });
  },
  async "repeats closed or edited"(clone, chance, story) {
    const { tasks } = await clone.tool("task_query", { project: "house" });
    assert.equal(tasks.length, 1, "a repeating task has one open turn");
    const [{ id }, note] = [tasks[0], story.word("chore")];
    if (chance.oneIn(5)) return await clone.tool("task_update", { id, priority: `P${chance.below(4)}` });
    story.chores.push(note);
    await clone.tool(chance.oneIn(3) ? "task_thread" : "task_close", { id, note });
  },
  async "forgets"(clone, chance, story) {
    const session = chance.pick((await clone.run("sessions list")).map(({ id }) => id).sort());
    if (session && chance.oneIn(2)) {
      story.forgotten.add(`fact${numberIn(session)}x`);
      return await clone.run("forget", { session }, { yes: true });
    }
    const text = `hidden${chance.below(2)}word`;
    story.forgotten.add(text);
    await clone.run("forget", {}, { yes: true, stdin: text });
  },
};
