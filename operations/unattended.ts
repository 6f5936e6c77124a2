import { KevinError } from "../home/error.ts";
import type { Action, Terminal } from "./action.ts";
import { perform } from "./perform.ts";

function nobody(action: Action): Terminal {
  const refuse = (): Promise<never> =>
    Promise.reject(new KevinError(`This needs the user: ask them to run \`kevin ${action.command}\` in a terminal.`));
  return {
    isInteractive: false,
    say: () => {},
    progress: () => {},
    confirm: () => action.asks ? Promise.resolve(true) : refuse(),
    ask: (_, fallback) => Promise.resolve(fallback),
    askSecret: refuse,
    readInput: () => Promise.resolve(undefined),
  };
}

/** Runs an action for a tool call or a program, where there is nobody to ask and no input is trusted. */
export function performUnattended(
  action: Action,
  input: unknown,
  root: string | undefined,
  meta: Record<string, unknown> = {},
): Promise<unknown> {
  return perform(action, input, { root, caller: "agent", terminal: nobody(action), meta });
}
