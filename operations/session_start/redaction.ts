import { hasUntoldBlock, takeBlockedNotice } from "../../home/redaction/blocked_notice.ts";
import type { Briefing, StartingSession } from "../../hosts/briefing.ts";

/** Tells the user when a forgotten string was taken out of a captured session. */
export function redactionAtStart({ home }: StartingSession): Briefing {
  return { banner: hasUntoldBlock(home) ? [takeBlockedNotice(home, "A recent session")] : [] };
}
