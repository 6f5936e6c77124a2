/** The record of what the guard refused. @module */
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

/** Starts the id of a session that the doctor makes up. What the guard refuses in one is not the agent's doing. */
export const DOCTOR_SESSION = "kevin-doctor-";

/** Adds a refusal to the log, where the log can be written. */
export function logRefusal(home: Home, refusal: Refusal): void {
  try {
    appendLog(home, "guard", refusal);
  } catch {
    // Whatever is wrong with the log, the verdict stands.
  }
}

/** The logged refusals, oldest first. */
export function readRefusals(home: Home): Logged<Refusal>[] {
  return readLog<Refusal>(home, "guard");
}
