/** Kevin's mod, which runs inside Claude Code. It draws and relays; `bin/kevin` decides. @module */
import type { On } from "claude-code";
import { showAgentRows } from "./agent_rows.ts";
import { showBand } from "./band.tsx";
import { declareCommands, relayCommands } from "./commands.ts";
import { findHome } from "./kevin.ts";
import { attachManuals } from "./manuals.ts";
import { holdQueue } from "./queue.ts";
import { followTurns } from "./reply.ts";

/** Adds the mod's hooks when a session starts in a home. Anywhere else it adds none. */
export function addHooks(on: On): void {
  on("session.start", async ($, e, next) => {
    const home = await findHome($);
    if (home === undefined) return next(e);
    await declareCommands($);
    relayCommands(on, home);
    holdQueue(on, home);
    // After the queue, which must have paused by the time that an interrupted turn counts as over.
    followTurns(on);
    attachManuals(on, home);
    showBand(on, home);
    showAgentRows(on);
    return next(e);
  });
}
