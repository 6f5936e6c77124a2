/** The dashboard's web server. `kevin dashboard --serve` starts it in the home, under the `dashboard` role. @module */
import type { Problem } from "../dashboard/library/health.ts";
import { serveDashboard } from "../dashboard/server/serve.ts";
import type { Services } from "../dashboard/server/services.ts";
import { ifAccessible } from "../home/disk.ts";
import { KevinError } from "../home/error.ts";
import { loadHostParts } from "../hosts/load_parts.ts";
import { LESSON_ACTIONS } from "../knowledge/lessons/actions.ts";
import { PAGE_ACTIONS } from "../knowledge/pages/actions.ts";
import { type Errand, type FromServer, messagesIn, type ToServer } from "../operations/dashboard/messages.ts";
import { previewSession } from "../operations/dashboard/preview.ts";
import { isRepairDue } from "../operations/history/state.ts";
import { absentTerminal, failureMessage, perform } from "../operations/perform.ts";
import { RECALL_ACTIONS } from "../packs/recall_actions.ts";
import { openHome } from "../policy/open_home.ts";
import { TASK_ACTIONS } from "../tasks/actions.ts";
import { showJson } from "./terminal.ts";

const ACTIONS = [RECALL_ACTIONS, TASK_ACTIONS, LESSON_ACTIONS, PAGE_ACTIONS].flat();
const [root, port] = [Deno.args[0]!, Number(Deno.args[1])];
const tell: (message: FromServer) => void = showJson;
const waiting = new Map<number, (reply: ToServer) => void>();
let lastId = 0;

/** Has the command that started this process do an errand. */
async function ask(errand: Errand): Promise<Problem[]> {
  const id = ++lastId;
  const { findings, error } = await new Promise<ToServer>((resolve) => {
    waiting.set(id, resolve);
    tell({ id, errand });
  });
  waiting.delete(id);
  if (error) throw new KevinError(error);
  return findings;
}

const services: Services = {
  async run(command, input, version): Promise<unknown> {
    const action = ACTIONS.find((action) => action.command === command)!;
    if (ifAccessible(() => isRepairDue(root))) await ask("repair");
    const call = { root, version, terminal: absentTerminal(action), meta: {}, tools: () => Promise.resolve([]) };
    return await perform({ ...action, repairsItself: true }, input, { ...call, caller: "person" });
  },
  preview: previewSession,
  doctor: (withTrials) => ask(withTrials ? "trials" : "checks"),
};

async function start(): Promise<void> {
  await loadHostParts();
  tell(await serveDashboard(root, port, services));
  // As in the MCP server, this keeps the index current, and a pack's model loaded between searches.
  for (const { onServe } of RECALL_ACTIONS) await onServe?.(openHome(root));
}

start().catch((error) => {
  tell({ error: failureMessage(error) });
  Deno.exit(1);
});
for await (const reply of messagesIn<ToServer>(Deno.stdin.readable)) waiting.get(reply.id)?.(reply);
Deno.exit(0);
