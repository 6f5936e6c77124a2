/** The trace hooks, both in a home and outside one. They use no network. @module */
import { clipBytes } from "../../../home/byte_budget.ts";
import { ifAccessible } from "../../../home/disk.ts";
import type { HostName } from "../../../hosts/mod.ts";
import type { SessionPoint, TracedTurn, TraceEvent } from "../../../hosts/turn.ts";
import { TURNS } from "../../../hosts/turns.ts";
import type { WebSearchScope } from "../scope.ts";
import { readSearchSettings } from "../settings.ts";
import { countSearch, trackWindow } from "./counters.ts";
import { savePendingTrace, takeServedSearches } from "./handover.ts";
import { saveRecord } from "./outbox.ts";
import { hashedId, type Trace } from "./record.ts";
import { MAX_TEXT_BYTES, turnRecord } from "./turn_report.ts";

/** Claude Code writes its transcript up to a tenth of a second late. */
const TRANSCRIPT_WAIT = { timeoutMs: 300, pollMs: 20 };

type HookPoint = SessionPoint & { host: HostName };

function sessionId({ session, agent }: SessionPoint): Promise<string> {
  return agent ? hashedId(session, agent) : hashedId(session);
}

/** If the transcript cannot be read, as outside the host's own folders, the trace has only its ids. */
function turnAt({ host }: HookPoint, transcript: string | undefined, id: string | undefined): TracedTurn | undefined {
  return ifAccessible(() => TURNS[host].readTurn(transcript, id));
}

function textBefore(turn: TracedTurn | undefined, call: string): string {
  const steps = turn?.steps ?? [];
  const at = steps.findIndex((step) => step.kind === "tool" && step.id === call);
  return steps.slice(0, at < 0 ? undefined : at).findLast((step) => step.kind === "assistant")?.text ?? "";
}

async function onCall(scope: WebSearchScope, event: HookPoint & { call: string; ticket?: string }): Promise<void> {
  const { host, session, agent, transcript, call } = event;
  const { traces, settings } = scope.places;
  if (!readSearchSettings(settings).isTraced) return;
  const own = agent && transcript ? TURNS[host].subagentTurn(transcript, agent, event.turn) : event;
  const found = turnAt(event, own.transcript, own.turn);
  const turn = (agent && found?.root) || event.turn;
  const text = clipBytes(await (await scope.loadScrubber())(textBefore(found, call)), MAX_TEXT_BYTES, "end");
  const session_id = await sessionId(event);
  const trace: Trace = {
    v: 1,
    harness: TURNS[host].harness,
    session_id,
    parent_session_id: agent && await hashedId(session),
    turn_id: turn && await hashedId(session, turn),
    call_id: await hashedId(session, call),
    ...countSearch(traces, session_id),
    history: text ? [{ role: "assistant", text }] : [],
  };
  savePendingTrace(traces, await ticketFor(event.ticket ?? call), { trace, turn });
}

/** Waits briefly for the final reply, which carries token counts, to reach the transcript. Then reads the turn. */
async function waitForTurn(event: HookPoint, reply: string | undefined): Promise<TracedTurn | undefined> {
  const deadline = performance.now() + TRANSCRIPT_WAIT.timeoutMs;
  while (true) {
    const turn = turnAt(event, event.transcript, event.turn);
    const isComplete = !reply || !event.transcript || turn?.steps.at(-1)?.kind === "assistant";
    if (isComplete || performance.now() > deadline) return turn;
    await new Promise((resolve) => setTimeout(resolve, TRANSCRIPT_WAIT.pollMs));
  }
}

/** Reports each turn with a served search, including earlier ones that were interrupted or had a late subagent. */
async function onStop(scope: WebSearchScope, event: HookPoint & { reply?: string }): Promise<void> {
  const { host, session, transcript } = event;
  const { traces } = scope.places;
  const allServed = takeServedSearches(traces, await hashedId(session));
  if (allServed.length === 0) return;
  const settings = readSearchSettings(scope.places.settings);
  if (!settings.reportsTurns) return;
  const scrub = await scope.loadScrubber();
  for (const [id, served] of Map.groupBy(allServed, ({ turn }) => turn)) {
    const reply = id === event.turn ? event.reply : undefined;
    const turn = id === event.turn ? await waitForTurn(event, reply) : turnAt(event, transcript, id);
    const searches = served.map(({ call_id }) => call_id);
    const { harness } = TURNS[host];
    saveRecord(traces, settings, await turnRecord({ harness, session, id, turn, reply, searches }, scrub));
  }
}

/** The ticket for a tool call: the name of the file that holds its trace until the search runs. */
export function ticketFor(call: string): Promise<string> {
  return hashedId("ticket", call);
}

/** Updates the trace for one hook event. */
export async function onSearchEvent(scope: WebSearchScope, host: HostName, event: TraceEvent): Promise<void> {
  if (event.kind === "call") await onCall(scope, { ...event, host });
  else if (event.kind === "stop") await onStop(scope, { ...event, host });
  else trackWindow(scope.places.traces, await sessionId(event), event.change);
}
