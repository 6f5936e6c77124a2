/** Offers the packs that most people will want, at the end of set-up. @module */
import { KevinError } from "../../home/error.ts";
import { shellWord } from "../../home/text.ts";
import { isEnabled } from "../../packs/enabled.ts";
import { PACKS } from "../../packs/mod.ts";
import type { Call } from "../../policy/action.ts";
import { openHome } from "../../policy/open_home.ts";
import { switchPack } from "./switch.ts";

/** Asks about each pack that has an offer, and returns what to tell the user. `--yes` turns none on. */
export async function offerPacks(root: string, call: Call): Promise<string[]> {
  const { terminal, caller, meta, signal, tools } = call;
  const told: string[] = [];
  for (const { name, summary, offer, stepsLeft } of PACKS) {
    const home = openHome(root);
    // A home from another machine may have the pack on, and lack its download.
    if (!offer || (isEnabled(home.policy, name) && !stepsLeft?.(home, []).length)) continue;
    if (!terminal.isInteractive || !await terminal.confirm(offer)) {
      told.push(`${summary.replace(/\.$/, "")}:\n  kevin pack enable ${name} --home=${shellWord(root)}`);
      continue;
    }
    try {
      await switchPack({ home, root, terminal, caller, meta, signal, tools }, name, true);
      told.push(`The ${name} pack is on.`);
    } catch (error) {
      if (!(error instanceof KevinError)) throw error;
      told.push(error.message);
    }
  }
  return told;
}
