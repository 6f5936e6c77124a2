import { KevinError } from "../home/error.ts";
import { type Home, readMarker, requireKnownFormat } from "../home/home.ts";
import { governs, sieveFor } from "./path_rule.ts";
import { pathDenial, type Policy, readPolicy } from "./policy.ts";

/** A home whose files are reached under its policy. */
export interface GovernedHome extends Home {
  readonly policy: Policy;
}

/** The home that a policy belongs to, with its files under that policy. */
export function governed(policy: Policy): GovernedHome {
  const unreadable = policy.paths.filter((rule) => rule.decision === "deny" && governs(rule, "read"));
  // Listing a home asks this of every file, and trying each rule on each costs more than the listing.
  const mayBeUnreadable = sieveFor(unreadable);
  const denial: Home["denial"] = (path, access) =>
    access === "read" && !mayBeUnreadable.test(path) ? undefined : pathDenial(policy, path, access)?.text;
  return { root: policy.home, policy, denial, readRules: unreadable.map(({ text }) => text).join("\n") };
}

/** Opens the home whose real, absolute path is `root`. Its policy is read now: open it again to see later edits. */
export function openHome(root: string): GovernedHome {
  const marker = readMarker(root);
  if (!marker) throw new KevinError(`${root} is not a Kevin home. Run \`kevin init\` there, or pass --home=DIR.`);
  requireKnownFormat(root, marker);
  return governed(readPolicy(root));
}
