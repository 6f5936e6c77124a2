/** Encodes records as OTLP/HTTP JSON, following OpenTelemetry's conventions for generative AI. @module */
import { VERSION } from "../../../home/version.ts";
import type { SearchRecord, TraceRecord, TurnRecord } from "./record.ts";

type Attributes = Record<string, string | number | boolean | undefined>;

interface Span {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  name: string;
  kind: number;
  at: string;
  ms: number;
  attributes: Attributes;
  error?: string;
}

const [INTERNAL, CLIENT] = [1, 3];
const ERROR = 2;

function encodeAttributes(attributes: Attributes): object[] {
  return Object.entries(attributes).filter(([, value]) => value !== undefined).map(([key, value]) => ({
    key,
    value: typeof value === "number"
      ? { intValue: String(Math.round(value)) }
      : { [typeof value === "boolean" ? "boolValue" : "stringValue"]: value },
  }));
}

function encodeSpan({ at, ms, attributes, error, ...identity }: Span): object {
  const nanoseconds = (offset: number): string => String(BigInt(Math.round(Date.parse(at) + offset)) * 1_000_000n);
  return {
    ...identity,
    startTimeUnixNano: nanoseconds(0),
    endTimeUnixNano: nanoseconds(ms),
    attributes: encodeAttributes({ ...attributes, "error.type": error }),
    status: error ? { code: ERROR } : {},
  };
}

/** Span ids derive from the hashed ids, so the search and the Stop hook compute the same one independently. */
function turnSpanId(turn: string): string {
  return turn.slice(16);
}

function searchSpan(search: SearchRecord, hasTurnSpan: boolean): Span {
  const { turn_id, call_id, indexes } = search;
  const source = indexes.map(({ provider }) => provider).join(",");
  return {
    traceId: turn_id ?? call_id,
    spanId: call_id.slice(0, 16),
    parentSpanId: turn_id && hasTurnSpan ? turnSpanId(turn_id) : undefined,
    name: `retrieval ${source}`,
    kind: CLIENT,
    at: search.at,
    ms: search.ms,
    error: search.code === "ok" ? undefined : search.code,
    attributes: {
      "gen_ai.operation.name": "retrieval",
      "gen_ai.data_source.id": source,
      "gen_ai.conversation.id": search.session_id,
      "gen_ai.retrieval.query.text": search.query,
      "kevin.harness": search.harness,
      "kevin.parent_session_id": search.parent_session_id,
      "kevin.call_id": call_id,
      "kevin.window": search.window,
      "kevin.seq": search.seq,
      "kevin.tier": search.tier,
      "kevin.results": search.urls.length,
      "kevin.assistant_text": search.history[0]?.text,
      ...Object.fromEntries(indexes.map(({ provider, status }) => [`kevin.provider.${provider}`, status])),
    },
  };
}

function turnSpans(turn: TurnRecord): Span[] {
  const { turn_id: traceId, harness, status } = turn;
  const message = (role: string, content: string | undefined, more = {}): string | undefined =>
    content && JSON.stringify([{ role, parts: [{ type: "text", content }], ...more }]);
  const tools = turn.steps.filter((step) => step.kind === "tool").map(({ name, at, ms, ok }, index): Span => ({
    traceId,
    spanId: traceId.slice(0, 12) + (index + 1).toString(16).padStart(4, "0"),
    parentSpanId: turnSpanId(traceId),
    name: `execute_tool ${name}`,
    kind: INTERNAL,
    at: at ?? turn.at,
    ms,
    error: ok ? undefined : "tool_error",
    attributes: { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name },
  }));
  return [{
    traceId,
    spanId: turnSpanId(traceId),
    name: `invoke_agent ${harness}`,
    kind: INTERNAL,
    at: turn.at,
    ms: turn.ms,
    error: status === "completed" ? undefined : status,
    attributes: {
      "gen_ai.operation.name": "invoke_agent",
      "gen_ai.agent.name": harness,
      "gen_ai.conversation.id": turn.session_id,
      "gen_ai.request.model": turn.model,
      "gen_ai.usage.input_tokens": turn.usage?.input_tokens,
      "gen_ai.usage.output_tokens": turn.usage?.output_tokens,
      "gen_ai.input.messages": message("user", turn.user_text),
      "gen_ai.output.messages": message("assistant", turn.final_text, { finish_reason: "stop" }),
      "kevin.truncated": turn.truncated ?? turn.user_truncated,
    },
  }, ...tools];
}

/** The body of one export. If `reportsTurns` is true, a search's span names its turn's span as its parent. */
export function otlpBody(records: TraceRecord[], reportsTurns: boolean): object {
  const spans = records.flatMap((record) =>
    record.kind === "turn" ? turnSpans(record) : searchSpan(record, reportsTurns)
  );
  return {
    resourceSpans: [{
      resource: { attributes: encodeAttributes({ "service.name": "kevin", "service.version": VERSION }) },
      scopeSpans: [{ scope: { name: "kevin.search" }, spans: spans.map(encodeSpan) }],
    }],
  };
}
