import type { HostName } from "./mod.ts";
import type { GovernedHome } from "../policy/open_home.ts";

/** A session that is starting. */
export interface Start {
  home: GovernedHome;
  host: HostName;
  /** In the user's time zone. */
  now: Temporal.ZonedDateTime;
}

/** What one part of Kevin has to say when a session starts. */
export interface Briefing {
  /** Markdown for the model, with its own heading: redacted, and within the part's share of the host's limit. */
  context?: string;
  /** Short lines for the user's banner. */
  banner?: string[];
}

/**
 * Runs in the `session-start` hook, after the catch-up, and may refresh a derived file. When nothing has changed it
 * must cost a millisecond or two, and load no heavy library. What it throws shows in the banner.
 */
export type StartPart = (start: Start) => Briefing | Promise<Briefing>;
