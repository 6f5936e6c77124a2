/** Adds Kevin's rules to OpenCode's, so that each call gets the stricter of the two. @module */
import { relative } from "node:path";
import { type Decision, DECISIONS } from "../../../policy/rule.ts";
import type { Config, Permissions } from "./opencode.ts";
import { NATIVE_AGENTS, type PluginSettings, type Rules } from "./settings.ts";

/** One of OpenCode's rules. Of those that match a call, the last decides. */
export interface Rule {
  permission: string;
  pattern: string;
  decision: Decision;
}

/** What OpenCode denies its own agents before it reads any config. */
const NATIVE_LIMITS: Record<string, Permissions> = {
  plan: { edit: { "*": "deny", "*plans/*.md": "allow" } },
  explore: {
    "*": "deny",
    ...Object.fromEntries(
      ["grep", "glob", "list", "bash", "webfetch", "websearch", "read", "external_directory"]
        .map((name) => [name, "allow"]),
    ),
  },
};
/** OpenCode's own agents that have no tools. */
const TOOLLESS_AGENTS = ["compaction", "title", "summary"];

/** Matches as OpenCode does. A pattern that ends in a space and a star also matches without them. */
function matches(text: string, pattern: string): boolean {
  const source = pattern.replaceAll("\\", "/").replace(/[.+^${}()|[\]]/g, "\\$&").replaceAll("*", ".*")
    .replaceAll("?", ".").replace(/ \.\*$/, "( .*)?");
  return new RegExp(`^${source}$`, "s").test(text.replaceAll("\\", "/"));
}

/** Whether some text may match both patterns, judging by what they have before and after their wildcards. */
function mayOverlap(a: string, b: string): boolean {
  const [first, second] = [a, b].map((pattern) => pattern.replace(/ \*$/, "*").split(/[*?]/)) as [string[], string[]];
  if (first.length === 1 || second.length === 1) return matches(a, b) || matches(b, a);
  const [start, otherStart, end, otherEnd] = [first[0]!, second[0]!, first.at(-1)!, second.at(-1)!];
  return (start.startsWith(otherStart) || otherStart.startsWith(start)) &&
    (end.endsWith(otherEnd) || otherEnd.endsWith(end));
}

/** What a list of rules decides for a call. */
export function decide(rules: Rule[], permission: string, subject: string): Decision {
  return rules.findLast((rule) => matches(permission, rule.permission) && matches(subject, rule.pattern))?.decision ??
    "allow";
}

/** The rules of a `permission` table, in order. */
export function rulesIn(table: Permissions = {}): Rule[] {
  return Object.entries(table).flatMap(([permission, value]) =>
    Object.entries(typeof value === "string" ? { "*": value } : value)
      .map(([pattern, decision]) => ({ permission, pattern, decision }))
  );
}

/** Kevin's rules, weakest first. OpenCode matches a file by its path from the root of the checkout. */
export function ownRules({ defaults = {}, rules = {} }: PluginSettings, worktree: string): Rule[] {
  const located = (permission: string, pattern: string): string => {
    if (!["read", "edit"].includes(permission) || !pattern.startsWith("/")) return pattern;
    const start = pattern.indexOf("/*") + 1;
    // Such a pattern matches both inside the checkout and above it.
    return start > 0 && `${worktree}/`.startsWith(pattern.slice(0, start))
      ? pattern.slice(start)
      : relative(worktree, pattern);
  };
  const listed = (set: Rules): Rule[] =>
    DECISIONS.toReversed().flatMap((decision) =>
      Object.entries(set[decision] ?? {}).flatMap(([permission, patterns]) =>
        patterns.map((pattern) => ({ permission, pattern: located(permission, pattern), decision }))
      )
    );
  return [...listed(defaults), ...listed(rules)];
}

/** Makes a rule as strict as `others` are for the calls that it names. */
function tightened(rule: Rule, others: Rule[]): Rule {
  const other = decide(others, rule.permission, rule.pattern);
  return { ...rule, decision: DECISIONS.find((decision) => decision === rule.decision || decision === other)! };
}

/** The rules to put after `earlier` ones: Kevin's, then any narrower restriction that those would hide. */
function following(earlier: Rule[], own: Rule[]): Rule[] {
  // OpenCode offers no tool whose last rule denies all of it, and such a tool must stay out of sight.
  const isOff = ({ permission }: Rule): boolean => {
    const last = earlier.findLast((rule) => matches(permission, rule.permission));
    return last?.pattern === "*" && last.decision === "deny";
  };
  // A rule for all of a tool is met by `tightened`. Putting it last would hide the exceptions that follow it.
  const hides = (mine: Rule, rule: Rule): boolean =>
    rule.pattern === "*"
      ? mine.pattern === "*" && matches(rule.permission, mine.permission)
      : mayOverlap(rule.permission, mine.permission) && mayOverlap(rule.pattern, mine.pattern);
  const hiddenBy = (later: Rule[], decision: Decision): Rule[] =>
    earlier.filter((rule) => rule.decision === decision && later.some((mine) => hides(mine, rule)));
  const asks = hiddenBy(own.filter(({ decision }) => decision === "allow"), "ask");
  const hidden = [...asks, ...hiddenBy([...own, ...asks], "deny")];
  return [
    ...own.map((rule) => tightened(isOff(rule) ? { ...rule, pattern: "*" } : rule, earlier)),
    ...hidden.map((rule) => tightened(tightened(rule, own), earlier)),
    ...own.filter(({ decision }) => decision === "deny"),
  ];
}

/** Appends rules to a table. A key cannot be repeated, so each gets an ending that changes nothing in what it matches. */
function withRules(table: Permissions = {}, rules: Rule[]): Permissions {
  const added = new Map<string, Map<string, Decision>>();
  const putLast = <T>(map: Map<string, T>, key: string, value: T): unknown => (map.delete(key), map.set(key, value));
  for (const { permission, pattern, decision } of rules) {
    const key = permission + (permission.endsWith("*") ? "*" : " *");
    putLast(added, key, added.get(key) ?? new Map());
    putLast(added.get(key)!, pattern, decision);
  }
  const kept = Object.entries(table).filter(([key]) => !added.has(key));
  return Object.fromEntries([...kept, ...[...added].map(([key, patterns]) => [key, Object.fromEntries(patterns)])]);
}

/** Puts Kevin's rules last in the config, and last for each agent, whose own rules come after the config's. */
export function addRules(config: Config, own: Rule[]): void {
  const shared = rulesIn(config.permission);
  const agents = config.agent ??= {};
  for (const name of new Set([...NATIVE_AGENTS, ...TOOLLESS_AGENTS, ...Object.keys(agents)])) {
    const agent = agents[name] ??= {};
    const limits = TOOLLESS_AGENTS.includes(name) ? { "*": "deny" } as const : NATIVE_LIMITS[name];
    const earlier = [...rulesIn(limits), ...shared, ...rulesIn(agent.permission)];
    agent.permission = withRules(agent.permission, following(earlier, own));
  }
  config.permission = withRules(config.permission, following(shared, own));
}
