import type { Briefing, Start } from "../../hosts/briefing.ts";
import { HOSTS } from "../../hosts/mod.ts";
import { currentNotices } from "./notices.ts";

/** Puts the top notice in the banner. Where the host shows notices itself, only an upgrade is repeated here, and told to the model. */
export function noticesAtStart({ home, host, now }: Start): Briefing {
  const { skillPrefix, showsNotices } = HOSTS[host];
  const [top] = currentNotices(home, now, showsNotices ? ["upgrade"] : undefined);
  if (!top) return {};
  const banner = [`${top.text} Run ${skillPrefix}${top.skill}.`];
  if (top.skill !== "upgrade") return { banner };
  return { banner, context: `## Upgrade\n\n${top.text} Offer the user the \`upgrade\` skill.` };
}
