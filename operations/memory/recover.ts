import type { Home } from "../../home/home.ts";
import { refreshCatalogue } from "../../home/knowledge/catalogue.ts";
import { isInterrupted, withKnowledge } from "../../home/knowledge/transaction.ts";
import { isStoreVisible } from "../../home/secrets.ts";

/** Finishes or drops a write that was killed. The agent's shell, where nothing can be written, leaves it to the server. */
export async function recoverKnowledge(home: Home): Promise<void> {
  if (isInterrupted(home) && isStoreVisible(home)) await withKnowledge(home, () => refreshCatalogue(home));
}
