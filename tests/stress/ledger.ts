/** What Kevin was asked to store and what it answered, to hold against the files. @module */
import assert from "assert";
import { type ScratchHome, snapshot } from "../support/home.ts";
import { type Door, Killed, Refused } from "./door.ts";

/** One piece of work. What a host would do first, such as writing its transcript, has been done. */
export interface Job {
  name: string;
  run(door: Door): Promise<unknown>;
}

/** A source of jobs of one kind, which remembers how each ended. */
export interface Writer {
  next(): Job;
  /** Fails if an acknowledged write is missing, a refused one is there, or any is there twice. */
  check(): void;
  /** Does what the next ordinary run would, and checks that nothing is left half done. */
  settle(door: Door): Promise<void>;
}

let issued = 0;

/** A word that no other write has. */
export const newToken = (): string => `tok${issued++}z`;

/** The tokens in a text, in order. */
export const tokensIn = (text: string): string[] => text.match(/\btok\d+z\b/g) ?? [];

/** The markdown under a folder of the home, read without Kevin's own code. */
export function markdownUnder(home: ScratchHome, folder: string): Record<string, string> {
  const files = Object.entries(snapshot(home.root, new RegExp(`^(?!(?:knowledge(?:/raw)?$|${folder}(?:/|$)))`)));
  return Object.fromEntries(files.filter(([path]) => path.endsWith(".md") && !path.endsWith("/TASKS.md")));
}

/** The tokens in the markdown under a folder. */
export function tokensUnder(home: ScratchHome, folder: string): string[] {
  return tokensIn(Object.values(markdownUnder(home, folder)).join("\n"));
}

/** Which tokens must be stored, and which must not. */
export class Ledger {
  #stored = new Set<string>();
  #refused = new Set<string>();

  /** Waits for the write of a token, and notes how it ended. After a kill it may be stored or not. */
  async track<T>(tokens: string[], write: Promise<T>): Promise<T> {
    try {
      const result = await write;
      for (const token of tokens) this.#stored.add(token), this.#refused.delete(token);
      return result;
    } catch (error) {
      if (error instanceof Refused) tokens.forEach((token) => this.#refused.add(token));
      if (error instanceof Killed) tokens.forEach((token) => this.#refused.delete(token));
      throw error;
    }
  }

  /** Checks the tokens that are in the files. One that has been seen there must stay. */
  check(found: string[], where: string): void {
    const present = new Set(found);
    const doubled = present.size < found.length ? found.filter((token, at) => found.indexOf(token) < at) : [];
    assert.deepEqual(doubled, [], `Doubled in ${where}: ${doubled}`);
    const lost = [...this.#stored.difference(present)];
    assert.deepEqual(lost, [], `Lost from ${where}: ${lost}`);
    const refused = [...this.#refused.intersection(present)];
    assert.deepEqual(refused, [], `Refused, but in ${where}: ${refused}`);
    this.#stored = present;
  }
}
