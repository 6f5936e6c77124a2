import { VERSION } from "../home/version.ts";
import type { Briefing, StartingSession } from "../hosts/briefing.ts";
import { HOSTS } from "../hosts/mod.ts";
import { readSettingsFiles, type SettingsFile } from "../policy/settings.ts";
import { ignoredFileWarnings } from "../policy/settings_faults.ts";
import { listDigest, SERVER_LIST } from "../servers/entries.ts";
import { policyDigest, readWiringState } from "./wiring_state.ts";

async function staleReason({ home, host }: StartingSession, files: SettingsFile[]): Promise<string | undefined> {
  const state = readWiringState(home.root);
  if (!state?.hosts.includes(host)) return `this home is not wired for ${HOSTS[host].title} on this machine`;
  if (state.home !== home.root) return "the home has moved";
  if (state.version !== VERSION) return "Kevin has been updated";
  if (state.policy !== await policyDigest(files)) return "the settings have changed";
  if ((state.serverList ?? "") !== listDigest(home.root)) return `${SERVER_LIST} has changed`;
}

/** Warns the user and the model when the hosts' generated files are out of date, or a settings file is invalid. */
export async function wiringAtStart(start: StartingSession): Promise<Briefing> {
  const files = readSettingsFiles(start.home.root);
  const reason = await staleReason(start, files);
  const banner = [
    ...reason ? [`The wiring is stale: ${reason}. Run \`kevin init\` in a terminal, then restart the session.`] : [],
    ...files.flatMap(ignoredFileWarnings).slice(0, 1),
  ];
  return banner.length === 0 ? {} : { banner, context: `## Tell the user\n\n${banner.join("\n")}` };
}
