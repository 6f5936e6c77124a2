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

/**
 * Fails if a document or a JSON file of the home is cut short. Sessions are appended, and their writer checks them. Half
 * a cache counts as none, which the next run shows.
 */
export function checkWholeFiles(home: ScratchHome): void {
  const skipped = /^(knowledge\/raw\/sessions|\.state\/(cache|logs|base|applied)|\.agents|\.claude\/skills)$/;
  for (const [path, text] of Object.entries(snapshot(home.root, skipped))) {
    if (path.endsWith(".md")) assert(text.endsWith("\n"), `Half a file: ${path}`);
    const isPlaceholder = text === "" && /^\w+\.json$/.test(path);
    if (path.endsWith(".json") && !isPlaceholder) assert.doesNotThrow(() => JSON.parse(text), `Half a file: ${path}`);
  }
}

/** A writer that repeats each job until it is acknowledged, as a person would after a kill. `verify` then judges it. */
export function untilDone(
  plan: () => Job & { verify(): unknown },
  check: () => void,
  finish?: (door: Door) => Promise<unknown>,
): Writer {
  let pending: Job | undefined;
  return {
    next() {
      if (pending) return pending;
      const { name, run, verify } = plan();
      return pending = { name, run: async (door) => (await run(door), pending = undefined, await verify()) };
    },
    check,
    async settle(door) {
      await pending?.run(door);
      await finish?.(door);
      check();
    },
  };
}

/** Lets a repeated command be refused because the killed one had got far enough. */
export function unlessRefused<T>(message: RegExp, call: Promise<T>): Promise<T | undefined> {
  return call.catch((error) =>
    error instanceof Refused && message.test(error.message) ? undefined : Promise.reject(error)
  );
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

  /** Notes a token that was written by hand, and returns it. */
  keep(token: string): string {
    this.#stored.add(token);
    return token;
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
