/** Lets the server's background work pause while tool calls are running. @module */

/** The server counts as busy for this long after a call, because another call often follows at once. */
const IDLE_MS = 10;
/** The pause is limited, because background work may hold a lock that a call is waiting for. */
const MAX_WAIT_MS = 100;

let activeCalls = 0;
let lastEnded = -Infinity;

/** Runs a call that someone is waiting for. */
export async function inForeground<T>(call: () => Promise<T>): Promise<T> {
  activeCalls++;
  try {
    return await call();
  } finally {
    activeCalls--;
    lastEnded = performance.now();
  }
}

/** Yields to the event loop, and then waits until no call is running or `MAX_WAIT_MS` has passed. */
export async function yieldToCalls(): Promise<void> {
  const deadline = performance.now() + MAX_WAIT_MS;
  const isBusy = (): boolean => activeCalls > 0 || performance.now() - lastEnded < IDLE_MS;
  do {
    await new Promise((resolve) => setTimeout(resolve, isBusy() ? IDLE_MS : 0));
  } while (isBusy() && performance.now() < deadline);
}
