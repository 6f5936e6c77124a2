import { existsSync } from "node:fs";
import { dirname, join } from "path";
import type { Adapter, LaunchOptions, Prompt } from "../driver.ts";
import { textOf } from "../model.ts";
import { dialect } from "./dialect.ts";

const API_KEY = "scripted-model-key-0000";

const PROMPT_KINDS: Record<string, Prompt["kind"]> = { Bash: "shell", Write: "edit", Edit: "edit" };

interface State {
  projects?: Record<string, object>;
}

function updateState(env: Record<string, string>, change: (state: State) => object): Promise<void> {
  const path = join(env.CLAUDE_CONFIG_DIR ?? env.HOME!, ".claude.json");
  const state = existsSync(path) ? JSON.parse(Deno.readTextFileSync(path)) : {};
  // One synchronous replacement, so that sessions started together lose no entry and read no half-written file.
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeTextFileSync(`${path}.new`, JSON.stringify({ ...state, ...change(state) }));
  Deno.renameSync(`${path}.new`, path);
  return Promise.resolve();
}

/** The arguments that every way of launching Claude Code shares. */
export function commonArgs({ resume, fork, args = [] }: LaunchOptions): string[] {
  return [...resume ? ["--resume", resume] : [], ...fork ? ["--fork-session"] : [], ...args];
}

/** Claude Code: `claude -p`, with prompts answered over its stream-json control protocol. */
export const adapter: Adapter = {
  name: "claude",
  dialect,
  sessionHeader: "x-claude-code-session-id",
  skillPrompt: (skill) => `/agent-kevin:${skill}`,

  async connect(env, url, { apiKey = true }) {
    // Onboarding calls the real API whatever the base URL says.
    await updateState(env, () => ({
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [API_KEY.slice(-20)], rejected: [] },
    }));
    return {
      ANTHROPIC_BASE_URL: url,
      ...apiKey && { ANTHROPIC_API_KEY: API_KEY },
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      // A request for a suggestion looks like a turn, and would use up a step.
      CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: "false",
    };
  },

  trust: (env, folder) =>
    updateState(env, ({ projects = {} }) => {
      const real = Deno.realPathSync(folder);
      return { projects: { ...projects, [real]: { ...projects[real], hasTrustDialogAccepted: true } } };
    }),

  headlessArgs: (options) => ["-p", ...commonArgs(options)],

  attendedArgs: (options) => [
    ...["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"],
    ...["--permission-prompt-tool", "stdio", ...commonArgs(options)],
  ],

  async attend(host, { prompt, answer }) {
    await host.send({ type: "user", message: { role: "user", content: prompt } });
    for await (const { type, request, request_id } of host.messages()) {
      if (type === "result") return;
      if (type !== "control_request" || request.subtype !== "can_use_tool") continue;
      const response = answer({ kind: PROMPT_KINDS[request.tool_name] ?? "tool", text: textOf(request) })
        ? { behavior: "allow", updatedInput: request.input }
        : { behavior: "deny", message: "The user declined." };
      await host.send({ type: "control_response", response: { subtype: "success", request_id, response } });
    }
  },
};
