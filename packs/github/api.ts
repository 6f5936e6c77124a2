/** GitHub's REST API. The token goes to the base URL's origin and nowhere else. @module */
import { KevinError } from "../../home/error.ts";
import { isObject } from "../../home/json.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { clip, untrusted } from "../../home/text.ts";
import { VERSION } from "../../home/version.ts";
import type { GovernedHome } from "../../policy/open_home.ts";
import { webUrl } from "../host_list.ts";
import { headerSecret, replyRedactor } from "../outside_text.ts";
import { readBodyText, redirectOf, send } from "../request.ts";
import { rateLimitWait } from "./rate_limit.ts";
import { API_VARIABLE, apiUrl, logHosts, TOKEN } from "./settings.ts";

const MAX_JSON_CHARACTERS = 16 * 1024 * 1024;
const MAX_ATTEMPTS = 4;
const MAX_PAGES = 30;
/** The longest rate limit that a call sits out. */
const PATIENCE_MS = 10_000;

const ADVICE: Record<number, string> = {
  401: `The token is wrong or has expired. The user can run \`kevin secret set ${TOKEN}\`.`,
  403: "The token lacks the permission for this.",
  404: "Either it does not exist, or the token cannot see it.",
};

/** When each account's rate limit ends. GitHub may ban a client that keeps asking meanwhile. */
const limitedUntil = new Map<string, number>();

/** One repository on the user's GitHub. */
export interface Api {
  /** `owner/name`. */
  repo: string;
  base: URL;
  token: string;
  logHosts: string[];
  redact: Redact;
}

/** A reply that is not a success. */
export class GitHubError extends KevinError {
  constructor(readonly status: number, message: string) {
    super(message);
  }
}

/** The way to a repository, from a home's settings and store. */
export async function openApi(home: GovernedHome, repo: string): Promise<Api> {
  const base = apiUrl(home.policy);
  if (!base) {
    throw new KevinError(
      `${API_VARIABLE} is not an https URL. The user can correct it with \`kevin pack github url\`.`,
    );
  }
  const token = headerSecret(home, TOKEN);
  return { repo, base, token, logHosts: logHosts(home.policy), redact: await replyRedactor(home, [token]) };
}

/** The URL of something in the repository. Each part stays one segment, and each value one value. */
export function endpoint(api: Api, path: (string | number)[], query: Record<string, string | undefined> = {}): URL {
  const url = new URL(["repos", ...api.repo.split("/"), ...path].map(encodeURIComponent).join("/"), api.base);
  for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
  return url;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

async function complaint(api: Api, response: Response): Promise<string> {
  const body = parsed((await readBodyText(response, 1024 * 1024)).text);
  const text = isObject(body) ? [body.message, body.errors && JSON.stringify(body.errors)].join(" ").trim() : "";
  return clip(await api.redact(text), 1000);
}

function limitError(until: number): KevinError {
  const [time, seconds] = [new Date(until).toISOString().slice(0, 19), Math.ceil((until - Date.now()) / 1000)];
  return new KevinError(`GitHub's rate limit is reached. Try again in ${seconds} s, at ${time}Z, and not before.`);
}

/** Sends a request, with a body as a POST. Gives a success, or a redirect that leaves the API. */
export async function call(api: Api, url: URL, options: { accept?: string; body?: object } = {}): Promise<Response> {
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
    if (until - Date.now() > PATIENCE_MS) throw limitError(until);
    if (until > Date.now()) await new Promise((resolve) => setTimeout(resolve, until - Date.now()));
    const response = await send(url, { method: body ? "POST" : "GET", headers, body });
    if (response.ok) return response;
    const location = redirectOf(response);
    const next = location === undefined ? undefined : webUrl(location, url);
    if (next && next.origin !== api.base.origin) return response;
    const message = await complaint(api, response);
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

/** Refuses a redirect that leaves the API. */
export async function fromApi(api: Api, response: Response): Promise<Response> {
  if (response.ok) return response;
  await response.body?.cancel();
  throw new KevinError(`GitHub redirects away from ${api.base.origin}. The token was not sent there.`);
}

/** A reply's JSON. */
export async function json<T>(api: Api, response: Response): Promise<T> {
  const value = parsed((await readBodyText(await fromApi(api, response), MAX_JSON_CHARACTERS)).text);
  if (typeof value === "object" && value !== null) return value as T;
  throw new KevinError(`${api.base} did not answer with JSON. The user can check it with \`kevin pack github url\`.`);
}

/** One thing in the repository. */
export async function get<T>(api: Api, ...path: (string | number)[]): Promise<T> {
  return json(api, await call(api, endpoint(api, path)));
}

/** The first items of a list, and whether there are more. */
export interface Listed<T> {
  items: T[];
  more: boolean;
}

/** Reads a list by its `next` links. `key` names the list where a page is an object. */
export async function list<T>(
  api: Api,
  first: URL,
  { limit = 1000, key, keep = () => true }: { limit?: number; key?: string; keep?: (item: T) => boolean } = {},
): Promise<Listed<T>> {
  const items: T[] = [];
  let url: URL | undefined = new URL(first);
  url.searchParams.set("per_page", String(Math.min(100, Math.max(30, limit))));
  for (let pages = 0; url && items.length < limit && pages < MAX_PAGES; pages++) {
    const response = await call(api, url);
    const page = await json<Record<string, T[]>>(api, response);
    const found = key ? page[key] : page;
    if (!Array.isArray(found)) throw new KevinError(`${api.base} did not answer with a list. Is it GitHub's API?`);
    items.push(...found.filter(keep));
    const next = /<([^<>]+)>\s*;\s*rel="next"/.exec(response.headers.get("link") ?? "")?.[1];
    url = next === undefined ? undefined : webUrl(next, url);
  }
  return { items: items.slice(0, limit), more: url !== undefined || items.length > limit };
}
