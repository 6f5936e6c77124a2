/** Actions as MCP tools: how each is listed, and how a call is answered. @module */
// @ts-types="@modelcontextprotocol/sdk/types"
import type { CallToolResult, Tool } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import { ACTIONS, TOOLS } from "../actions.ts";
import { utf8Bytes } from "../home/byte_budget.ts";
import { KevinError } from "../home/error.ts";
import { failureMessage, inputSchema, performUnattended } from "../operations/perform.ts";
import type { Action, ToolSummary } from "../policy/action.ts";
import type { HomeWithPolicy } from "../policy/open_home.ts";
import type { Prepared } from "./server.ts";

/** Claude Code swaps a longer reply for a file path, and Codex cuts out its middle. */
const MAX_REPLY_BYTES = 48_000;

/** The action behind one of `TOOLS`. */
export function actionOf(name: string): Action {
  return ACTIONS.find(({ tool }) => tool === name)!;
}

/** Starts the background work of these tools, one after the other. Each gets the home as it is by then. */
export async function runServeHooks(tools: ToolSummary[], open: () => HomeWithPolicy | undefined): Promise<void> {
  for (const { onServe } of tools.map(({ name }) => actionOf(name))) {
    const home = onServe && open();
    if (home) await Promise.try(onServe, home).catch((error) => console.error(failureMessage(error)));
  }
}

/** An action's entry in `tools/list`. */
function describeTool(action: Action): Tool {
  // A call with an unknown field is refused by name, so the list need not spend the model's context on saying so.
  const { $schema: _, additionalProperties: __, ...schema } = z.toJSONSchema(inputSchema(action, "agent"), {
    io: "input",
    override({ jsonSchema }): void {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return {
    name: action.tool!,
    description: action.description,
    inputSchema: schema as Tool["inputSchema"],
    annotations: {
      ...action.effect === "read" ? { readOnlyHint: true } : { destructiveHint: action.effect === "change" },
      openWorldHint: action.isOpenWorld ?? false,
    },
    ...action.alwaysLoad && { _meta: { "anthropic/alwaysLoad": true } },
  };
}

/** Every tool with that entry, which the build saves for the server. */
export function listTools(): Prepared["tools"] {
  return TOOLS.map((tool) => ({ ...tool, listing: describeTool(actionOf(tool.name)) }));
}

/** Answers a call. A failure is a result too, so that the model reads it. */
export async function callTool(
  action: Action,
  input: unknown,
  root: string | undefined,
  meta: Record<string, unknown>,
  project?: string,
  signal?: AbortSignal,
): Promise<CallToolResult> {
  try {
    const output = await performUnattended(action, input, {
      root,
      project,
      meta,
      signal,
      tools: () => Promise.resolve(TOOLS),
    });
    const text = JSON.stringify(output);
    if (utf8Bytes(text) > MAX_REPLY_BYTES) {
      throw new KevinError(`${action.tool} ran, but its reply is over ${MAX_REPLY_BYTES} bytes. Ask for less at once.`);
    }
    const isError = (action.exitCode?.(output) ?? 0) !== 0;
    return { content: [{ type: "text", text }], structuredContent: JSON.parse(text), ...isError && { isError } };
  } catch (error) {
    return { content: [{ type: "text", text: failureMessage(error).slice(0, 4000) }], isError: true };
  }
}
