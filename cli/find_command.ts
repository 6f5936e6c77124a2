import type { Action } from "../policy/action.ts";

const tasks = async (): Promise<Action[]> => (await import("../tasks/actions.ts")).TASK_ACTIONS;

/** Building every schema takes as long as starting Deno, so the commands that are typed all day load only their own. */
const SHORTCUTS = new Map<string | undefined, () => Promise<Action[]>>([
  ["task", tasks],
  ["today", tasks],
  ["recall", async () => (await import("../recall/actions.ts")).RECALL_ACTIONS],
  ["capture", async () => (await import("../knowledge/notes/actions.ts")).CAPTURE_ACTIONS],
  ["lesson", async () => (await import("../knowledge/lessons/actions.ts")).LESSON_ACTIONS],
]);

/** The action whose command these words start with. */
export async function findCommand(words: string[]): Promise<Action | undefined> {
  const actions = await SHORTCUTS.get(words[0])?.() ?? (await import("../actions.ts")).ACTIONS;
  return actions.find(({ command }) => command?.split(" ").every((word, at) => words[at] === word));
}
