/** How a command answers. In mid-turn the host holds a command's row back until the turn ends, so the band shows it. @module */
import type { CommandRunResult, EngineInterface, On, Timer } from "claude-code";

const SHOWN_MS = 20_000;

let isWorking = false;
let shown: { text: string; timer: Timer } | undefined;

/** Whether the main conversation is in a turn. */
export function isMidTurn(): boolean {
  return isWorking;
}

/** The answer to a command that was just typed in mid-turn. */
export function interimReply(): string | undefined {
  return shown?.text;
}

function show($: EngineInterface, text: string | undefined): void {
  shown?.timer.cancel();
  shown = text === undefined ? undefined : { text, timer: $.clock.after(SHOWN_MS, () => show($, undefined)) };
  $.ui.invalidate("ui.render");
}

/**
 * A command's result, for which the host keeps what was typed out of the transcript and from the model. A row written
 * in mid-turn does reach the model later: `record` is its text, where that must say less than the user sees.
 */
export function reply($: EngineInterface, text: string, record = text): CommandRunResult {
  if (isWorking) show($, text);
  return { text: isWorking ? record : text, isTextDisplayOnly: true };
}

/** Follows the main conversation's turns. */
export function followTurns(on: On): void {
  on("turn.start", (_, e, next) => {
    if (e.agentId === undefined) isWorking = true;
    return next(e);
  });
  on("turn.complete", ($, e, next) => {
    if (e.agentId === undefined) {
      isWorking = false;
      show($, undefined);
    }
    return next(e);
  });
}
