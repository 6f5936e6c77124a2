import type { Pack } from "../pack.ts";
import { reachableHosts } from "./settings.ts";

/** The http pack. */
export const http: Pack = {
  name: "http",
  summary: "Send one HTTP request to a host that you list, with a stored secret that you bind to it.",
  tools: { curl_run: "ask" },
  keys: {},
  powers: (policy) => ({ network: reachableHosts(policy) }),
};
