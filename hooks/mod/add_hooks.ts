/** Kevin's mod, which runs inside Claude Code. It draws the interface and leaves the rest to `bin/kevin`. @module */
import type { On } from "claude-code";
import { showAgentRows } from "./agent_rows.ts";
import { showBand } from "./band.tsx";
import { registerCommands, relayCommands } from "./commands.ts";
import { findHome } from "./kevin.ts";
import { attachManuals } from "./manuals.ts";
import { runQueue } from "./queue.ts";
import { trackTurns } from "./reply.ts";

/** Adds the mod's hooks when a session starts in a home. Anywhere else it adds none. */
export function addHooks(on: On): void {
  on("session.start", async ($, e, next) => {
    const home = await findHome($);
    if (home === undefined) return next(e);
    await registerCommands($);
    relayCommands(on, home);
    runQueue(on, home);
    // This comes after the queue's hooks, because the queue must pause before an interrupted turn counts as over.
    trackTurns(on);
    attachManuals(on, home);
    showBand(on, home);
    showAgentRows(on);
    return next(e);
  });
}
