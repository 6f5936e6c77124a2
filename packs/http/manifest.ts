import type { Pack } from "../pack.ts";
import { reachableHosts, secretBindings } from "./settings.ts";

export const httpPack: Pack = {
  name: "http",
  summary: "Send one HTTP request to a host that you list, with a stored secret that you bind to it.",
  tools: { curl_run: "ask" },
  keys: (policy) =>
    Object.fromEntries([...secretBindings(policy)].map(([name, origin]) => [name, `sent to ${origin}`])),
  powers: (policy) => ({ network: reachableHosts(policy) }),
  stepsLeft: ({ policy }, storeKeys) =>
    reachableHosts(policy).length > 0 ? storeKeys : [
      ...storeKeys,
      "In a terminal, run `kevin pack http allow <host>`, or `kevin pack http bind <SECRET> <origin>`.",
    ],
};
