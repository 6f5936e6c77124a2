import type { Author } from "./objects.ts";
import type { Repository } from "./repository.ts";
import type { Home } from "../home.ts";
import { DEFAULT_AGENT, now, readAgent } from "../identity.ts";
import { oneLine } from "../text.ts";

/** The user's git identity, or the agent's name where they have set none. */
export async function commitAuthor(home: Home, { setting }: Repository): Promise<Author> {
  const plain = (text?: string): string => oneLine(text ?? "").replace(/[<>]/g, "").trim();
  return {
    name: plain(await setting("user.name")) || plain(readAgent(home).name) || DEFAULT_AGENT.name,
    email: plain(await setting("user.email")) || "kevin@localhost",
    time: now(home),
  };
}
