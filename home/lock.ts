import { OutOfTime, timeLeft } from "./deadline.ts";
import { openForUpdate } from "./files.ts";
import type { Home } from "./home.ts";
import { LAYOUT } from "./layout.ts";

/**
 * Waits for an open file's exclusive lock, which lasts until the file is closed or its process dies.
 * It polls, because a blocking wait would stop a server in which another call holds the lock.
 */
export async function lockFile(file: Deno.FsFile, what: string, timeoutMs = 60_000): Promise<void> {
  const deadline = performance.now() + Math.min(timeoutMs, timeLeft());
  while (!file.tryLockSync(true)) {
    if (performance.now() > deadline) throw new OutOfTime(`Another Kevin process is busy with ${what}. Try again.`);
    await new Promise((resolve) => setTimeout(resolve, 2 + Math.random() * 10));
  }
}

/** Runs `work` while no other process or call holds the home's lock of this name. Locks are not re-entrant. */
export async function withLock<T>(home: Home, name: string, work: () => T | Promise<T>): Promise<T> {
  using file = openForUpdate(home, `${LAYOUT.local}/locks/${name}`);
  await lockFile(file, name);
  return await work();
}
