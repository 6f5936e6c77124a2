/** Decides which requests the server answers. @module */
import { timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";

/** How long a browser has to start and use the ticket. */
const TICKET_MS = 120_000;
const NO_KEY = "This address lacks the dashboard's key, which is new at each start. " +
  "Open the address that `kevin dashboard --serve` printed.";

/** Makes a key of 192 random bits. It is the first part of every URL, since a cookie would go to every local port. */
export function newKey(): string {
  return crypto.getRandomValues(new Uint8Array(24)).toHex();
}

function hasKey(pathname: string, key: string): boolean {
  const [given, wanted] = [pathname.split("/")[1] ?? "", key].map((text) => new TextEncoder().encode(text));
  return given!.length === wanted!.length && timingSafeEqual(given!, wanted!);
}

/** Why a request is refused as another site's, if it is. */
function refusalOf({ method, headers }: Request, port: number): string | undefined {
  // A web page can make its own name lead to this machine, but its requests then carry that name.
  const host = headers.get("host") ?? "";
  if (![`127.0.0.1:${port}`, `localhost:${port}`].includes(host)) {
    return "The dashboard answers only at its own address.";
  }
  const origin = headers.get("origin");
  const needsOrigin = !["GET", "HEAD"].includes(method) || headers.has("upgrade");
  if ((needsOrigin || origin !== null) && origin !== `http://${host}`) {
    return "The dashboard answers only its own pages.";
  }
}

/**
 * Refuses a request that lacks the key, or has another site's `Host` or `Origin`. The `ticket` leads to the key, but
 * only once and only soon after the start. It is for a browser's arguments, which every user of the machine can read.
 */
export function gate(key: string, ticket: string, port: () => number, policy: string): MiddlewareHandler {
  let ticketExpires = Date.now() + TICKET_MS;
  return async (context, next) => {
    const { pathname } = new URL(context.req.url);
    const refusal = refusalOf(context.req.raw, port());
    if (refusal) context.res = context.text(refusal, 403);
    else if (hasKey(pathname, key)) await next();
    else if (hasKey(pathname, ticket) && Date.now() < ticketExpires) {
      ticketExpires = 0;
      context.res = context.redirect(`/${key}/`);
    } else context.res = context.text(NO_KEY, 403);
    if (context.res.status === 101) return;
    const headers = {
      "Content-Security-Policy": `${policy}; frame-ancestors 'none'`,
      "Cache-Control": "no-store",
      "Referrer-Policy": "same-origin",
      "X-Content-Type-Options": "nosniff",
      "X-DNS-Prefetch-Control": "off",
      "Cross-Origin-Opener-Policy": "same-origin",
      "Cross-Origin-Resource-Policy": "same-origin",
    };
    for (const [name, value] of Object.entries(headers)) context.header(name, value);
  };
}
