import { readText } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { labelled, readAgent } from "../home/identity.ts";
import { LAYOUT } from "../home/layout.ts";
import { clip } from "../home/text.ts";
import type { Call } from "../policy/action.ts";

/** The name that signs a note in a thread: the agent's for a tool call, the user's for a command. */
export function noteAuthor(home: Home, caller: Call["caller"]): string {
  const name = caller === "agent" ? readAgent(home).name : labelled(readText(home, LAYOUT.user) ?? "", "Name");
  return clip(name ?? "user", 40);
}
