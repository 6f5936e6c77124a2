/** Lists of hosts that a user keeps in the settings. @module */
import { UsageError } from "../home/error.ts";

const HOST = /^(?:(?:\*\.(?=[^.]+\.[a-z]))?[a-z\d_-]+(?:\.[a-z\d_-]+)*|\[[\da-f:]+\])$/;

/** An address as an `http` or `https` URL, or `undefined` for anything else and for one with a user or password. */
export function webUrl(address: string, base?: URL): URL | undefined {
  const url = URL.parse(address, base);
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : undefined;
}

function portOf(url: URL): string {
  return url.port || (url.protocol === "https:" ? "443" : "80");
}

/**
 * A list entry, `name`, `*.name` or either with `:port`, in its one spelling. An origin is taken too. Anything else
 * gives `undefined`, since one host that Deno cannot parse would stop the server from starting.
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

/** A list as `host:port` grants. An entry with no port has the two of the web, and one that makes no sense has none. */
export function hostGrants(list: string | undefined): string[] {
  return listItems(list).flatMap((item) => hostEntry(item) ?? [])
    .flatMap((entry) => /:\d+$/.test(entry) ? [entry] : [`${entry}:443`, `${entry}:80`]);
}

/** The grant that a URL needs. */
export function grantFor(url: URL): string {
  return `${url.hostname}:${portOf(url)}`;
}

/** Whether grants cover a URL. Deno holds the union of all packs' hosts, so each pack checks its own as well. */
export function reaches(grants: string[], url: URL): boolean {
  const needed = grantFor(url);
  return grants.some((grant) => grant.startsWith("*.") ? `.${needed}`.endsWith(grant.slice(1)) : grant === needed);
}

/** The list entries for the hosts that a user typed. Throws when one is not a host. */
export function typedHosts(hosts: string[]): string[] {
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
