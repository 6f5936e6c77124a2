import { join } from "path";
import { stat } from "../../home/disk.ts";
import { LAYOUT } from "../../home/layout.ts";
import { readAccount } from "../../home/secrets.ts";
import type { Briefing, StartingSession } from "../briefing.ts";
import { KEY_VARIABLES, PROVIDER_SWITCHES } from "./manifest.ts";

/** Warns when the home has an account of its own and this session is billed to another. */
export function accountAtStart({ home, host }: StartingSession): Briefing {
  const file = join(home.root, LAYOUT.account);
  if (host !== "claude" || !stat(file)) return {};
  const variable = KEY_VARIABLES.find((name) => Deno.env.get(name)) ??
    PROVIDER_SWITCHES.find((name) => /^(?:1|true|yes|on)$/i.test(Deno.env.get(name)?.trim() ?? ""));
  if (variable) {
    return {
      banner: [
        `${variable} is set, so this session is not billed to this home's account. Unset it, and start with \`agent\`.`,
      ],
    };
  }
  // Hooks never see the token, so the label is the evidence that the account's file was loaded, unless the home's
  // settings set the same label. Starting with `agent` is not enough: a second `--settings` replaces the first.
  const label = readAccount(home).get("AGENT_SUBSCRIPTION");
  const isByAgent = Deno.env.get("KEVIN_ACCOUNT") === file;
  const isInUse = label === undefined
    ? isByAgent
    : Deno.env.get("AGENT_SUBSCRIPTION") === label && (isByAgent || home.policy.env.AGENT_SUBSCRIPTION !== label);
  return isInUse ? {} : { banner: ["This session is not using this home's account. Start it with `agent`."] };
}
