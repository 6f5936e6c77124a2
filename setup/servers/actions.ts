import * as z from "zod";
import { counted } from "../../home/text.ts";
import { type Action, defineAction } from "../../policy/action.ts";
import type { BoundServer } from "./manage.ts";
import type { ServerStatus } from "./status.ts";

const name = z.string().min(1).describe("the server's name");
const secret = z.array(z.string().regex(/^[A-Za-z_]\w{0,127}$/, "give only a key's name, such as DATABASE_URL"))
  .default([]).describe("the name of a stored key that the server gets");

const RESTART = "Restart any running session.";

function printBound({ name, secrets, tools, problem, warning, needsSignIn, notes }: BoundServer): string {
  const keys = secrets.length > 0 ? `, with ${secrets.join(", ")}` : "";
  return [
    `Each host now gets ${name}${keys}. ${RESTART}`,
    tools && `It has ${counted(tools.length, "tool")}, which ask unless a rule allows them: ${tools.join(", ")}`,
    needsSignIn && "It asks you to sign in, which each host does by itself.",
    problem && `It did not start. ${problem}\n\`kevin doctor\` tries it again.`,
    warning,
    ...notes,
  ].filter(Boolean).join("\n");
}

function printStatus({ name, runs, secrets, problem }: ServerStatus): string {
  const keys = secrets.length > 0 && `  Keys: ${secrets.join(", ")}`;
  return [`${name}: ${runs}`.trim(), keys, problem && `  ${problem}`].filter(Boolean).join("\n");
}

/** The commands for a home's other MCP servers. None is a tool. */
export const SERVER_ACTIONS: Action[] = [
  defineAction({
    command: "server add",
    description: "Give every host another MCP server. Put its command, or its address, after `--`.",
    input: z.object({
      name,
      command: z.array(z.string()).min(1).describe("the command that starts it, or its address"),
      secret,
      env: z.array(z.string()).default([]).describe("a variable for it, as NAME=value"),
      header: z.array(z.string()).default([]).describe("a header for an address, such as 'X-Api-Key: ${NAME}'"),
    }),
    positional: ["name", "command"],
    takesCommand: true,
    prose: ["env", "header"],
    effect: "change",
    changesPolicy: true,
    run: async (input, call) => (await import("./manage.ts")).addServer(call, input),
    print: printBound,
  }),
  defineAction({
    command: "server list",
    description: "List the home's other MCP servers, and say which may not run on this machine.",
    input: z.object({}),
    effect: "read",
    run: async (_, { home }) => (await import("./status.ts")).listServers(home.root),
    print: (servers) =>
      servers.map(printStatus).join("\n") || "There are none. Add one with `kevin server add NAME -- COMMAND`.",
  }),
  defineAction({
    command: "server bind",
    description: "Look over an entry of .mcp.json, and let it run on this machine with the stored keys that it names.",
    input: z.object({ name, secret }),
    positional: ["name"],
    effect: "change",
    changesPolicy: true,
    run: async ({ name, secret }, call) => (await import("./manage.ts")).bindServer(call, name, secret),
    print: printBound,
  }),
  defineAction({
    command: "server remove",
    description: "Take an MCP server from every host. Its keys stay in the store.",
    input: z.object({ name }),
    positional: ["name"],
    effect: "change",
    changesPolicy: true,
    run: async ({ name }, call) => (await import("./manage.ts")).removeServer(call, name),
    print: ({ name, notes }) => [`Removed ${name}. ${RESTART}`, ...notes].join("\n"),
  }),
  defineAction({
    command: "server run",
    description: "Serve a bound MCP server over stdio. The hosts run this.",
    input: z.object({
      name,
      unasked: z.array(z.string()).default([]).describe("the tools that the host runs without asking"),
    }),
    positional: ["name"],
    effect: "change",
    // It would let the agent's shell use the server's keys, and call its tools unasked.
    changesPolicy: true,
    run: async ({ name, unasked }, { home }) =>
      (await import("../../servers/relay.ts")).runRelay(home.root, name, unasked),
    print: () => "",
  }),
];
