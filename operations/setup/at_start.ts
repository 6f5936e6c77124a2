import { VERSION } from "../../home/version.ts";
import { HOST_TITLES } from "../../hosts/names.ts";
import { readSettings } from "../../policy/settings.ts";
import type { Briefing, Start } from "../start_part.ts";
import { policyDigest, readWiringState } from "./wiring_state.ts";

async function staleness({ home, host }: Start): Promise<string | undefined> {
  const state = readWiringState(home.root);
  if (!state?.hosts.includes(host)) return `this home is not wired for ${HOST_TITLES[host]} on this machine`;
  if (state.home !== home.root) return "the home has moved";
  if (state.version !== VERSION) return "Kevin has been updated";
  if (state.policy !== await policyDigest(readSettings(home.root))) return "the settings have changed";
}

/** Tells the user, and the model, when the hosts' generated files no longer follow from the settings. */
export async function wiringAtStart(start: Start): Promise<Briefing> {
  const reason = await staleness(start);
  if (!reason) return {};
  const line = `The wiring is stale: ${reason}. Run \`kevin init\` in a terminal, then restart the session.`;
  return { banner: [line], context: `## Tell the user\n\n${line}` };
}
