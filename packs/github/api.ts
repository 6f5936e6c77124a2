/** A client for GitHub's REST API. It sends the token only to the base URL's origin. @module */
import { KevinError } from "../../home/error.ts";
import { isObject, parseJson } from "../../home/json.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { clip, untrusted } from "../../home/text.ts";
import { VERSION } from "../../home/version.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { webUrl } from "../host_list.ts";
import { readBodyText, redirectLocation, sendRequest } from "../request.ts";
import { headerSecret, replyRedactor } from "../untrusted_text.ts";
import { API_VARIABLE, apiUrl, logHosts, TOKEN_SECRET } from "./settings.ts";

const MAX_JSON_CHARACTERS = 16 * 1024 * 1024;
const MAX_ATTEMPTS = 4;
const MAX_PAGES = 30;
/** A call waits this long for a rate limit to end. If the limit lasts longer, the call fails. */
const MAX_WAIT_MS = 10_000;
/** The wait that GitHub's documentation asks for when a secondary rate limit gives no time. */
const DEFAULT_WAIT_MS = 60_000;

const ADVICE: Record<number, string> = {
  401: `The token is wrong or has expired. The user can run \`kevin secret set ${TOKEN_SECRET}\`.`,
  403: "The token lacks the permission for this.",
  404: "Either it does not exist, or the token cannot see it.",
};

/** When each token's rate limit ends. GitHub may ban a client that keeps sending requests before then. */
const limitedUntil = new Map<string, number>();

/** What is needed to call the API for one repository. */
export interface ApiClient {
  /** `owner/name`. */
  repo: string;
  base: URL;
  token: string;
  logHosts: string[];
  redact: Redact;
  /** Aborts when the call is cancelled. */
  signal: AbortSignal;
}

/** An error response from GitHub. */
export class GitHubError extends KevinError {
  constructor(readonly status: number, message: string) {
    super(message);
  }
}

/** Makes a client for a repository from the home's settings and stored token. */
export async function openClient(home: HomeWithPolicy, repo: string, signal: AbortSignal): Promise<ApiClient> {
  const base = apiUrl(home.policy);
  if (!base) {
    throw new KevinError(
      `${API_VARIABLE} is not an https URL. The user can correct it with \`kevin pack github url\`.`,
    );
  }
  const token = headerSecret(home, TOKEN_SECRET);
  return { repo, base, token, signal, logHosts: logHosts(home.policy), redact: await replyRedactor(home, [token]) };
}

/** The URL of a resource in the repository. Path segments and query values are percent-encoded. */
export function endpoint(
  api: ApiClient,
  path: (string | number)[],
  query: Record<string, string | undefined> = {},
): URL {
  const url = new URL(["repos", ...api.repo.split("/"), ...path].map(encodeURIComponent).join("/"), api.base);
  for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
  return url;
}

async function errorMessage(api: ApiClient, response: Response): Promise<string> {
  const body = parseJson((await readBodyText(response, 1024 * 1024)).text);
  const text = isObject(body) ? [body.message, body.errors && JSON.stringify(body.errors)].join(" ").trim() : "";
  return clip(await api.redact(text), 1000);
}

/** How many milliseconds to wait, or `undefined` if the error response is not a rate limit. */
function rateLimitWait({ status, headers }: Response, message: string): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  const seconds = (name: string): number | undefined =>
    /^\d{1,10}$/.test(headers.get(name) ?? "") ? Number(headers.get(name)) : undefined;
  const [after, reset] = [seconds("retry-after"), seconds("x-ratelimit-reset")];
  if (after !== undefined) return after * 1000;
  if (seconds("x-ratelimit-remaining") === 0 && reset !== undefined) {
    // The reset time uses GitHub's clock, which may differ from this machine's.
    return Math.max(1000, reset * 1000 - (Date.parse(headers.get("date") ?? "") || Date.now()));
  }
  return status === 429 || /rate limit/i.test(message) ? DEFAULT_WAIT_MS : undefined;
}

function limitError(until: number): KevinError {
  const [time, seconds] = [new Date(until).toISOString().slice(0, 19), Math.ceil((until - Date.now()) / 1000)];
  return new KevinError(`GitHub's rate limit is reached. Try again in ${seconds} s, at ${time}Z, and not before.`);
}

/** Waits, but not past a cancellation. The request that follows is then not sent. */
async function pause(ms: number, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  const { promise, resolve } = Promise.withResolvers();
  const timer = setTimeout(resolve, ms);
  signal.addEventListener("abort", resolve, { once: true });
  await promise;
  clearTimeout(timer);
}

/** Sends a GET, or a POST if there is a body. Returns a successful response or a redirect to another origin. */
export async function callApi(
  api: ApiClient,
  url: URL,
  options: { accept?: string; body?: object } = {},
): Promise<Response> {
  const account = `${api.base.origin} ${api.token}`;
  const body = options.body && JSON.stringify(options.body);
  const headers = {
    "accept": options.accept ?? "application/vnd.github+json",
    "authorization": `Bearer ${api.token}`,
    "user-agent": `kevin/${VERSION}`,
    "x-github-api-version": "2022-11-28",
    ...body && { "content-type": "application/json" },
  };
  for (let attempt = 1;; attempt++) {
    if (url.origin !== api.base.origin) {
      throw new KevinError(`GitHub's reply points away from ${api.base.origin}. The token was not sent there.`);
    }
    const until = limitedUntil.get(account) ?? 0;
    if (until - Date.now() > MAX_WAIT_MS) throw limitError(until);
    if (until > Date.now()) await pause(until - Date.now(), api.signal);
    const response = await sendRequest(url, { method: body ? "POST" : "GET", headers, body }, api.signal);
    if (response.ok) return response;
    const location = redirectLocation(response);
    const next = location === undefined ? undefined : webUrl(location, url);
    if (next && next.origin !== api.base.origin) return response;
    const message = await errorMessage(api, response);
    const wait = rateLimitWait(response, message);
    if (wait !== undefined) {
      limitedUntil.set(account, Date.now() + wait);
      if (attempt === MAX_ATTEMPTS) throw limitError(Date.now() + wait);
    } else if (next && attempt < MAX_ATTEMPTS && (!body || response.status >= 307)) url = next;
    else {
      const lines = [
        `GitHub answered ${response.status}.`,
        ADVICE[response.status],
        message && untrusted(message, "GitHub"),
      ];
      throw new GitHubError(response.status, lines.filter(Boolean).join(" "));
    }
  }
}

/** Throws if the response from `callApi` is a redirect to another origin. */
export async function requireApiResponse(api: ApiClient, response: Response): Promise<Response> {
  if (response.ok) return response;
  await response.body?.cancel();
  throw new KevinError(`GitHub redirects away from ${api.base.origin}. The token was not sent there.`);
}

export async function responseJson<T>(api: ApiClient, response: Response): Promise<T> {
  const value = parseJson((await readBodyText(await requireApiResponse(api, response), MAX_JSON_CHARACTERS)).text);
  if (typeof value === "object" && value !== null) return value as T;
  throw new KevinError(`${api.base} did not answer with JSON. The user can check it with \`kevin pack github url\`.`);
}

/** Fetches one resource of the repository as JSON. */
export async function fetchOne<T>(api: ApiClient, ...path: (string | number)[]): Promise<T> {
  return responseJson(api, await callApi(api, endpoint(api, path)));
}

/** The first items of a list, and whether there are more. */
export interface ListResult<T> {
  items: T[];
  more: boolean;
}

/** Fetches a list by following its `next` links. If each page is an object, `key` names the list in it. */
export async function fetchList<T>(
  api: ApiClient,
  first: URL,
  { limit = 1000, key, keep = () => true }: { limit?: number; key?: string; keep?: (item: T) => boolean } = {},
): Promise<ListResult<T>> {
  const items: T[] = [];
  let url: URL | undefined = new URL(first);
  url.searchParams.set("per_page", String(Math.min(100, Math.max(30, limit))));
  for (let pages = 0; url && items.length < limit && pages < MAX_PAGES; pages++) {
    const response = await callApi(api, url);
    const page = await responseJson<Record<string, T[]>>(api, response);
    const found = key ? page[key] : page;
    if (!Array.isArray(found)) throw new KevinError(`${api.base} did not answer with a list. Is it GitHub's API?`);
    items.push(...found.filter(keep));
    const next = /<([^<>]+)>\s*;\s*rel="next"/.exec(response.headers.get("link") ?? "")?.[1];
    url = next === undefined ? undefined : webUrl(next, url);
  }
  return { items: items.slice(0, limit), more: url !== undefined || items.length > limit };
}
