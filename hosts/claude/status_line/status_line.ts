import { DEFAULT_AGENT, labelledValue } from "../../../home/identity.ts";
import type { JsonObject } from "../../../home/json_value.ts";
import { LAYOUT } from "../../../home/layout.ts";
import { userHome } from "../../../home/places.ts";
import { gitBranch } from "./branch.ts";
import { fit } from "./fit.ts";
import { locationLine, usageLine } from "./lines.ts";
import { paint } from "./paint.ts";
import { readStatus } from "./payload.ts";
import { systemBackground, themeBackground } from "./theme.ts";

/** Claude Code keeps two columns free on each side, which `COLUMNS` still counts. */
const MARGIN = 4;

function emoji(root: string): string {
  let identity = "";
  try {
    // The policy and `home/files.ts` take too long to load, so the role's Deno flags check the real path instead.
    identity = Deno.readTextFileSync(Deno.realPathSync(`${root}/${LAYOUT.identity}`));
  } catch {
    // The session's banner reports a file that cannot be read.
  }
  return labelledValue(identity, "Emoji") ?? DEFAULT_AGENT.emoji;
}

/** The two lines of the status line for a host's payload, fitted to `COLUMNS` and plain under `NO_COLOR`. */
export function statusLine(root: string, payload: JsonObject): string {
  const status = readStatus(payload);
  const columns = Number(Deno.env.get("COLUMNS"));
  const room = columns > 0 ? Math.max(1, columns - MARGIN) : Infinity;
  const background = Deno.env.get("NO_COLOR")
    ? undefined
    : themeBackground(root) ?? systemBackground(Deno.build.os, userHome());
  const lines = [locationLine(status, emoji(root), gitBranch(status.folder ?? root)), usageLine(status, Date.now())];
  return lines.map((parts) => `${paint(fit(parts, room), background)}\n`).join("");
}
