/** How much there is to compile. @module */
import type { Home } from "../../home/home.ts";
import { now } from "../../home/identity.ts";
import { pagePaths } from "../pages/list.ts";
import { readLeases } from "./leases.ts";
import { type PendingSource, readProgress } from "./progress.ts";
import { type Estimate, estimate, inCompileOrder, oldestDay } from "./queue.ts";

/** What `compile_status` gives. */
export interface CompileStatus {
  /** The sources with something left to compile. Empty sessions are not among them. */
  pending: { total: number; sessions: number; notes: number; lessons: number; characters: number };
  /** About how many rounds they will take, and how many tokens the model will read. */
  estimate: Estimate;
  /** The day of the oldest of them. */
  oldest: string | null;
  /** Items that a session on this machine is working on. */
  leased: number;
  /** Items compiled so far, in any clone, and when the last one was. */
  compiled: number;
  last_compiled: string | null;
  pages: number;
}

/** A home's compile status. It changes nothing but derived files. */
export async function compileStatus(home: Home): Promise<CompileStatus> {
  const { pending, items, lastCompiled } = await readProgress(home);
  const count = (wanted: PendingSource["kind"]): number => pending.filter(({ kind }) => kind === wanted).length;
  return {
    pending: {
      total: pending.length,
      sessions: count("session"),
      notes: count("note"),
      lessons: count("lesson"),
      characters: pending.reduce((sum, { characters }) => sum + characters, 0),
    },
    estimate: estimate(inCompileOrder(pending, now(home).toPlainDate().toString())),
    oldest: oldestDay(pending) ?? null,
    leased: readLeases(home).filter(({ isLive }) => isLive).length,
    compiled: items,
    last_compiled: lastCompiled ?? null,
    pages: pagePaths(home).length,
  };
}
