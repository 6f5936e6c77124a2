import type { Objection, Setting } from "./call.ts";
import { Budget } from "./limits.ts";
import { Fences } from "./paths/protected_paths.ts";

/** Ends the judging of a call: nothing found later could outweigh a denial. */
export class Denial extends Error {
  constructor(readonly objection: Objection) {
    super(objection.reason);
  }
}

/** The judging of one call. */
export class Inquiry {
  readonly fences: Fences;
  readonly budget: Budget = new Budget();
  /** The first thing found that the user must be asked about. */
  question?: Objection;
  /** A rule that the host will prompt for by itself. */
  promptedRule?: string;
  /** Whether a tree was too large to walk, so that protected files were assumed in it. */
  hasAssumed = false;

  constructor(readonly setting: Setting) {
    this.fences = new Fences(setting);
  }

  /** Raises an objection. Where the host cannot ask, an `ask` is a denial that ends with `otherwise`. */
  object(objection: Objection, otherwise = "Ask the user to do it."): void {
    // A program's name is logged, and what stands in its place may be anything, a pasted key too.
    const named = { ...objection, program: /^[\w.+[-]{1,24}$/.test(objection.program) ? objection.program : "shell" };
    if (named.decision === "deny") throw new Denial(named);
    if (this.setting.canAsk) return void (this.question ??= named);
    const reason = `${named.reason} This host cannot ask for it as it is written. ${otherwise}`;
    throw new Denial({ ...named, decision: "deny", reason });
  }
}
