/** The http pack's part of the settings' `env`. @module */
import type { Policy } from "../../policy/policy.ts";
import { hostGrants, webUrl } from "../host_list.ts";

/** The variable that lists the hosts that `curl_run` may reach. */
export const HOSTS_VARIABLE = "KEVIN_HTTP_HOSTS";

/** The variable that binds a secret to an origin. It ends in `URL` so that it is not mistaken for the secret. */
export function bindingVariable(secret: string): string {
  return `KEVIN_HTTP_${secret}_URL`;
}

export function reachableHosts(policy: Policy): string[] {
  return hostGrants(policy.env[HOSTS_VARIABLE]);
}

/** Parses an origin. A URL with a path is rejected, because a binding always covers the whole origin. */
export function originOf(text: string): string | undefined {
  const url = webUrl(text);
  return url && url.href === `${url.origin}/` && !url.host.includes("*") ? url.origin : undefined;
}

/** Maps the name of each bound secret to its origin. */
export function secretBindings(policy: Policy): Map<string, string> {
  return new Map(
    Object.entries(policy.env).flatMap(([variable, value]): [string, string][] => {
      const [name, origin] = [/^KEVIN_HTTP_(\w+)_URL$/.exec(variable)?.[1], originOf(value)];
      return name && origin ? [[name, origin]] : [];
    }),
  );
}
