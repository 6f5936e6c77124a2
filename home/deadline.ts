/** The time by which a hook must stop waiting and reading. A command and the server have no deadline. @module */
import { KevinError } from "./error.ts";

/** How many files are read between two looks at the clock. So many are always read, however slow the machine is. */
const FILES_PER_LOOK = 200;

let deadline = Infinity;

/** Work was given up because it would have taken too long. Nothing is lost, and it can be tried again. */
export class OutOfTime extends KevinError {}

/** Runs `work` with a deadline this many milliseconds away. It holds for the whole process, so only a hook sets one. */
export async function withDeadline<T>(ms: number, work: () => T | Promise<T>): Promise<T> {
  const outer = deadline;
  deadline = Math.min(outer, performance.now() + ms);
  try {
    return await work();
  } finally {
    deadline = outer;
  }
}

/** The milliseconds until the deadline. */
export function timeLeft(): number {
  return deadline === Infinity ? deadline : deadline - performance.now();
}

/** Whether a loop that has read `count` files may read another. It also lets the server answer calls meanwhile. */
export async function mayReadMore(count: number): Promise<boolean> {
  if (count === 0 || count % FILES_PER_LOOK !== 0) return true;
  await new Promise((resolve) => setTimeout(resolve));
  return timeLeft() > 0;
}
