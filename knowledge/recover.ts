import type { Home } from "../home/home.ts";
import { refreshCatalogue } from "./pages/catalogue.ts";
import { wasForgottenElsewhere } from "./forgotten_elsewhere.ts";
import { isInterrupted, withKnowledge } from "./transaction.ts";
import { isStoreVisible } from "../home/secrets.ts";

/**
 * Finishes or drops a write that was killed, and follows what another clone has forgotten. The agent's shell, where
 * nothing can be written, leaves it to the server.
 */
export async function recoverKnowledge(home: Home): Promise<void> {
  const isDue = isInterrupted(home) || wasForgottenElsewhere(home);
  if (isDue && isStoreVisible(home)) await withKnowledge(home, () => refreshCatalogue(home));
}
