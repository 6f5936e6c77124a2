/** Sends JSON requests to search providers and trace endpoints, with a size limit and no redirects. @module */
import { readBody } from "../../home/bounded_read.ts";
import type { Json } from "../../home/json.ts";
import { fetchFailure } from "../../home/network.ts";
import { REDACTED } from "../../home/redaction/span.ts";
import { SearchFailure } from "./failure.ts";

const MAX_REPLY_BYTES = 32 * 1024 * 1024;

/** A GET, or a POST if it has a body. */
export interface JsonRequest {
  url: string;
  headers?: Record<string, string>;
  body?: object;
  /** A key to redact from the response, because an error message may quote it. */
  secret?: string;
}

/** A response with any status. */
export interface JsonResponse {
  status: number;
  headers: Headers;
  /** `undefined` when the body is not JSON, like a gateway's error page. */
  json?: Json;
}

async function bodyOf(response: Response): Promise<string> {
  const { bytes, isCut } = await readBody(response, MAX_REPLY_BYTES);
  if (isCut) throw new SearchFailure("unusable_reply", "Its reply is over 32 MiB.", { http_status: response.status });
  return new TextDecoder().decode(bytes);
}

function transportFailure(error: unknown, url: URL, signal: AbortSignal): SearchFailure {
  const { host } = url;
  if (error instanceof SearchFailure) return error;
  if (error instanceof Deno.errors.NotCapable) {
    return new SearchFailure("config_unreadable", `${host} was added after this session began. Restart the session.`);
  }
  if (signal.reason?.name === "TimeoutError") {
    return new SearchFailure("search_timeout", `${host} did not answer in time.`);
  }
  if (signal.aborted) return new SearchFailure("canceled", "The search was cancelled.");
  return new SearchFailure("transport_failed", `Cannot reach ${host}: ${fetchFailure(error, url)}.`);
}

/** Sends a request. A redirect is returned as it is, since following it would take the key or the query elsewhere. */
export async function fetchJson(
  { url, headers, body, secret }: JsonRequest,
  signal: AbortSignal,
): Promise<JsonResponse> {
  let response: Response, text: string;
  try {
    response = await fetch(url, {
      method: body ? "POST" : "GET",
      headers: { accept: "application/json", ...body && { "content-type": "application/json" }, ...headers },
      body: body && JSON.stringify(body),
      redirect: "manual",
      signal,
    });
    text = await bodyOf(response);
  } catch (error) {
    throw transportFailure(error, new URL(url), signal);
  }
  const reply = { status: response.status, headers: response.headers };
  // A key under 8 characters is a placeholder, and redacting it would damage ordinary words.
  const hides = secret !== undefined && secret.length >= 8 && text.includes(secret);
  const hide = (_: string, value: Json): Json =>
    typeof value === "string" ? value.replaceAll(secret!, REDACTED) : value;
  try {
    return { ...reply, json: JSON.parse(text, hides ? hide : undefined) };
  } catch {
    return reply;
  }
}

/** How long a reply asks the caller to wait. `Retry-After` holds seconds or a date. */
export function retryAfterMs({ headers }: JsonResponse): number | undefined {
  const text = headers.get("retry-after")?.trim() ?? "";
  const wait = /^\d+(?:\.\d+)?$/.test(text) ? Number(text) * 1000 : Date.parse(text) - Date.now();
  return Number.isFinite(wait) ? Math.max(0, Math.round(wait)) : undefined;
}
