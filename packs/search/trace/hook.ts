/** What the trace hooks do, in a home and outside one alike. They use no network. @module */
import type { HostName } from "../../../hosts/mod.ts";
import type { SessionPoint, TraceEvent, Turn } from "../../../hosts/turn.ts";
import { TURNS } from "../../../hosts/turns.ts";
import type { Scope } from "../scope.ts";
import { readSettings } from "../settings.ts";
import { countSearch, trackWindow } from "./counters.ts";
import { announce, takeMarks } from "./handover.ts";
import { keepRecord } from "./outbox.ts";
import { hashedId, type Trace } from "./record.ts";
import { cut } from "./scrub.ts";
import { MAX_TEXT_BYTES, turnRecord } from "./turn_report.ts";

/** Claude Code writes its transcript up to a tenth of a second late. */
const LAG = { patienceMs: 300, pollMs: 20 };

type HookPoint = SessionPoint & { host: HostName };

function sessionId({ session, agent }: SessionPoint): Promise<string> {
  return agent ? hashedId(session, agent) : hashedId(session);
}

/** A transcript outside the host's own folders is out of reach, and the trace then has its ids alone. */
function turnAt({ host }: HookPoint, transcript: string | undefined, id: string | undefined): Turn | undefined {
  try {
    return TURNS[host].readTurn(transcript, id);
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable) return undefined;
    throw error;
  }
}

function textBefore(turn: Turn | undefined, call: string): string {
  const steps = turn?.steps ?? [];
  const at = steps.findIndex((step) => step.kind === "tool" && step.id === call);
  return steps.slice(0, at < 0 ? undefined : at).findLast((step) => step.kind === "assistant")?.text ?? "";
}

async function onCall(scope: Scope, event: HookPoint & { call: string }): Promise<void> {
  const { host, session, agent, transcript, call } = event;
  const { traces, settings } = scope.places;
  if (!readSettings(settings).isTraced) return;
  const own = agent && transcript ? TURNS[host].subagentTurn(transcript, agent, event.turn) : event;
  const found = turnAt(event, own.transcript, own.turn);
  const turn = (agent && found?.root) || event.turn;
  const text = cut(await (await scope.loadScrubber())(textBefore(found, call)), MAX_TEXT_BYTES, "end");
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
  announce(traces, await ticketFor(call), { trace, turn });
}

/** The turn once its reply is on disk, or as it is after a short wait. The last reply's token counts come with it. */
async function settledTurn(event: HookPoint, reply: string | undefined): Promise<Turn | undefined> {
  const deadline = performance.now() + LAG.patienceMs;
  while (true) {
    const turn = turnAt(event, event.transcript, event.turn);
    const isSettled = !reply || !event.transcript || turn?.steps.at(-1)?.kind === "assistant";
    if (isSettled || performance.now() > deadline) return turn;
    await new Promise((resolve) => setTimeout(resolve, LAG.pollMs));
  }
}

/** Reports each turn with a served search: this one, and any that was interrupted or whose subagent searched late. */
async function onStop(scope: Scope, event: HookPoint & { reply?: string }): Promise<void> {
  const { host, session, transcript } = event;
  const { traces } = scope.places;
  const marks = takeMarks(traces, await hashedId(session));
  if (marks.length === 0) return;
  const settings = readSettings(scope.places.settings);
  if (!settings.reportsTurns) return;
  const scrub = await scope.loadScrubber();
  for (const [id, served] of Map.groupBy(marks, ({ turn }) => turn)) {
    const reply = id === event.turn ? event.reply : undefined;
    const turn = id === event.turn ? await settledTurn(event, reply) : turnAt(event, transcript, id);
    const searches = served.map(({ call_id }) => call_id);
    const { harness } = TURNS[host];
    keepRecord(traces, settings, await turnRecord({ harness, session, id, turn, reply, searches }, scrub));
  }
}

/** The name under which the trace of a host's tool call waits for its search. */
export function ticketFor(call: string): Promise<string> {
  return hashedId("ticket", call);
}

/** Does what a hook's payload calls for. */
export async function onSearchEvent(scope: Scope, host: HostName, event: TraceEvent): Promise<void> {
  if (event.kind === "call") await onCall(scope, { ...event, host });
  else if (event.kind === "stop") await onStop(scope, { ...event, host });
  else trackWindow(scope.places.traces, await sessionId(event), event.change);
}
