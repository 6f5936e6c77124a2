import { KevinError } from "../home/error.ts";
import { type Home, readMarker, requireKnownFormat } from "../home/home.ts";
import { appliesTo, prefilterFor } from "./path_rule.ts";
import { forOwnTools, pathDenial, type Policy, readPolicy } from "./policy.ts";

/** A home together with its policy, whose deny rules are checked at each file access. */
export interface HomeWithPolicy extends Home {
  readonly policy: Policy;
}

/** Returns the home that a policy belongs to, without checking the home's marker. */
export function homeWithPolicy(policy: Policy): HomeWithPolicy {
  const binding = forOwnTools(policy);
  const unreadable = binding.paths.filter((rule) => rule.decision === "deny" && appliesTo(rule, "read"));
  // A listing checks every file, and without this prefilter the rules would cost more than the listing itself.
  const mayBeUnreadable = prefilterFor(unreadable);
  const denial: Home["denial"] = (path, access) =>
    access === "read" && !mayBeUnreadable.test(path) ? undefined : pathDenial(binding, path, access)?.text;
  return { root: policy.home, policy, denial, readRules: unreadable.map(({ text }) => text).join("\n") };
}

/**
 * Opens the home whose real, absolute path is `root`. The policy is read once, so reopen the home to see later edits.
 */
export function openHome(root: string): HomeWithPolicy {
  const marker = readMarker(root);
  if (!marker) throw new KevinError(`${root} is not a Kevin home. Run \`kevin init\` there, or pass --home=DIR.`);
  requireKnownFormat(root, marker);
  return homeWithPolicy(readPolicy(root));
}
