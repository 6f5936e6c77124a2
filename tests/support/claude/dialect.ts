import { existsSync } from "node:fs";
import { resolve } from "path";
import type { Dialect, ModelRequest } from "../model.ts";

interface Block {
  type: string;
  text?: string;
  tool_use_id?: string;
  content?: string | Block[];
}

function blocks(content: string | Block[] = []): Block[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

function userMessages({ body }: Pick<ModelRequest, "body">): Block[][] {
  const messages: { role: string; content: string | Block[] }[] = body.messages;
  return messages.filter(({ role }) => role === "user").map(({ content }) => blocks(content));
}

function texts(content: Block[] = []): string[] {
  return content.flatMap((block) => block.text ?? []);
}

/** The Messages API, and Claude Code's tools. */
export const dialect: Dialect = {
  path: "/v1/messages",

  kind(request) {
    if (texts(userMessages(request).at(-1)).join().includes("create a detailed summary of")) return "compaction";
    return request.body.tools?.length ? "turn" : "side";
  },

  calls(step, _request, cwd) {
    if ("call" in step) return [{ name: step.call, input: step.input }];
    if ("tool" in step) {
      return [{ name: `mcp__${step.server ?? "plugin_agent-kevin_kevin"}__${step.tool}`, input: step.input ?? {} }];
    }
    if ("read" in step) return [{ name: "Read", input: { file_path: resolve(cwd, step.read) } }];
    if ("shell" in step) {
      return [{ name: "Bash", input: { command: step.shell, dangerouslyDisableSandbox: step.escalate } }];
    }
    if ("skill" in step) {
      const own = step.skill.includes(":") || existsSync(resolve(cwd, ".claude/skills", step.skill));
      return [{ name: "Skill", input: { skill: own ? step.skill : `agent-kevin:${step.skill}`, args: step.args } }];
    }
    if ("write" in step) {
      const file_path = resolve(cwd, step.write);
      // Write refuses a file that was not read first, which would pass for a refusal by the policy.
      const read = existsSync(file_path) ? [{ name: "Read", input: { file_path } }] : [];
      return [...read, { name: "Write", input: { file_path, content: step.text } }];
    }
    const task = { description: "Scripted task", prompt: step.subagent, subagent_type: "general-purpose" };
    return [{ name: "Agent", input: { ...task, run_in_background: false } }];
  },

  output(request, id) {
    for (const message of userMessages(request)) {
      const result = message.find((block) => block.tool_use_id === id);
      if (!result) continue;
      const output = texts(blocks(result.content)).join("\n");
      // A skill's text comes beside the tool's result.
      return output.startsWith("Launching skill") ? [output, ...texts(message)].join("\n") : output;
    }
  },

  isSubagent: (request, task) => "x-claude-code-agent-id" in request.headers && request.text.includes(task),

  events(reply) {
    const usage = { input_tokens: "call" in reply ? reply.inputTokens : 100, output_tokens: 10 };
    const [content_block, delta, stop_reason] = "call" in reply
      ? [
        { type: "tool_use", id: reply.id, name: reply.call.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(reply.call.input) },
        "tool_use",
      ]
      : [{ type: "text", text: "" }, { type: "text_delta", text: reply.text }, "end_turn"];
    const message = { id: `msg_${crypto.randomUUID()}`, type: "message", role: "assistant", model: "scripted" };
    return [
      { type: "message_start", message: { ...message, content: [], stop_reason: null, usage } },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason }, usage },
      { type: "message_stop" },
    ];
  },
};
