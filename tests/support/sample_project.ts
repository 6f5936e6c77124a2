import { dirname, join } from "path";
import { stringify } from "toml";
import type { Machine } from "./machine.ts";
import { REPOSITORY } from "./packages.ts";

/**
 * A sandboxed project for both hosts that owes nothing to the product. It has the skill `greet`, the tools `echo` and
 * `guarded` (which asks, as `touch` does), and hooks that append their payloads to `~/hooks.log`.
 */
export async function sampleProject(machine: Machine): Promise<string> {
  const project = join(machine.userHome, "project");
  const plugin = join(machine.userHome, "plugin");
  const server = { command: "deno", args: ["run", "--no-config", join(REPOSITORY, "tests/support/sample_server.ts")] };
  const log = [{ hooks: [{ type: "command", command: "cat >> ~/hooks.log" }] }];
  const hooks = { SessionStart: log, PreCompact: log, SessionEnd: log };
  const skill = "---\nname: greet\ndescription: Greets\n---\nGreet in Welsh.\n";
  const files = {
    [`${plugin}/.claude-plugin/plugin.json`]: { name: "agent-kevin", mcpServers: { kevin: server } },
    [`${plugin}/.claude-plugin/marketplace.json`]: {
      name: "sample",
      owner: { name: "Ada" },
      plugins: [{ name: "agent-kevin", source: "./" }],
    },
    [`${plugin}/skills/greet/SKILL.md`]: skill,
    [`${project}/.claude/settings.json`]: {
      extraKnownMarketplaces: { sample: { source: { source: "directory", path: plugin } } },
      enabledPlugins: { "agent-kevin@sample": true },
      permissions: { allow: ["mcp__plugin_agent-kevin_kevin__echo", "Edit(/**)", "Skill"], ask: ["Bash(touch *)"] },
      sandbox: { enabled: true, failIfUnavailable: true, autoAllowBashIfSandboxed: true },
      hooks,
    },
    [`${project}/.agents/skills/greet/SKILL.md`]: skill,
    [`${project}/.codex/hooks.json`]: { hooks },
    [`${project}/.codex/rules/sample.rules`]: `prefix_rule(pattern=["touch"], decision="prompt")\n`,
    [`${project}/.codex/config.toml`]: stringify({
      approval_policy: "on-request",
      mcp_servers: { kevin: { ...server, required: true, tools: { echo: { approval_mode: "approve" } } } },
    }),
  };
  for (const [path, content] of Object.entries(files)) {
    await Deno.mkdir(dirname(path), { recursive: true });
    await Deno.writeTextFile(path, typeof content === "string" ? content : JSON.stringify(content));
  }
  await machine.run(["git", "init", project]);
  return project;
}
