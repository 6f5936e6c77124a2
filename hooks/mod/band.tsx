/** The band above the prompt. It shows sync progress or the top notice, and then a reply or the queue. @module */
import type { EngineInterface, On } from "claude-code";
import { runKevin } from "./kevin.ts";
import { queueSummary } from "./queue.ts";
import { midTurnReply } from "./reply.ts";

/** One item in the output of `kevin notices list --json`. */
interface Notice {
  skill: string;
  text: string;
}

/** The running step of a sync, as the `sync` tool records it. */
interface SyncStep {
  step: string;
  number: number;
  total: number;
  touched: string;
}

/** How often to reload the notices. One can fall due as time passes, or be dealt with in another session. */
const REFRESH_MS = 15 * 60_000;

let notice: Notice | undefined;
let sync: SyncStep | "starting" | undefined;
let isPolling = false;
/** Whether this turn may have changed the notices, so that they must be reloaded when it ends. */
let areNoticesStale = false;

async function reloadNotices($: EngineInterface, home: string, words = ["list"]): Promise<void> {
  const { exitCode, text } = await runKevin($, home, ["notices", "--json", ...words]);
  if (exitCode === 0) notice = JSON.parse(text)[0];
  else if (words[0] === "postpone") $.ui.toast(text);
  $.ui.invalidate("ui.render");
}

async function runSkill($: EngineInterface, skill: string): Promise<void> {
  // The notice is removed at once, so that a second press cannot start the skill again.
  [notice, areNoticesStale] = [undefined, true];
  $.ui.invalidate("ui.render");
  await $.command.run({ command: `agent-kevin:${skill}` });
}

async function runningStep($: EngineInterface, home: string): Promise<SyncStep | undefined> {
  try {
    return JSON.parse(await $.fs.read(`${home}/.state/local/sync.json`)).running;
  } catch {
    // The file is missing until a sync has run on this machine.
    return undefined;
  }
}

function trackSync(on: On, home: string): void {
  on("skill.prompt", { skill: "agent-kevin:sync" }, ($, e, next) => {
    sync = "starting";
    $.ui.invalidate("ui.render");
    return next(e);
  });
  on("tool.call", { tool: /^mcp__plugin_agent-kevin_kevin__sync/ }, async ($, e, next) => {
    const ran = await next(e);
    sync = await runningStep($, home);
    areNoticesStale = true;
    if (!sync && isPolling) await reloadNotices($, home);
    $.ui.invalidate("ui.render");
    return ran;
  });
  // An interrupted sync stays on record as running, so progress is shown only until the turn ends.
  on("turn.complete", {}, async ($, e, next) => {
    if (e.agentId !== undefined) return next(e);
    if (isPolling && (notice || areNoticesStale)) $.clock.after(0, () => void reloadNotices($, home));
    [sync, areNoticesStale] = [undefined, false];
    $.ui.invalidate("ui.render");
    return await next(e);
  });
}

/** Draws the band. Notices are first loaded when the band is first drawn, so a headless run never loads them. */
export function showBand(on: On, home: string): void {
  trackSync(on, home);
  on("ui.render", { component: "AbovePrompt" }, ($, e, next) => {
    if (!isPolling) {
      isPolling = true;
      $.clock.after(0, () => void reloadNotices($, home));
      $.clock.every(REFRESH_MS, () => void reloadNotices($, home));
    }
    const footer = midTurnReply() ?? queueSummary();
    const shown = sync ? undefined : notice;
    if (e.props.hasSurvey || !(sync || shown || footer)) return next(e);
    const { Box, Button, Progress, Text } = $.ui.resolve(e);
    // The buttons have no hotkey: a digit would press one from an empty prompt, and a letter once the band has focus.
    return (
      <Box flexDirection="column">
        {sync === "starting" && <Progress label="Sync: starting" value={0} />}
        {typeof sync === "object" && (
          <Progress
            label={`Sync: ${sync.step}, step ${sync.number} of ${sync.total}`}
            value={sync.number - 1}
            max={sync.total}
          />
        )}
        {shown && (
          <Box columnGap={1} flexWrap="wrap">
            <Text color="warning">{shown.text}</Text>
            <Button key="run" label={`Run ${shown.skill}`} variant="primary" onPress={() => runSkill($, shown.skill)} />
            <Button key="postpone" label="Tomorrow" onPress={() => reloadNotices($, home, ["postpone", shown.skill])} />
            <Text dimColor>{e.props.isFocused ? "tab, then enter" : "ctrl+x tab"}</Text>
          </Box>
        )}
        {footer && <Text>{footer}</Text>}
      </Box>
    );
  });
}
