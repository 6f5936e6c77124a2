import { existsSync } from "node:fs";
import { join } from "path";
import type { Adapter, Prompt } from "../driver.ts";
import { textOf } from "../model.ts";
import { dialect } from "./dialect.ts";

const PROMPT_KINDS: Record<string, Prompt["kind"]> = { execute: "shell", edit: "edit" };
const SLASH_COMMAND = /^\/(\S+) ?/;

/** Makes the user's config folder look as it does after one launch with a network, so that npm is not started. */
function skipInstall(env: Record<string, string>): void {
  const folder = join(env.XDG_CONFIG_HOME ?? join(env.HOME!, ".config"), "opencode");
  if (existsSync(join(folder, "node_modules"))) return;
  Deno.mkdirSync(join(folder, "node_modules"), { recursive: true });
  const lock = { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } };
  Deno.writeTextFileSync(join(folder, "package-lock.json"), JSON.stringify(lock));
}

/** OpenCode: `opencode run`, or its Agent Client Protocol where prompts are to be answered. */
export const adapter: Adapter = {
  name: "opencode",
  dialect,
  sessionHeader: "x-session-affinity",
  skillPrompt: (skill) => `/${skill}`,

  connect(env, url) {
    skipInstall(env);
    const scripted = {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: `${url}/v1`, apiKey: "{env:SCRIPTED_API_KEY}" },
      // A model named like GPT-5 gets `apply_patch` in place of `edit` and `write`.
      models: Object.fromEntries(
        ["model", "gpt-5"].map((name) => [name, { limit: { context: 900_000, output: 8000 } }]),
      ),
    };
    return Promise.resolve({
      SCRIPTED_API_KEY: "scripted-model-key",
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        model: `scripted/${env.SCRIPTED_MODEL ?? "model"}`,
        enabled_providers: ["scripted"],
        provider: { scripted },
        // The request for a title would race the turn's first one.
        agent: { title: { disable: true } },
        // Otherwise a refused prompt ends the turn, with the script's other steps unplayed.
        experimental: { continue_loop_on_deny: true },
      }),
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_AUTOUPDATE: "1",
    });
  },

  trust: () => Promise.resolve(),

  headlessArgs: ({ resume, fork, prompt = "", args = [] }) => [
    ...["run", ...args],
    ...resume ? ["--session", resume, ...fork ? ["--fork"] : []] : [],
    ...SLASH_COMMAND.test(prompt) ? ["--command", SLASH_COMMAND.exec(prompt)![1]!] : [],
  ],
  headlessInput: (prompt) => prompt.replace(SLASH_COMMAND, ""),
  attendedArgs: ({ args = [] }) => ["acp", ...args],

  async attend(host, { cwd, prompt, resume, answer }) {
    const send = (message: object): Promise<void> => host.send({ jsonrpc: "2.0", ...message });
    await send({ id: "start", method: "initialize", params: { protocolVersion: 1, clientCapabilities: {} } });
    for await (const { id, method, params, result, error } of host.messages()) {
      if (error) throw new Error(`OpenCode refused the request "${id}": ${JSON.stringify(error)}`);
      if (method === "session/request_permission") {
        const given = answer({
          kind: PROMPT_KINDS[params.toolCall.kind] ?? "tool",
          text: textOf(params.toolCall),
        });
        const optionId = given === "always" ? given : given ? "once" : "reject";
        await send({ id, result: { outcome: { outcome: "selected", optionId } } });
      } else if (id === "start") {
        const session = { cwd, mcpServers: [], sessionId: resume };
        await send({ id: "session", method: resume ? "session/load" : "session/new", params: session });
      } else if (id === "session") {
        const turn = { sessionId: resume ?? result.sessionId, prompt: [{ type: "text", text: prompt }] };
        await send({ id: "turn", method: "session/prompt", params: turn });
      } else if (id === "turn") return;
    }
  },
};
