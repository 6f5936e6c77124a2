/** Sends HTTP requests with a timeout, and reads their bodies up to a limit. @module */
import { readBody } from "../home/bounded_read.ts";
import { KevinError } from "../home/error.ts";
import { fetchFailure } from "../home/network.ts";

/** The timeout covers reading the body too. */
const TIMEOUT_SECONDS = 60;

/** A response body, or as much of it as was kept. */
export interface BodyText {
  text: string;
  /** The end at which text is missing. */
  cut?: "start" | "end";
}

async function withNetworkErrors<T>(url: URL, exchange: () => Promise<T>): Promise<T> {
  try {
    return await exchange();
  } catch (error) {
    const isTimeout = error instanceof DOMException && error.name === "TimeoutError";
    const isCancelled = error instanceof DOMException && !isTimeout;
    if (isCancelled || error instanceof Deno.errors.NotCapable) throw error;
    const cause = isTimeout ? `it took over ${TIMEOUT_SECONDS} s` : fetchFailure(error, url);
    throw new KevinError(
      `The request to ${url.origin} did not finish: ${cause}. ` +
        "If it was to change something, check whether it did before you send it again.",
    );
  }
}

/**
 * Sends a request without following redirects, because only the caller knows which headers are safe to forward.
 * `cancelled` also stops the reading of the body.
 */
export function sendRequest(
  url: URL,
  init: Pick<RequestInit, "method" | "headers" | "body">,
  cancelled: AbortSignal,
): Promise<Response> {
  const signal = AbortSignal.any([cancelled, AbortSignal.timeout(TIMEOUT_SECONDS * 1000)]);
  return withNetworkErrors(url, () => fetch(url, { ...init, redirect: "manual", signal }));
}

/** The `Location` header, if the response is a redirect. */
export function redirectLocation(response: Response): string | undefined {
  return [301, 302, 303, 307, 308].includes(response.status) && response.headers.get("location") || undefined;
}

/** Reads a body as UTF-8, keeping its first or last `limit` characters. */
export function readBodyText(response: Response, limit: number, keep: "first" | "last" = "first"): Promise<BodyText> {
  return withNetworkErrors(new URL(response.url), async () => {
    // No character takes more than three bytes, so a body that is cut here is also over the limit below.
    const text = new TextDecoder().decode((await readBody(response, 3 * (limit + 2), keep)).bytes);
    if (text.length <= limit) return { text };
    return keep === "first" ? { text: text.slice(0, limit), cut: "end" } : { text: text.slice(-limit), cut: "start" };
  });
}
