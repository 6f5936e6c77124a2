/** One HTTP exchange, bounded in time and size. @module */
import { readBody } from "../home/bounded_read.ts";
import { KevinError } from "../home/error.ts";

/** How long a request may take, with its body. */
const TIMEOUT_SECONDS = 60;

/** A reply's body, or as much of it as was kept. */
export interface Body {
  text: string;
  /** The end at which text is missing. */
  cut?: "start" | "end";
}

async function explained<T>(origin: string, exchange: () => Promise<T>): Promise<T> {
  try {
    return await exchange();
  } catch (error) {
    const isLate = error instanceof DOMException && error.name === "TimeoutError";
    if (!isLate && !(error instanceof TypeError)) throw error;
    // Deno's own message repeats the URL, which may be a signed one.
    const cause = (error.cause instanceof Error ? error.cause : error).message.split(": ").at(-1);
    throw new KevinError(
      `The request to ${origin} did not finish: ${isLate ? `it took over ${TIMEOUT_SECONDS} s` : cause}. ` +
        "If it was to change something, check whether it did before you send it again.",
    );
  }
}

/** Sends a request. It follows no redirect: only the caller knows which headers may go along. */
export function send(url: URL, init: Pick<RequestInit, "method" | "headers" | "body">): Promise<Response> {
  const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  return explained(url.origin, () => fetch(url, { ...init, redirect: "manual", signal }));
}

/** Where a reply redirects to, as written. */
export function redirectOf(response: Response): string | undefined {
  return [301, 302, 303, 307, 308].includes(response.status) && response.headers.get("location") || undefined;
}

/** Reads a body as UTF-8, keeping its first or last `limit` characters. */
export function readBodyText(response: Response, limit: number, keep: "first" | "last" = "first"): Promise<Body> {
  return explained(new URL(response.url).origin, async () => {
    // No character takes more than three bytes, so a body that is cut here is also over the limit below.
    const text = new TextDecoder().decode((await readBody(response, 3 * (limit + 2), keep)).bytes);
    if (text.length <= limit) return { text };
    return keep === "first" ? { text: text.slice(0, limit), cut: "end" } : { text: text.slice(-limit), cut: "start" };
  });
}
