/** Made-up sessions whose words are as unevenly used as real ones. The same on every run. @module */
import { formatBlock, formatHeader } from "../sessions/format.ts";
import { sessionPath } from "../sessions/names.ts";
import type { ScratchHome } from "../tests/support/home.ts";

const COMMONEST = "the to and a of in is it that for I you with this on we be not as have are but so if can at or was"
  .split(" ");
const VOCABULARY = 100_000;
const SYLLABLES = [..."bdfgklmnprstvz"].flatMap((consonant) => [..."aeiou"].map((vowel) => consonant + vowel));
const WORDS = Array.from({ length: VOCABULARY }, (_, rank) => COMMONEST[rank] ?? madeUp(rank));

/** The rarer a word, the longer. */
function madeUp(rank: number): string {
  const { length } = SYLLABLES;
  return SYLLABLES[rank % length] + (rank < length ? "n" : madeUp(Math.floor(rank / length)));
}

/** Writes sessions and asks about them. */
export interface Corpus {
  /** Adds a session, and gives a question in the words of one of its turns. */
  addSession(home: ScratchHome, started: Date): string;
}

/** A corpus with Zipf's law for its words, a subject for each session, and now and then an identifier or a path. */
export function corpus(sessionBytes = 20_000): Corpus {
  let seed = 1;
  const random = (): number => (seed = seed * 48_271 % 2_147_483_647) / 2_147_483_647;
  const below = (count: number): number => Math.floor(random() * count);
  const common = (): string => WORDS[Math.floor(VOCABULARY ** random()) - 1]!;
  const word = (subject: string[]): string => {
    const chance = random();
    if (chance < 0.005) return `src/${common()}/${common()}.ts`;
    if (chance < 0.015) return `\`${common()}${common().replace(/./, (first) => first.toUpperCase())}\``;
    return chance < 0.1 ? subject[below(subject.length)]! : common();
  };
  const prose = (subject: string[], sentences: number): string =>
    Array.from({ length: sentences }, () => `${Array.from({ length: 6 + below(16) }, () => word(subject)).join(" ")}.`)
      .join(" ");
  return {
    addSession(home, date): string {
      const subject = Array.from({ length: 20 }, () => WORDS[200 + below(20_000)]!);
      const started = date.toISOString().replace(/\..*/, "+00:00");
      const header = { id: crypto.randomUUID(), host: random() < 0.7 ? "claude" : "codex", started, cwd: home.root };
      const turns: string[] = [];
      for (let bytes = sessionBytes * (0.2 + 1.6 * random()); bytes > 500; bytes -= turns.at(-1)!.length) {
        turns.push(prose(subject, 1 + below(turns.length % 2 ? 24 : 4)));
      }
      const blocks = turns.map((text, at) =>
        formatBlock({ kind: at % 2 ? "assistant" : "user", mark: { id: String(at) }, time: started, text })
      );
      home.write(sessionPath(header), formatHeader(header) + blocks.join(""));
      return `What did we say about ${turns[below(turns.length)]!.split(" ").slice(0, 4 + below(5)).join(" ")}?`;
    },
  };
}
