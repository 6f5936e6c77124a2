import type { HostName } from "../../hosts/names.ts";
import type { Briefing, Start } from "../start_part.ts";
import { currentNotices } from "./notices.ts";

/** What a user types before a skill's name, and whether the host has a mod that shows notices above the prompt. */
const SURFACES: Record<HostName, { skillPrefix: string; hasMod: boolean }> = {
  claude: { skillPrefix: "/agent-kevin:", hasMod: true },
  codex: { skillPrefix: "$", hasMod: false },
};

/** Puts the top notice in the banner. Where the mod shows it, only an upgrade is repeated here, and told to the model. */
export function noticesAtStart({ home, host, now }: Start): Briefing {
  const { skillPrefix, hasMod } = SURFACES[host];
  const [top] = currentNotices(home, now, hasMod ? ["upgrade"] : undefined);
  if (!top) return {};
  const banner = [`${top.text} Run ${skillPrefix}${top.skill}.`];
  if (top.skill !== "upgrade") return { banner };
  return { banner, context: `## Upgrade\n\n${top.text} Offer the user the \`upgrade\` skill.` };
}
