import type { Home } from "../../home/home.ts";
import { isCompiledPage } from "../pages/list.ts";
import { search } from "../../recall/mod.ts";

/** More than an item shows, since some will be of the wrong trust, or too long. */
const CANDIDATES = 24;

/** The paths of the compiled pages most like a text, best first. */
export async function relatedPages(home: Home, text: string): Promise<string[]> {
  const { hits } = await search(home, { query: text, kinds: ["page"], limit: CANDIDATES });
  return hits.map(({ path }) => path).filter(isCompiledPage);
}
