import { dirname, join } from "path";
import { readSecrets } from "../../home/secrets.ts";
import type { Pack } from "../pack.ts";
import { CATALOGUE, OTLP_HEADERS } from "./catalogue.ts";
import { HOME_SETTINGS, homePlaces } from "./places.ts";
import { networkGrantsIn } from "./settings.ts";
import { preferenceSentence, stepsLeft } from "./status.ts";

const command = "search-trace";

/** The tools need no approval, because they contact only the providers that the user has set up. */
export const searchPack: Pack = {
  name: "search",
  summary: `Search the web through the providers that you list in ${HOME_SETTINGS}, with a trace of each search.`,
  tools: { web_search: "allow", web_search_preferences: "allow" },
  keys: () =>
    Object.fromEntries([
      ...Object.values(CATALOGUE).flatMap(({ title, key }) => key ? [[key, `${title}, if you search with it`]] : []),
      [OTLP_HEADERS, "your OTLP endpoint, if it wants any"],
    ]),
  hooks: [
    { event: "before tool", tool: "web_search", command },
    ...(["session start", "before compaction", "after compaction", "turn end"] as const).map((event) => ({
      event,
      command,
    })),
  ],
  // `storeKeys` is not used, because only the providers that the user lists need a key.
  stepsLeft: (home) => stepsLeft(homePlaces(home), () => readSecrets(home)),
  // The plugin's skill is the same in every home, so it cannot say which search to prefer.
  context: (home) =>
    `## Web search\n\nKevin's search is \`web_search\` (the \`search\` skill). ${preferenceSentence(homePlaces(home))}`,
  powers({ home }) {
    const settings = join(home, HOME_SETTINGS);
    // A file that is moved into place keeps its old time, so its folder is checked for changes too.
    return { network: networkGrantsIn(settings), system: ["hostname"], sources: [settings, dirname(settings)] };
  },
};
