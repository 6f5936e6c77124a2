/** The band above the prompt: a running sync's progress, or else the top notice, then a reply or the queue. @module */
import type { EngineInterface, On } from "claude-code";
import { kevin } from "./kevin.ts";
import { queueSummary } from "./queue.ts";
import { interimReply } from "./reply.ts";

/** One of what `kevin notices list --json` prints. */
interface Notice {
  skill: string;
  text: string;
}

/** The step under way, as `sync` records it. */
interface Step {
  step: string;
  number: number;
  total: number;
  touched: string;
}

/** A notice comes with a new day, or goes when another session settles it. */
const REFRESH_MS = 15 * 60_000;

let notice: Notice | undefined;
let sync: Step | "starting" | undefined;
let isWatching = false;
/** This turn may have brought a notice about, or back. */
let isStale = false;

async function refresh($: EngineInterface, home: string, words = ["list"]): Promise<void> {
  const { exitCode, text } = await kevin($, home, ["notices", "--json", ...words]);
  if (exitCode === 0) notice = JSON.parse(text)[0];
  else if (words[0] === "postpone") $.ui.toast(text);
  $.ui.invalidate("ui.render");
}

async function runSkill($: EngineInterface, skill: string): Promise<void> {
  // Gone at once, so that a second press cannot start it again.
  [notice, isStale] = [undefined, true];
  $.ui.invalidate("ui.render");
  await $.command.run({ command: `agent-kevin:${skill}` });
}

async function runningStep($: EngineInterface, home: string): Promise<Step | undefined> {
  try {
    return JSON.parse(await $.fs.read(`${home}/.state/local/sync.json`)).running;
  } catch {
    // No sync has run here.
    return undefined;
  }
}

function followSync(on: On, home: string): void {
  on("skill.prompt", { skill: "agent-kevin:sync" }, ($, e, next) => {
    sync = "starting";
    $.ui.invalidate("ui.render");
    return next(e);
  });
  on("tool.call", { tool: /^mcp__plugin_agent-kevin_kevin__sync/ }, async ($, e, next) => {
    const ran = await next(e);
    sync = await runningStep($, home);
    isStale = true;
    if (!sync && isWatching) await refresh($, home);
    $.ui.invalidate("ui.render");
    return ran;
  });
  // The record of an interrupted sync stays, so its progress is shown only until the turn ends.
  on("turn.complete", {}, async ($, e, next) => {
    if (e.agentId !== undefined) return next(e);
    if (isWatching && (notice || isStale)) $.clock.after(0, () => void refresh($, home));
    [sync, isStale] = [undefined, false];
    $.ui.invalidate("ui.render");
    return await next(e);
  });
}

/** Draws the band. The CLI is first asked for notices when the band is first drawn, so a headless run never asks. */
export function showBand(on: On, home: string): void {
  followSync(on, home);
  on("ui.render", { component: "AbovePrompt" }, ($, e, next) => {
    if (!isWatching) {
      isWatching = true;
      $.clock.after(0, () => void refresh($, home));
      $.clock.every(REFRESH_MS, () => void refresh($, home));
    }
    const footer = interimReply() ?? queueSummary();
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
            <Button key="postpone" label="Tomorrow" onPress={() => refresh($, home, ["postpone", shown.skill])} />
            <Text dimColor>{e.props.isFocused ? "tab, then enter" : "ctrl+x tab"}</Text>
          </Box>
        )}
        {footer && <Text>{footer}</Text>}
      </Box>
    );
  });
}
