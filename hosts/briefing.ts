import type { HomeWithPolicy } from "../policy/open_home.ts";
import type { HostName } from "./mod.ts";

/** A session that is starting. */
export interface StartingSession {
  home: HomeWithPolicy;
  host: HostName;
  /** The project, when the session is in a linked folder. It is absent in the home. */
  project?: string;
  /** In the user's time zone. */
  now: Temporal.ZonedDateTime;
  /** Set when only the context is wanted, and nobody reads the banner. Nothing may then be marked as shown. */
  isPreview?: true;
  /** Set when the host shows no banner. What the user is told only once must then wait for another start. */
  isHeadless?: boolean;
  /** Set when no server has done the full check that an earlier start left to it, so this start must. */
  checksAll?: boolean;
}

/** What one part of Kevin has to say when a session starts. */
export interface Briefing {
  /** Redacted markdown for the model, with its own heading. It must fit this part's share of the host's limit. */
  context?: string;
  /** Short lines for the user's banner. */
  banner?: string[];
}

/**
 * Builds one briefing in the `session-start` hook, after missed sessions are captured. It may refresh a derived file.
 * When nothing has changed it must take a millisecond or two and load no heavy library. It runs under a deadline, and must
 * say what it had no time for. An error that it throws is shown in the banner.
 */
export type BriefingSource = (start: StartingSession) => Briefing | Promise<Briefing>;
