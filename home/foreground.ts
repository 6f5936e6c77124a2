/** Lets a server's background work stand aside while calls are coming in. @module */

/** A caller that has just had its answer often calls again at once. */
const LULL_MS = 10;
/** Background work may hold a lock that a call is waiting for. */
const LONGEST_WAIT_MS = 100;

let calls = 0;
let lastEnded = -Infinity;

/** Runs a call that someone is waiting for. */
export async function inForeground<T>(call: () => Promise<T>): Promise<T> {
  calls++;
  try {
    return await call();
  } finally {
    calls--;
    lastEnded = performance.now();
  }
}

/** Waits a moment, and longer while calls are under way. */
export async function standAside(): Promise<void> {
  const deadline = performance.now() + LONGEST_WAIT_MS;
  const isBusy = (): boolean => calls > 0 || performance.now() - lastEnded < LULL_MS;
  do await new Promise((resolve) => setTimeout(resolve, isBusy() ? LULL_MS : 0)); while (
    isBusy() && performance.now() < deadline
  );
}
