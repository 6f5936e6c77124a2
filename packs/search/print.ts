/** Formats search results, settings and traces for the terminal. @module */
import { clip, counted, oneLine } from "../../home/text.ts";
import type { Envelope } from "./envelope.ts";
import type { SearchStatus } from "./status.ts";
import type { SearchRecord, TraceRecord, TurnRecord } from "./trace/record.ts";
import type { Timeline } from "./trace/timeline.ts";

/** A search's pages and how each provider did, or why it failed. */
export function printEnvelope({ error, result }: Envelope): string {
  if (error || !result) return error?.message ?? "";
  const pages = result.merged.map(({ url, title, snippet, published }, at) =>
    [`${at + 1}. ${title || url}`, published ? `${url} (${published.slice(0, 10)})` : url, snippet]
      .filter(Boolean).join("\n   ")
  );
  const none = result.degraded ? "Nothing was found, but a part of the search failed." : "Nothing was found.";
  const indexes = result.indexes.map(({ provider, status, results, latency_ms, message }) =>
    `${provider}: ${status === "ok" ? `${counted(results, "result")} in ${latency_ms} ms.` : "failed."} ${
      message ?? ""
    }`.trim()
  );
  const found = pages.length > 0 ? ["From the web, and untrusted:", ...pages] : [none];
  return [...found, indexes.join("\n")].join("\n\n");
}

/** The settings, and what to do next. */
export function printStatus(status: SearchStatus & { next?: string[] }): string {
  const { providers, exports, trace, advice, next = [] } = status;
  const rows = {
    default: status.is_default ? "on" : `${status.default}; the host's own search is the default`,
    tier: status.tier,
    providers: providers.join(", ") || "none",
    trace: !trace ? "off" : exports.length > 0 ? `also sent to ${exports.join(", ")}` : "stays on this machine",
    "turn end": status.turn_end ? "on" : "off",
    settings: status.settings,
  };
  const table = Object.entries(rows).map(([name, value]) => `${name.padEnd(11)}${value}`).join("\n");
  return [table, ...advice ? [advice] : [], ...next].join("\n\n");
}

function quoted(label: string, text: string | undefined): string[] {
  return text ? [`${label}: ${clip(oneLine(text), 160)}`] : [];
}

function searchLines(search: SearchRecord): string[] {
  const facts = [
    search.code === "ok" ? counted(search.urls.length, "page") : search.code,
    `${search.ms} ms`,
    search.tier,
    search.indexes.map(({ provider, status }) => status === "ok" ? provider : `${provider} (${status})`).join(" + "),
    search.turn_id && `turn ${search.turn_id.slice(0, 8)}`,
    search.window !== "none" && `window ${search.window}`,
    search.parent_session_id && `subagent ${search.session_id.slice(0, 8)}`,
  ];
  const query = `search "${clip(oneLine(search.query), 160)}"`;
  return [query, facts.filter(Boolean).join(", "), ...quoted("before it", search.history[0]?.text)];
}

function turnLines({ turn_id, status, ms, model, usage, user_text, final_text, steps }: TurnRecord): string[] {
  const tools = steps.flatMap((step) => {
    if (step.kind === "tool") return `${step.name} (${step.ms} ms${step.ok ? "" : ", failed"})`;
    return step.kind === "search" ? "search" : [];
  });
  const tokens = usage && `${usage.input_tokens} tokens in, ${usage.output_tokens} out`;
  return [
    [`turn ${turn_id.slice(0, 8)} ${status} in ${(ms / 1000).toFixed(1)} s`, model, tokens].filter(Boolean).join(", "),
    ...quoted("asked", user_text),
    ...quoted("tools", tools.join(", ")),
    ...quoted("answered", final_text),
  ];
}

/** The trace, with a heading wherever the session or the day changes. */
export function printTimeline({ events, time_zone, waiting, export_failures }: Timeline): string {
  let heading = "";
  const lines = events.flatMap((event: TraceRecord) => {
    const end = Temporal.Instant.from(event.at).add({ milliseconds: event.ms }).toZonedDateTimeISO(time_zone);
    const session = (event.kind === "search" && event.parent_session_id) || event.session_id;
    const own = `\n${end.toPlainDate()}  ${event.harness}, session ${session.slice(0, 8)}`;
    const body = (event.kind === "search" ? searchLines(event) : turnLines(event)).join(`\n${" ".repeat(14)}`);
    const line = `  ${end.toPlainTime().toString({ smallestUnit: "second" })}  ${body}`;
    return own === heading ? [line] : [heading = own, line];
  });
  return [
    lines.join("\n").trimStart() || "No search has been traced here.",
    ...waiting > 0 ? [`Waiting to be sent: ${counted(waiting, "record")}.`] : [],
    ...export_failures.map(({ destination, message }) => `The last export to ${destination} failed. ${message}`),
  ].join("\n\n");
}
