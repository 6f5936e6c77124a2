import * as z from "zod";
import { HOSTS } from "../../hosts/mod.ts";
import { type Action, defineAction } from "../../policy/action.ts";
import { ROLES } from "../../policy/roles.ts";
import type { PolicyReport } from "./show.ts";

function printPolicy({ hosts, rules, variables, warnings }: PolicyReport): string {
  const enforced = (rule: PolicyReport["rules"][number]): string[] =>
    hosts.map((host) => {
      const { by, inexact } = rule[host];
      return `    ${HOSTS[host].title}: ${by.join(" + ") || "nothing"}${inexact ? ` (not exact: ${inexact})` : ""}`;
    });
  // Consecutive rules that are enforced in the same way share one explanation.
  const lines = rules.flatMap((rule, index) => {
    const next = rules[index + 1];
    const isLast = next?.decision !== rule.decision || enforced(next).join() !== enforced(rule).join();
    return [`${rule.decision.padEnd(5)} ${rule.rule}`, ...isLast ? enforced(rule) : []];
  });
  return [
    ...lines,
    "",
    ...variables.map(({ name, isProjected }) =>
      `env   ${name}${isProjected ? "" : " (a credential: Claude Code only)"}`
    ),
    ...warnings.map((warning) => `\nWarning: ${warning}`),
  ].join("\n");
}

/** The commands that show how the policy is enforced, and the one that compiles the hooks. */
export const POLICY_ACTIONS: Action[] = [
  defineAction({
    command: "policy flags",
    description: "Print the Deno flags that one of Kevin's roles runs under. Paths are relative to the home.",
    input: z.object({ role: z.enum(ROLES).describe("the role") }),
    positional: ["role"],
    effect: "read",
    async run({ role }, call): Promise<string[]> {
      const { deriveFlags } = await import("../../setup/launch/role_flags.ts");
      return deriveFlags(role, role === "search" ? undefined : call.home.policy).flags;
    },
    print: (flags) => flags.join("\n"),
  }),
  defineAction({
    command: "policy show",
    description: "List each rule with what enforces it on each host, and name what is not exact.",
    input: z.object({}),
    effect: "read",
    run: async (_, { home, tools }) => (await import("./show.ts")).showPolicy(home.root, await tools()),
    print: printPolicy,
  }),
  defineAction({
    command: "hooks compile",
    description: "Compile the hooks to binaries with their flags baked in. Each is used once it passes a self-test.",
    input: z.object({}),
    effect: "change",
    changesPolicy: true,
    run: async (_, { home }) => ({
      hooks: await (await import("../../setup/launch/compile_hooks.ts")).compileHooks(home.policy),
    }),
    print: ({ hooks }) =>
      hooks.map(({ command, path, fault }) => `${command}: ${fault ? `not used: ${fault}` : path}`).join("\n"),
    exitCode: ({ hooks }) => hooks.some(({ fault }) => fault) ? 1 : 0,
  }),
];
