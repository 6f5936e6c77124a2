/** The log of the calls that the guard refused. @module */
import type { Home } from "../../home/home.ts";
import { appendLog, type Logged, readLog } from "../../home/logs.ts";

/** A call that the guard denied, or had the host ask about. It holds none of the call's arguments. */
export interface Refusal {
  host: string;
  decision: "deny" | "ask";
  /** The user's rule as written, or the name of one that is built in. */
  rule: string;
  /** The program's name, or the host's tool. */
  program: string;
}

/** The prefix of the session ids that the doctor uses to test the guard. Refusals in those sessions are not logged. */
export const DOCTOR_SESSION = "kevin-doctor-";

/** Adds a refusal to the log. It never throws. */
export function logRefusal(home: Home, refusal: Refusal): void {
  try {
    appendLog(home, "guard", refusal);
  } catch {
    // A failure to write the log must not change the verdict.
  }
}

/** The logged refusals, oldest first. */
export function readRefusals(home: Home): Logged<Refusal>[] {
  return readLog<Refusal>(home, "guard");
}
