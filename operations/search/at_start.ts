import { isEnabled } from "../../packs/pack.ts";
import type { Briefing, Start } from "../start_part.ts";

/** Tells the model which web search to prefer. The plugin's skill is the same in every home, so it cannot. */
export async function searchAtStart({ home }: Start): Promise<Briefing> {
  if (!isEnabled(home.policy, "search")) return {};
  const [{ homePlaces }, { standingIn }] = await Promise.all([
    import("../../packs/search/places.ts"),
    import("./status.ts"),
  ]);
  return {
    context: `## Web search\n\nKevin's search is \`web_search\` (the \`search\` skill). ${
      standingIn(homePlaces(home))
    }`,
  };
}
