/**
 * Recall of facts that change, on the model-written set in `changing_facts.txt`. All of them share one home, among
 * small talk. A question is answered if the first hit's snippet has the value that it asks for.
 * @module
 */
import { slug } from "../home/text.ts";
import { writeSession } from "../tests/recall/sample.ts";
import { type ScratchHome, scratchHome, type Tools } from "../tests/support/home.ts";
import type { Bench } from "./measure.ts";

const QUESTIONS = ["now", "present", "past"] as const;
type Question = typeof QUESTIONS[number];

/** One block of the data file. */
export interface Fact {
  subject: string;
  first: string;
  current: string;
  lines(label: "said" | "change" | "aside" | "page" | Question): string[];
}

/** Turns about nothing, in the words that questions and changes use too. */
const SMALL_TALK = [
  "Now run the tests again, and use the latest snapshot.",
  "I moved the helper into its own file and changed the imports. Does it work?",
  "What is the current time in Tokyo?",
  "Rename the variable, the new name should say what it is used for.",
  "That did not work before either. Switch to the other branch and have a look.",
  "How much would it cost to take the train instead?",
  "Update the docs, then tell me where people usually keep such a file.",
];
/** The ranking was developed on this many of the facts. The rest were written afterwards. */
const DEVELOPED_ON = 60;
const REPLIES = ["Noted.", "Understood, I will keep that in mind.", "Done. Is there anything else?"];

/** The facts of the data file. */
export function readFacts(): Fact[] {
  return Deno.readTextFileSync(new URL("changing_facts.txt", import.meta.url)).split("\n\n").slice(2).map((block) => {
    const [head, ...rest] = block.trim().split("\n");
    const [subject, first, current] = head!.split(" | ") as [string, string, string];
    const lines = (label: string): string[] =>
      rest.filter((line) => line.startsWith(`${label} `)).map((line) => line.slice(label.length + 1));
    return { subject, first, current, lines };
  });
}

/** Writes each fact's sessions, days or weeks apart, and returns a function that adds the compiled pages. */
export function writeFacts(home: ScratchHome, facts: Fact[]): () => void {
  let count = 0;
  const pages = facts.map(({ subject, first, current, lines }, number) => {
    const turns = [...lines("said"), ...lines("change"), ...lines("aside")];
    const sessions = turns.map((text, at) => {
      const ago = (turns.length - at) * [2, 5, 30][number % 3]! + number % 7 * 3;
      const day = Temporal.Now.plainDateISO("UTC").subtract({ days: ago }).toString();
      const talk = [SMALL_TALK[++count % SMALL_TALK.length]!, REPLIES[count % REPLIES.length]!];
      const own = [text, REPLIES[number % REPLIES.length]!];
      return { day, path: writeSession(home, `s${count}`, count % 2 ? [...own, ...talk] : [...talk, ...own], { day }) };
    });
    const [oldest, change] = [sessions[0]!, sessions.at(-2)!];
    const line = (value: string): string => lines("page")[0]!.replace("{}", () => value);
    const fields = `title: ${subject}\nupdated: ${change.day}\nsources:\n  - ${oldest.path}\n  - ${change.path}`;
    const body = `# ${subject}\n\n- ${line(current)}\n\n## Replaced\n\n- Until ${change.day}: ~~${line(first)}~~`;
    return { path: `knowledge/concepts/${slug(subject, "page")}.md`, text: `---\n${fields}\n---\n\n${body}\n` };
  });
  return () => pages.forEach(({ path, text }) => home.write(path, text));
}

/** Whether the first hit for one of a fact's questions gives the right value. */
export async function isAnswered(tools: Tools, fact: Fact, question: Question): Promise<boolean> {
  const { hits: [hit] } = await tools.tool("recall", { query: fact.lines(question)[0] });
  if (question === "past") return hit?.snippet.includes(fact.first) ?? false;
  return hit !== undefined && !hit.outdated && hit.snippet.includes(fact.current);
}

export default async function (bench: Bench): Promise<void> {
  await using home = await scratchHome();
  const facts = readFacts();
  const compile = writeFacts(home, facts);
  await using server = await home.server();
  for (const stage of ["sessions", "compiled"]) {
    if (stage === "compiled") compile();
    for (const question of QUESTIONS) {
      const answers: boolean[] = [];
      for (const fact of facts) answers.push(await isAnswered(server, fact, question));
      const share = (some: boolean[]): number => 100 * some.filter(Boolean).length / some.length;
      const name = `${stage}, ${facts.length} "${question}" questions: right value first`;
      bench.report(name, share(answers), "%", question === "past" ? undefined : { atLeast: 85 });
      bench.report("  on the facts that were held out", share(answers.slice(DEVELOPED_ON)), "%");
    }
  }
}
