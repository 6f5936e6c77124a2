/**
 * Proxies and certificate authorities. Deno applies these variables to `fetch` by itself, once `bin/kevin` has prepared
 * them. This module passes them on to other programs, and explains failures. It never quotes a proxy's URL, which may
 * hold a password.
 * @module
 */
import { messageOf } from "./error.ts";

const inBothCases = (name: string): string[] => [name, name.toLowerCase()];

/** The user's variables that say how to reach the network. A host must pass them on to the server. */
export const NETWORK_VARIABLES: readonly string[] = [
  ...["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"].flatMap(inBothCases),
  "SSL_CERT_FILE",
  "SSL_CERT_DIR",
  "NODE_EXTRA_CA_CERTS",
  "CURL_CA_BUNDLE",
  "REQUESTS_CA_BUNDLE",
  "GIT_SSL_CAINFO",
  "DENO_CERT",
  "DENO_TLS_CA_STORE",
];

/** `bin/kevin` lists here the SOCKS proxies, without their passwords. */
export const SOCKS_VARIABLE = "KEVIN_SOCKS";

/** `bin/kevin` puts here the path of a certificate file that it could not read, and so left out. */
export const UNREADABLE_VARIABLE = "KEVIN_UNREADABLE_CA";

/** The network grants for the user's SOCKS proxies. Deno needs none for an HTTP proxy. */
export function socksGrants(): string[] {
  return (Deno.env.get(SOCKS_VARIABLE) ?? "").split(" ").flatMap((address) => {
    const url = URL.parse(`socks://${address}`);
    return url && /^[\w.:[\]-]+$/.test(url.host) ? [`${url.hostname}:${url.port || 1080}`] : [];
  });
}

/** The network variables that are set, for a program that starts with a clean environment. */
export function networkEnvironment(): Record<string, string> {
  return Object.fromEntries(NETWORK_VARIABLES.map((name) => [name, Deno.env.get(name)]).filter(([, value]) => value));
}

/** The name of the variable that gives the proxy for a scheme, such as `https:`, if one does. */
export function proxyVariable(protocol: string): string | undefined {
  return [protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY", "ALL_PROXY"].flatMap(inBothCases)
    .find((name) => Deno.env.get(name));
}

/** What to do about a certificate whose issuer is not trusted. */
export function untrustedIssuerAdvice(): string {
  const unreadable = Deno.env.get(UNREADABLE_VARIABLE);
  return "its certificate comes from an authority that this machine does not trust, as on a network that inspects " +
    `traffic. ${unreadable ? `The certificate file ${unreadable} cannot be read. ` : ""}Add the authority to the ` +
    "system's store, or set SSL_CERT_FILE to its PEM file, then restart the session or command";
}

function certificateProblem(reason: string): string {
  if (/UnknownIssuer|BadSignature/.test(reason)) return untrustedIssuerAdvice();
  if (/expired|not ?valid ?yet/i.test(reason)) {
    return "its certificate has expired or is not valid yet. Check this machine's clock, or tell the server's owner";
  }
  if (/not ?valid ?for ?name/i.test(reason)) {
    return "its certificate is for another name. Check the address, or sign in to the network if it asks for that";
  }
  if (/CaUsedAsEndEntity/.test(reason)) {
    return "its certificate is self-signed. Give the server one from an authority, and set SSL_CERT_FILE to the " +
      "authority's PEM file";
  }
  return `its certificate is not acceptable (${reason}). Tell the server's owner`;
}

/** Why a `fetch` of this URL failed, and the way out where one is known. It is a clause, with no full stop. */
export function fetchFailure(error: unknown, url: URL): string {
  const message = messageOf(error instanceof Error ? error.cause ?? error : error);
  // Only the end is kept, because the start quotes the URL, which may hold a query or a signature.
  const reason = message.split(": ").at(-1)!;
  const certificate = /: invalid peer certificate: (.*)$/.exec(message)?.[1];
  if (certificate) return certificateProblem(certificate);
  if (/^Failed (?:to load platform certificates|opening CA file)/.test(message)) {
    return `the certificate authorities cannot be loaded (${reason}). Check that SSL_CERT_FILE names a PEM file`;
  }
  const proxy = proxyVariable(url.protocol);
  if (!proxy || !message.includes("(Connect)")) return reason;
  return /proxy authentication/i.test(reason)
    ? `the proxy wants a valid user name and password. Put them in ${proxy}, percent-encoded`
    : `${reason}. Check the proxy in ${proxy}, or list ${url.hostname} in NO_PROXY`;
}
