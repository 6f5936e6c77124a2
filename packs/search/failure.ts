/** The ways in which a search fails, as the envelope names them. @module */
import { KevinError } from "../../home/error.ts";

/** The values of the envelope's `status`. Each one's index is the command's exit code. */
export const ENVELOPE_STATUSES = ["ok", "transport_error", "usage_error", "client_error", "server_error"] as const;

export type EnvelopeStatus = typeof ENVELOPE_STATUSES[number];

/** What the caller should do next. Only `retry` is retryable. */
export type NextStep = "none" | "retry" | "fix_input" | "connect" | "login" | "check_access" | "report";

const FAILURE_KINDS = {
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
} as const satisfies Record<string, [EnvelopeStatus, NextStep]>;

/** The code of a failure that is not the caller's mistake. */
export type FailureCode = keyof typeof FAILURE_KINDS;

/** The code of a caller's mistake. */
type UsageCode =
  | `invalid_${string}`
  | "input_too_large"
  | "unsupported_version"
  | "unknown_field"
  | "missing_query"
  | "empty_query"
  | "unexpected_argument"
  | "key_origin_mismatch"
  | "use_web_search";

/** The status and `Retry-After` of a provider's error response. */
export interface HttpDetail {
  http_status?: number;
  retry_after_ms?: number;
}

/** The failure of a whole search, or of one provider. */
export class SearchFailure extends KevinError {
  readonly status: EnvelopeStatus;
  readonly action: NextStep;

  constructor(readonly code: FailureCode | UsageCode, message: string, readonly detail: HttpDetail = {}) {
    super(message);
    [this.status, this.action] = FAILURE_KINDS[code as FailureCode] ?? ["usage_error", "fix_input"];
  }
}
