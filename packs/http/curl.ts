import { KevinError, UsageError } from "../../home/error.ts";
import { REDACTED } from "../../home/redaction/span.ts";
import { clip } from "../../home/text.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { coversUrl, webUrl } from "../host_list.ts";
import { readBodyText, redirectLocation, sendRequest } from "../request.ts";
import { sentSecretRedactor } from "../sent_secrets.ts";
import { redactedBody, replyRedactor, type TextChunk, untrustedChunk } from "../untrusted_text.ts";
import { type PreparedHeaders, prepareHeaders, SECRET_PLACEHOLDER } from "./headers.ts";
import { reachableHosts } from "./settings.ts";

const MAX_REDIRECTS = 5;
const MAX_BODY_CHARACTERS = 1024 * 1024;

interface CurlRequest {
  url: string;
  method: string;
  headers: Record<string, string>;
  body?: string;
  offset: number;
}

/** The final response. `content` is its body, and `headers` holds its URL and headers. */
interface CurlReply extends TextChunk {
  status: number;
  headers: string;
  redirects: number;
  note?: string;
}

type Exchange = { response: Response; redirects: number; note?: string };

async function followRedirects(
  first: URL,
  request: CurlRequest,
  headers: PreparedHeaders,
  hosts: string[],
  signal: AbortSignal,
): Promise<Exchange> {
  const scrub = sentSecretRedactor(headers.secrets);
  let { method, body } = request;
  let hasLeftOrigin = false;
  for (let url = first, redirects = 0;; redirects++) {
    const response = await sendRequest(url, {
      method,
      body,
      headers: hasLeftOrigin ? headers.crossOrigin : headers.sameOrigin,
    }, signal);
    const location = redirectLocation(response);
    if (location === undefined) return { response, redirects };
    const stop = (why: string): Exchange => ({ response, redirects, note: `The redirect was not followed: ${why}.` });
    const next = webUrl(location, url);
    if (redirects === MAX_REDIRECTS) return stop(`there were ${MAX_REDIRECTS} before it`);
    if (!next || !coversUrl(hosts, next)) return stop("it leads to a host that is not on the user's list");
    if (response.status === 303 ? method !== "HEAD" : response.status < 303 && method === "POST") {
      [method, body] = ["GET", undefined];
    }
    hasLeftOrigin ||= next.origin !== first.origin;
    if (hasLeftOrigin && scrub(next.href) !== next.href) return stop("it would carry the secret to another origin");
    if (hasLeftOrigin && !["GET", "HEAD"].includes(method)) {
      return stop(`the ${method} was approved for ${first.origin} only`);
    }
    await response.body?.cancel();
    url = next;
  }
}

function checkedUrl({ url: address, method, body }: CurlRequest, hosts: string[]): URL {
  const url = webUrl(address);
  if (!url) throw new UsageError("The URL must start with https:// or http://, and hold no user name or password.");
  if (`${address} ${body}`.match(SECRET_PLACEHOLDER)) throw new UsageError("A secret can be named in a header only.");
  if (body !== undefined && ["GET", "HEAD"].includes(method)) throw new UsageError(`A ${method} request has no body.`);
  if (coversUrl(hosts, url)) return url;
  throw new KevinError(
    `Nothing was sent: ${url.host} is not on the user's list of hosts. ` +
      `They can run \`kevin pack http allow ${url.host}\` in a terminal, then restart the session.`,
  );
}

/** Sends one request to a listed host, and follows its redirects among listed hosts. */
export async function curl(home: HomeWithPolicy, request: CurlRequest, signal: AbortSignal): Promise<CurlReply> {
  const hosts = reachableHosts(home.policy);
  const url = checkedUrl(request, hosts);
  const headers = prepareHeaders(home, url, request.headers);
  const redact = await replyRedactor(home, headers.secrets);
  try {
    const { response, redirects, note } = await followRedirects(url, request, headers, hosts, signal);
    const body = await readBodyText(response, MAX_BODY_CHARACTERS);
    const text = body.text.includes("\0") ? "[The body is not text.]" : await redactedBody(body, redact);
    const lines = [...response.headers].map(([name, value]) => `${name}: ${name === "set-cookie" ? REDACTED : value}`);
    const head = await redact([response.url, ...lines].join("\n"));
    return {
      status: response.status,
      headers: untrustedChunk(head, url.origin, { offset: 0 }, 5000).content,
      ...untrustedChunk(text, url.origin, request),
      redirects,
      note,
    };
  } catch (error) {
    signal.throwIfAborted();
    // After a redirect, the message may hold an address that the remote server chose.
    if (error instanceof Error) error.message = clip(await redact(error.message), 1000);
    throw error;
  }
}
