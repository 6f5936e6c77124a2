/** The hooks that run `bin/set-aside`, so that a script under one host cannot leave settings for another. @module */
import { shellWord } from "../../home/text.ts";
import type { WiringInput } from "../wiring.ts";

/** The step for each event of Claude Code and Codex. An interrupted turn has no `Stop`. */
export const TURN_STEPS = { UserPromptSubmit: "start", Stop: "end", SessionEnd: "end" } as const;

/** The shell command for each event's step. There are none unless a host that obeys such files is wired. */
export function setAsideCommands(
  { kevin, policy, watchedNames }: WiringInput,
  steps: Record<string, "start" | "check" | "end">,
): [event: string, command: string][] {
  if (watchedNames.length === 0) return [];
  return Object.entries(steps).map(([event, step]) => [
    event,
    [`${kevin}/bin/set-aside`, step, policy.home, ...watchedNames].map(shellWord).join(" "),
  ]);
}
