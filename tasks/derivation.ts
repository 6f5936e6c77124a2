import { VERSION } from "../home/version.ts";
import type { GovernedHome } from "../policy/open_home.ts";

/** What decides a derived file besides its sources: this Kevin, and the files that the policy lets it read. */
export function derivation({ policy }: GovernedHome): string {
  const denied = policy.paths.filter(({ decision, access }) => decision === "deny" && access === "read");
  return [VERSION, ...denied.map(({ text }) => text)].join("\n");
}
