/** What GitHub's documentation says to wait after a secondary limit that names no time. */
const DEFAULT_WAIT_MS = 60_000;

/** How long to wait, in milliseconds, when a failed reply is a primary or secondary rate limit. */
export function rateLimitWait({ status, headers }: Response, message: string): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  const seconds = (name: string): number | undefined =>
    /^\d{1,10}$/.test(headers.get(name) ?? "") ? Number(headers.get(name)) : undefined;
  const [after, reset] = [seconds("retry-after"), seconds("x-ratelimit-reset")];
  if (after !== undefined) return after * 1000;
  if (seconds("x-ratelimit-remaining") === 0 && reset !== undefined) {
    // The reset is by GitHub's clock, which this machine's may not match.
    return Math.max(1000, reset * 1000 - (Date.parse(headers.get("date") ?? "") || Date.now()));
  }
  return status === 429 || /rate limit/i.test(message) ? DEFAULT_WAIT_MS : undefined;
}
