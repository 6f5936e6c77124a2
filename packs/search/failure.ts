/** The ways in which a search fails, as the envelope names them. @module */
import { KevinError } from "../../home/error.ts";

/** Each `status` of the envelope. Its position is the exit status. */
export const STATUSES = ["ok", "transport_error", "usage_error", "client_error", "server_error"] as const;

/** A `status` of the envelope. */
export type Status = typeof STATUSES[number];

/** What the caller should do next. Only `retry` is retryable. */
export type NextStep = "none" | "retry" | "fix_input" | "connect" | "login" | "check_access" | "report";

const KINDS = {
  search_timeout: ["transport_error", "retry"],
  transport_failed: ["transport_error", "retry"],
  canceled: ["transport_error", "none"],
  config_unreadable: ["transport_error", "fix_input"],
  internal_error: ["transport_error", "report"],
  not_connected: ["client_error", "connect"],
  unauthorized: ["client_error", "login"],
  forbidden: ["client_error", "check_access"],
  rate_limited: ["client_error", "retry"],
  invalid_request: ["client_error", "fix_input"],
  quota_exhausted: ["client_error", "report"],
  refused: ["client_error", "report"],
  provider_unavailable: ["server_error", "retry"],
  unusable_reply: ["server_error", "report"],
} as const satisfies Record<string, [Status, NextStep]>;

/** The code of a failure that is not the caller's mistake. */
export type FailureCode = keyof typeof KINDS;

/** The code of a caller's mistake. */
export type UsageCode =
  | `invalid_${string}`
  | "input_too_large"
  | "unsupported_version"
  | "unknown_field"
  | "missing_query"
  | "empty_query"
  | "unexpected_argument"
  | "key_origin_mismatch"
  | "use_web_search";

/** What a provider's reply said besides its message. */
export interface HttpDetail {
  http_status?: number;
  retry_after_ms?: number;
}

/** A search, or one provider's part in it, that failed. */
export class SearchFailure extends KevinError {
  readonly status: Status;
  readonly action: NextStep;

  constructor(readonly code: FailureCode | UsageCode, message: string, readonly detail: HttpDetail = {}) {
    super(message);
    [this.status, this.action] = KINDS[code as FailureCode] ?? ["usage_error", "fix_input"];
  }
}
