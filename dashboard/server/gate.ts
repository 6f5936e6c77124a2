/** Decides which requests the server answers. @module */
import { timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";

/** Makes a key of 192 random bits. It is the first part of every URL, since a cookie would go to every local port. */
export function newKey(): string {
  return crypto.getRandomValues(new Uint8Array(24)).toHex();
}

function hasKey(pathname: string, key: string): boolean {
  const [given, wanted] = [pathname.split("/")[1] ?? "", key].map((text) => new TextEncoder().encode(text));
  return given!.length === wanted!.length && timingSafeEqual(given!, wanted!);
}

/** Why a request is refused, if it is. */
function refusalOf({ url, method, headers }: Request, key: string, port: number): string | undefined {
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
  if (!hasKey(new URL(url).pathname, key)) {
    return "This address lacks the dashboard's key, which is new at each start. " +
      "Open the address that `kevin dashboard --serve` printed.";
  }
}

/** Refuses a request that lacks the key, or has another site's `Host` or `Origin`. */
export function gate(key: string, port: () => number, policy: string): MiddlewareHandler {
  return async (context, next) => {
    const refusal = refusalOf(context.req.raw, key, port());
    if (refusal) context.res = context.text(refusal, 403);
    else await next();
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
