/** The http pack's part of the settings' `env`. @module */
import type { Policy } from "../../policy/policy.ts";
import { hostGrants, webUrl } from "../host_list.ts";

/** The variable that lists the hosts that `curl_run` may reach. */
export const HOSTS_VARIABLE = "KEVIN_HTTP_HOSTS";

/** The variable that holds the origin to which a secret is bound. It ends in `URL` so as not to look like the secret. */
export function bindingVariable(secret: string): string {
  return `KEVIN_HTTP_${secret}_URL`;
}

/** The hosts that `curl_run` may reach. */
export function reachableHosts(policy: Policy): string[] {
  return hostGrants(policy.env[HOSTS_VARIABLE]);
}

/** The origin that a text names. One with a path names none: a binding cannot be that narrow, and must not seem so. */
export function originOf(text: string): string | undefined {
  const url = webUrl(text);
  return url && url.href === `${url.origin}/` && !url.host.includes("*") ? url.origin : undefined;
}

/** Each bound secret's name, with its origin. */
export function bindings(policy: Policy): Map<string, string> {
  return new Map(
    Object.entries(policy.env).flatMap(([variable, value]): [string, string][] => {
      const [name, origin] = [/^KEVIN_HTTP_(\w+)_URL$/.exec(variable)?.[1], originOf(value)];
      return name && origin ? [[name, origin]] : [];
    }),
  );
}
