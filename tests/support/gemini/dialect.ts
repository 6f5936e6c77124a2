import { relative, resolve } from "path";
import { type Dialect, type ModelRequest, textOf } from "../model.ts";
import { quote } from "../process.ts";

/** What the user types after declining a call, which ends the turn. */
export const DECLINED = "I declined that. Go on.";

const shell = (command: string) => [{ name: "run_shell_command", input: { command } }];

function systemText({ body }: Pick<ModelRequest, "body">): string {
  return textOf(body.systemInstruction);
}

function parts({ body }: ModelRequest) {
  return body.contents.flatMap(({ parts }) => parts);
}

/** The Gemini API, and Gemini CLI's tools. */
export const dialect: Dialect = {
  path: /^\/v1beta\/models\/[^/]+:(streamG|g)enerateContent$/,
  isUnstreamed: (path) => path.endsWith(":generateContent"),

  kind(request) {
    if (systemText(request).includes("<state_snapshot>")) return "compaction";
    return request.body.tools?.[0]?.functionDeclarations?.length ? "turn" : "side";
  },

  calls(step, _, cwd) {
    if ("call" in step) return [{ name: step.call, input: step.input }];
    if ("tool" in step) return [{ name: `mcp_${step.server ?? "kevin"}_${step.tool}`, input: step.input ?? {} }];
    if ("skill" in step) return [{ name: "activate_skill", input: { name: step.skill } }];
    if ("shell" in step) return shell(step.escalate ? `env ASK_USER=write sh -c ${quote(step.shell)}` : step.shell);
    if ("write" in step) return [{ name: "write_file", input: { file_path: step.write, content: step.text } }];
    if ("read" in step) {
      // Gemini's own tool reads nothing outside the launch folder, or in a folder named `.env`.
      const path = resolve(cwd, step.read);
      const isInReach = path.startsWith(`${cwd}/`) && !path.includes("/.env/");
      return isInReach
        ? [{ name: "read_file", input: { file_path: step.read } }]
        : shell(`cat ${quote(relative(cwd, path))}`);
    }
    return [{ name: "invoke_agent", input: { agent_name: "generalist", prompt: step.subagent } }];
  },

  output(request, id) {
    const found = parts(request).find(({ functionResponse }) => functionResponse?.id?.endsWith(id));
    if (found) return textOf(found.functionResponse.response);
    // Gemini takes a call that the user declines out of the conversation.
    return textOf(request.body.contents.at(-1)).includes(DECLINED) ? DECLINED : undefined;
  },

  isSubagent: (request, task) => request.text.includes("complete_task") && request.text.includes(task),

  events(reply, request) {
    const isSubagent = request.body.tools?.[0]?.functionDeclarations?.some(({ name }) => name === "complete_task");
    const part = "call" in reply
      ? { functionCall: { id: reply.id, name: reply.call.name, args: reply.call.input } }
      : isSubagent
      ? { functionCall: { name: "complete_task", args: { result: { response: reply.text } } } }
      : { text: reply.text };
    const promptTokenCount = "call" in reply ? reply.inputTokens : 100;
    return [{
      candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount, candidatesTokenCount: 10, totalTokenCount: promptTokenCount + 10 },
    }];
  },
};
