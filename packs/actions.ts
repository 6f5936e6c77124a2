/** Loads the `actions.ts` in each pack's folder. @module */
import type { Action } from "../policy/action.ts";
import { loadPack } from "./load.ts";
import { PACKS } from "./mod.ts";
import type { SettingCommand } from "./pack.ts";

const loaded = await Promise.all(PACKS.map(async ({ name }) => {
  const { actions, settings = [] } = await loadPack(name);
  return { actions, settings: settings.map((setting) => ({ ...setting, pack: name })) };
}));

export const PACK_ACTIONS: Action[] = loaded.flatMap(({ actions }) => actions);

export const PACK_SETTINGS: (SettingCommand & { pack: string })[] = loaded.flatMap(({ settings }) => settings);
