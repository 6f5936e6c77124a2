import { hasUntoldBlock, takeBlockedNotice } from "../../home/redaction/blocked_notice.ts";
import { unreadableSecretLines } from "../../home/secrets.ts";
import type { Briefing, StartingSession } from "../../hosts/briefing.ts";

/** Tells the user of unreadable lines in the secret store, and of a forgotten string that a capture took out. */
export function redactionAtStart({ home, isPreview, isHeadless }: StartingSession): Briefing {
  if (isPreview || isHeadless) return {};
  const unreadable = unreadableSecretLines(home);
  return {
    banner: [
      ...unreadable ? [`${unreadable} Write each as NAME="value".`] : [],
      ...hasUntoldBlock(home) ? [takeBlockedNotice(home, "A recent session")] : [],
    ],
  };
}
