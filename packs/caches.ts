import { stat } from "../home/disk.ts";
import { locate } from "../home/files.ts";
import type { HomeWithPolicy } from "../policy/open_home.ts";
import { isEnabled } from "./enabled.ts";
import { loadPack } from "./load.ts";
import { PACKS } from "./mod.ts";

/** Makes what the packs derived from the home's text follow the rules as they now are. A pack that is off keeps none. */
export async function applyRulesToPackCaches(home: HomeWithPolicy, packs = PACKS): Promise<void> {
  for (const { name, cache } of packs) {
    const folder = cache && locate(home, cache, "write");
    if (!folder || !stat(folder)) continue;
    const applyRules = isEnabled(home.policy, name) && (await loadPack(name)).applyRules;
    if (applyRules) await applyRules(home);
    else Deno.removeSync(folder, { recursive: true });
  }
}
