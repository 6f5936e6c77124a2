/** The github pack's part of the settings' `env`. @module */
import type { Policy } from "../../policy/policy.ts";
import { grantFor, hostEntry, hostGrants, isTlsOrLoopback, webUrl } from "../host_list.ts";

/** The name of the stored secret that holds the token. */
export const TOKEN_SECRET = "GITHUB_TOKEN";

/** The variable that holds the API's base URL. */
export const API_VARIABLE = "KEVIN_GITHUB_API_URL";

/** The variable that lists the hosts to which a job's log may redirect. */
export const LOG_HOSTS_VARIABLE = "KEVIN_GITHUB_LOG_HOSTS";

const PUBLIC_API = "https://api.github.com/";
const PUBLIC_LOG_HOSTS = "*.actions.githubusercontent.com:443 *.blob.core.windows.net:443";

/** Parses a base URL and ends it with `/`. Returns `undefined` unless it is safe to send a token there. */
export function baseUrl(text: string): URL | undefined {
  const url = webUrl(text.trim().replace(/\/*$/, "/"));
  if (!url || url.search || url.hash || url.host.includes("*") || !hostEntry(grantFor(url))) return undefined;
  return isTlsOrLoopback(url) ? url : undefined;
}

/** The API's base URL. An invalid setting gives `undefined`, so a company's token is never sent to github.com. */
export function apiUrl(policy: Policy): URL | undefined {
  return baseUrl(policy.env[API_VARIABLE] ?? PUBLIC_API);
}

/** The hosts that a job's log may come from, besides the API's own. */
export function logHosts(policy: Policy): string[] {
  return hostGrants(policy.env[LOG_HOSTS_VARIABLE] ?? (apiUrl(policy)?.href === PUBLIC_API ? PUBLIC_LOG_HOSTS : ""));
}
