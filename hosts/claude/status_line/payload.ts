import { type JsonObject, textIn, valueAt } from "../../../home/json_value.ts";

/** The use of one of a subscription's rate limits. */
export interface RateLimit {
  percent: number;
  /** When the limit resets, in milliseconds since the epoch. */
  resetsAt?: number;
}

/** What Claude Code reports about a session. A value that it has not measured yet is absent. */
export interface SessionStatus {
  model?: string;
  effort?: string;
  folder?: string;
  contextPercent?: number;
  dollars?: number;
  elapsedMs?: number;
  fiveHour?: RateLimit;
  weekly?: RateLimit;
}

function textAt(payload: JsonObject, ...keys: string[]): string | undefined {
  return textIn(valueAt(payload, ...keys));
}

function amountAt(payload: JsonObject, ...keys: string[]): number | undefined {
  const value = valueAt(payload, ...keys);
  return typeof value === "number" && value >= 0 && value <= Number.MAX_SAFE_INTEGER ? value : undefined;
}

function limitAt(payload: JsonObject, window: string): RateLimit | undefined {
  const percent = amountAt(payload, "rate_limits", window, "used_percentage");
  const seconds = amountAt(payload, "rate_limits", window, "resets_at");
  return percent === undefined ? undefined : { percent, resetsAt: seconds && seconds * 1000 };
}

/** Reads the payload of Claude Code's status line. A field that is null, or of another type, counts as missing. */
export function readStatus(payload: JsonObject): SessionStatus {
  return {
    model: textAt(payload, "model", "display_name") ?? textAt(payload, "model", "id"),
    effort: textAt(payload, "effort", "level"),
    folder: textAt(payload, "workspace", "current_dir") ?? textAt(payload, "cwd"),
    contextPercent: amountAt(payload, "context_window", "used_percentage"),
    dollars: amountAt(payload, "cost", "total_cost_usd"),
    elapsedMs: amountAt(payload, "cost", "total_duration_ms"),
    fiveHour: limitAt(payload, "five_hour"),
    weekly: limitAt(payload, "seven_day"),
  };
}
