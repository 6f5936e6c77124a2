/** Gives npm the user's proxy and certificate authorities, under the names that npm and Node read. @module */
import { ifAccessible } from "../../home/disk.ts";
import { networkEnvironment, proxyVariable } from "../../home/network.ts";

/** Where Linux distributions keep the system's authorities as one file. */
export const SYSTEM_AUTHORITIES: string[] = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
];

/** The variables that npm needs to reach its registry. */
export function npmNetworkEnvironment(): Record<string, string> {
  const env = networkEnvironment();
  // npm does not read ALL_PROXY.
  const proxyFor = (protocol: string): string | undefined => env[proxyVariable(protocol) ?? ""];
  // Node takes one file besides its own list. Only recent versions can read the system's store themselves.
  const authorities = env.NODE_EXTRA_CA_CERTS ?? env.SSL_CERT_FILE ?? env.DENO_CERT ??
    SYSTEM_AUTHORITIES.find((path) => ifAccessible(() => Deno.statSync(path)));
  const added = { HTTPS_PROXY: proxyFor("https:"), HTTP_PROXY: proxyFor("http:"), NODE_EXTRA_CA_CERTS: authorities };
  return { ...env, ...Object.fromEntries(Object.entries(added).filter(([, value]) => value)), NODE_USE_SYSTEM_CA: "1" };
}
