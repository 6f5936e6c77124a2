import type { Grant, GuardConfig, Objection } from "./call.ts";
import { WorkBudget } from "./limits.ts";
import type { DiskView } from "./paths/disk_view.ts";
import { Protections } from "./paths/protections.ts";

/** Thrown to stop checking a call, since nothing found later could override a denial. */
export class Denial extends Error {
  constructor(readonly objection: Objection) {
    super(objection.reason);
  }
}

/** The state of the guard while it checks one tool call. */
export class CallCheck {
  readonly home: string;
  readonly disk: DiskView;
  readonly protections: Protections;
  readonly budget: WorkBudget = new WorkBudget();
  /** The objections that need the user's approval. The first gives the reason. */
  readonly asks: Objection[] = [];
  /** What the call has asked of Kevin's own sandbox. */
  readonly grants: Set<Grant> = new Set();
  /** A rule that the host will prompt for by itself. */
  promptedRule?: string;
  isShell = false;
  /** Whether the call starts a command with the host's `askPrefix`, so that the host asks about all of it. */
  hasAskPrefix = false;
  /** The first program that needs the network, and whether it also needs an ssh-agent that is not there. */
  networkUse?: { program: string; lacksAgent?: boolean };
  /** Whether a folder was too large to scan, so that the guard assumed that it contains protected files. */
  hitNameLimit = false;

  constructor(readonly config: GuardConfig) {
    this.home = config.policy.home;
    this.protections = new Protections(config);
    this.disk = this.protections.disk;
  }

  /**
   * Throws a denial, or records an `ask`. If the host cannot ask, an `ask` becomes a denial whose reason ends with
   * `advice`.
   */
  raise(objection: Objection, advice = "Ask the user to do it."): void {
    if (this.config.onlyRules?.includes(objection.rule) === false) return;
    // The program's name is logged, so anything that does not look like one is replaced: it could be a pasted key.
    const program = /^[\w.+[-]{1,24}$/.test(objection.program) ? objection.program : "shell";
    const loggable = { ...objection, program };
    if (loggable.decision === "deny") throw new Denial(loggable);
    if (this.config.canAsk) return void this.asks.push(loggable);
    const reason = `${loggable.reason} This host cannot ask for it as it is written. ${advice}`;
    throw new Denial({ ...loggable, decision: "deny", reason });
  }
}
