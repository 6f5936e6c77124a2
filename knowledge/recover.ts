import type { Home } from "../home/home.ts";
import { isStoreVisible } from "../home/secrets.ts";
import { hasNewForgetRecords } from "./forgotten_elsewhere.ts";
import { refreshCatalogue } from "./pages/catalogue.ts";
import { isInterrupted, withKnowledgeLock } from "./transaction.ts";

/**
 * Completes or rolls back a write that was killed, and applies what another clone has forgotten. In the agent's shell
 * nothing can be written, so it does nothing there and the MCP server recovers later.
 */
export async function recoverKnowledge(home: Home): Promise<void> {
  const isNeeded = isInterrupted(home) || hasNewForgetRecords(home);
  if (isNeeded && isStoreVisible(home)) await withKnowledgeLock(home, () => refreshCatalogue(home));
}
