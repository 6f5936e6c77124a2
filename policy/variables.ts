import { isCredential } from "../home/redaction/credential.ts";
import type { Policy } from "./policy.ts";

/** The settings' variables that hold no credential. Only these may be copied into a host's wiring or a server's process. */
export function plainVariables({ env }: Policy): Record<string, string> {
  return Object.fromEntries(Object.entries(env).filter(([name, value]) => !isCredential(name, value)));
}
