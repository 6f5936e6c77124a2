import type { Briefing, StartingSession } from "../../hosts/briefing.ts";
import { HOSTS } from "../../hosts/mod.ts";
import { currentNotices } from "./notices.ts";

/**
 * Puts the most urgent notice in the banner. On a host that shows notices itself, only the upgrade notice is repeated
 * here. The upgrade notice also goes into the model's context.
 */
export function noticesAtStart({ home, host, now }: StartingSession): Briefing {
  const { skillPrefix, showsNotices } = HOSTS[host];
  const [top] = currentNotices(home, now, showsNotices ? ["upgrade"] : undefined);
  if (!top) return {};
  const banner = [`${top.text} Run ${skillPrefix}${top.skill}.`];
  if (top.skill !== "upgrade") return { banner };
  return { banner, context: `## Upgrade\n\n${top.text} Offer the user the \`upgrade\` skill.` };
}
