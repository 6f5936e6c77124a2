import { resolve } from "path";
import { type Call, type Dialect, textOf } from "../model.ts";

interface Message {
  role: string;
  tool_call_id?: string;
  content: unknown;
}

/** The Chat Completions API, and OpenCode's tools. */
export const dialect: Dialect = {
  path: "/v1/chat/completions",

  kind: ({ body, text }) =>
    text.includes("You are a title generator")
      ? "side"
      : body.tools || !/summar/i.test(textOf(body.messages.at(-1)))
      ? "turn"
      : "compaction",

  calls(step, _, cwd): Call[] {
    if ("call" in step) return [{ name: step.call, input: step.input }];
    if ("tool" in step) return [{ name: `${step.server ?? "kevin"}_${step.tool}`, input: step.input ?? {} }];
    if ("read" in step) return [{ name: "read", input: { filePath: resolve(cwd, step.read) } }];
    if ("skill" in step) return [{ name: "skill", input: { name: step.skill } }];
    if ("write" in step) return [{ name: "write", input: { filePath: resolve(cwd, step.write), content: step.text } }];
    if ("shell" in step) {
      const command = step.escalate ? `env ASK_USER=write true; ${step.shell}` : step.shell;
      return [{ name: "bash", input: { command } }];
    }
    return [{ name: "task", input: { description: "A task", prompt: step.subagent, subagent_type: "general" } }];
  },

  output({ body }, id) {
    const result = body.messages.find((message: Message) => message.tool_call_id === id);
    return result && textOf(result.content);
  },

  isSubagent: (request, task) => "x-parent-session-id" in request.headers && request.text.includes(task),

  events(reply) {
    const prompt_tokens = "call" in reply ? reply.inputTokens : 100;
    const delta = "text" in reply ? { content: reply.text } : {
      tool_calls: [{
        index: 0,
        id: reply.id,
        type: "function",
        function: { name: reply.call.name, arguments: JSON.stringify(reply.call.input) },
      }],
    };
    return [{
      choices: [{ index: 0, delta, finish_reason: "text" in reply ? "stop" : "tool_calls" }],
      usage: { prompt_tokens, completion_tokens: 10, total_tokens: prompt_tokens + 10 },
    }];
  },
};
