import type { Call, Dialect, ModelRequest, Reply } from "../model.ts";
import { quote } from "../process.ts";

interface Item {
  type: string;
  call_id?: string;
  output?: string | { text?: string }[];
}

function metadata({ headers }: Pick<ModelRequest, "headers">): Record<string, string> {
  return JSON.parse(headers["x-codex-turn-metadata"] ?? "{}");
}

// Without the longest wait that Codex allows, a slow command comes back as "still running".
function shell(cmd: string, more: object = {}): Call[] {
  return [{ name: "exec_command", input: { cmd, yield_time_ms: 30_000, ...more } }];
}

/** Codex has no skill tool: it lists each skill's file, and the model reads it. */
function skillFile(name: string, request: ModelRequest): string {
  const path = request.text.match(new RegExp(`^- (?:agent-kevin:)?${name}\\b(?!-).*\\(file: (.+)\\)$`, "m"))?.[1];
  if (!path) throw new Error(`Codex did not list a skill named ${name} to the model.`);
  return path.replace(/^r\d+/, (root) => request.text.match(new RegExp(`\`${root}\` = \`(.+)\``))![1]!);
}

function item(reply: Reply): object {
  if ("text" in reply) {
    return { type: "message", role: "assistant", content: [{ type: "output_text", text: reply.text }] };
  }
  const { name, namespace, input } = reply.call;
  return typeof input === "string"
    ? { type: "custom_tool_call", call_id: reply.id, name, input }
    : { type: "function_call", call_id: reply.id, name, namespace, arguments: JSON.stringify(input) };
}

/** The Responses API, and Codex's tools. */
export const dialect: Dialect = {
  path: "/v1/responses",

  kind(request) {
    const { request_kind = "turn" } = metadata(request);
    return request_kind === "turn" || request_kind === "compaction" ? request_kind : "side";
  },

  calls(step, request) {
    if ("call" in step) return [{ name: step.call, namespace: step.namespace, input: step.input }];
    if ("tool" in step) {
      return [{
        name: step.tool,
        namespace: `mcp__${step.server?.replaceAll("-", "_") ?? "kevin"}`,
        input: step.input ?? {},
      }];
    }
    if ("read" in step) return shell(`cat ${quote(step.read)}`);
    if ("skill" in step) return shell(`cat ${quote(skillFile(step.skill, request))}`);
    if ("shell" in step) {
      const escalation = { sandbox_permissions: "require_escalated", justification: "The script asks for it." };
      return shell(step.shell, step.escalate ? escalation : {});
    }
    if ("write" in step) {
      const lines = step.text.replace(/\n$/, "").split("\n").map((line) => `+${line}\n`).join("");
      return [{ name: "apply_patch", input: `*** Begin Patch\n*** Add File: ${step.write}\n${lines}*** End Patch\n` }];
    }
    const namespace = "multi_agent_v1";
    const fromPrevious = (spawned: string): object => ({ targets: [JSON.parse(spawned).agent_id] });
    return [
      { name: "spawn_agent", namespace, input: { message: step.subagent } },
      { name: "wait_agent", namespace, input: { timeout_ms: 120_000 }, fromPrevious },
    ];
  },

  output({ body }, id) {
    const output = body.input.find((item: Item) => item.call_id === id && "output" in item)?.output as Item["output"];
    return Array.isArray(output) ? output.flatMap((part) => part.text ?? []).join("\n") : output;
  },

  isSubagent: (request, task) => "x-openai-subagent" in request.headers && request.text.includes(task),

  events(reply) {
    const input_tokens = "call" in reply ? reply.inputTokens : 100;
    const usage = { input_tokens, output_tokens: 10, total_tokens: input_tokens + 10 };
    return [
      { type: "response.output_item.done", item: item(reply) },
      { type: "response.completed", response: { id: `resp_${crypto.randomUUID()}`, usage } },
    ];
  },
};
