/** Lists of hosts that a user keeps in the settings. @module */
import { UsageError } from "../home/error.ts";

const HOST = /^(?:(?:\*\.(?=[^.]+\.[a-z]))?[a-z\d_-]+(?:\.[a-z\d_-]+)*|\[[\da-f:]+\])$/;

/** Parses an `http` or `https` URL. Returns `undefined` for any other, and for one with a user name or password. */
export function webUrl(address: string, base?: URL): URL | undefined {
  const url = URL.parse(address, base);
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : undefined;
}

/** Whether a secret sent to this URL is safe in transit: it goes over TLS, or stays on this machine. */
export function isTlsOrLoopback({ protocol, hostname }: URL): boolean {
  return protocol === "https:" || /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(hostname);
}

function portOf(url: URL): string {
  return url.port || (url.protocol === "https:" ? "443" : "80");
}

/**
 * Normalises a host, `*.domain` or origin, each with an optional port, to a list entry. Anything else gives
 * `undefined`, because a host that Deno cannot parse would stop the server from starting.
 */
export function hostEntry(text: string): string | undefined {
  const bare = text.replace(/^https?:\/\//i, "").replace(/\/$/, "");
  const wildcard = bare.startsWith("*.") ? "*." : "";
  const url = /[/\\?#@]/.test(bare) ? undefined : webUrl(`http://${bare.slice(wildcard.length)}`);
  if (!url || url.port === "0" || !HOST.test(wildcard + url.hostname)) return undefined;
  return wildcard + url.hostname + (/:\d+$/.test(bare) ? `:${portOf(url)}` : "");
}

/** The items of a list in a variable, which commas or spaces separate. */
export function listItems(value = ""): string[] {
  return value.split(/[\s,]+/).filter((item) => item !== "");
}

/** Turns a list into `host:port` grants. An entry without a port gets 443 and 80, and invalid ones are skipped. */
export function hostGrants(list: string | undefined): string[] {
  return listItems(list).flatMap((item) => hostEntry(item) ?? [])
    .flatMap((entry) => /:\d+$/.test(entry) ? [entry] : [`${entry}:443`, `${entry}:80`]);
}

/** The `host:port` grant that a URL needs. */
export function grantFor(url: URL): string {
  return `${url.hostname}:${portOf(url)}`;
}

/** Whether grants cover a URL. Deno's flags allow the hosts of all packs, so each pack also checks its own. */
export function coversUrl(grants: string[], url: URL): boolean {
  const needed = grantFor(url);
  return grants.some((grant) => grant.startsWith("*.") ? `.${needed}`.endsWith(grant.slice(1)) : grant === needed);
}

/** Normalises the hosts that a user typed. Throws if one is not a host. */
export function parseTypedHosts(hosts: string[]): string[] {
  return hosts.flatMap((text) => listItems(text)).map((host) => {
    const entry = hostEntry(host);
    if (entry) return entry;
    throw new UsageError(`"${host}" is not a host. Give one such as api.example.com, localhost:8080 or *.example.com.`);
  });
}

/** A list as a variable's value, or `undefined` when it is empty. */
export function listValue(items: string[]): string | undefined {
  return [...new Set(items)].join(",") || undefined;
}
