/** Replies to slash commands. During a turn the host holds their output back, so the band shows it. @module */
import type { CommandRunResult, EngineInterface, On, Timer } from "claude-code";

const SHOWN_MS = 20_000;

let isWorking = false;
let shown: { text: string; timer: Timer } | undefined;

/** Whether the main conversation is in a turn. */
export function isMidTurn(): boolean {
  return isWorking;
}

/** The answer to a command that was just typed in mid-turn. */
export function midTurnReply(): string | undefined {
  return shown?.text;
}

function show($: EngineInterface, text: string | undefined): void {
  shown?.timer.cancel();
  shown = text === undefined ? undefined : { text, timer: $.clock.after(SHOWN_MS, () => show($, undefined)) };
  $.ui.invalidate("ui.render");
}

/**
 * Builds a command's result, in the form that keeps what was typed from the transcript and the model. The model does
 * later see a result that was written during a turn, so `record` can give a shorter text for that case.
 */
export function reply($: EngineInterface, text: string, record = text): CommandRunResult {
  if (isWorking) show($, text);
  return { text: isWorking ? record : text, isTextDisplayOnly: true };
}

/** Adds the hooks that track whether the main conversation is in a turn. */
export function trackTurns(on: On): void {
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
