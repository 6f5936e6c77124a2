import { join } from "path";
import { KevinError } from "../../home/error.ts";
import { sha256 } from "../../home/hash.ts";
import { isObject, type JsonObject, readObject, valueAt } from "../../home/json.ts";
import { canonicalJson } from "../../home/merge/entries.ts";
import { counted, shellWord } from "../../home/text.ts";
import { type CheckupFinding, finding, type HostCheckup, type HostCommand } from "../checkup.ts";
import { handlersOf, isRefusal, trialPayload, userLevelFinding } from "../common/hook_tables.ts";
import { writeRows } from "../common/jsonl.ts";
import { SERVER } from "../server_name.ts";
import { CONFIG, HOOKS, PROFILE } from "./manifest.ts";
import { readConfig, trustLevel, userFile } from "./user_files.ts";

function isKevinHook(handler: JsonObject, command = ""): boolean {
  return new RegExp(`/bin/kevin'? ${command}`).test(String(handler.command));
}

/** Counts the hooks of Kevin's that Codex would skip. Codex stores trust as a hash under each handler's position. */
export async function countUntrustedHooks(file: string, config: JsonObject): Promise<number> {
  const { hooks } = readObject(file);
  let count = 0;
  for (const [event, groups] of Object.entries(isObject(hooks) ? hooks : {})) {
    const name = event.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();
    for (const [at, group] of [groups].flat().entries()) {
      for (const [index, handler] of [valueAt(group, "hooks")].flat().entries()) {
        if (!isObject(handler) || !isKevinHook(handler)) continue;
        const hashed = {
          event_name: name,
          matcher: valueAt(group, "matcher"),
          hooks: [{ async: false, timeout: 600, ...handler }],
        };
        const state = valueAt(config, "hooks", "state", `${file}:${name}:${at}:${index}`);
        const isTrusted = valueAt(state, "trusted_hash") === `sha256:${await sha256(canonicalJson(hashed))}`;
        if (!isTrusted || valueAt(state, "enabled") === false) count++;
      }
    }
  }
  return count;
}

async function inspect(root: string): Promise<CheckupFinding[]> {
  const configPath = userFile("config.toml");
  const hooksPath = userFile("hooks.json");
  const config = readConfig(configPath);
  const start = `Run \`cd ${shellWord(root)} && codex\``;
  const isTrusted = trustLevel(config, root) === "trusted";
  const untrusted = await countUntrustedHooks(join(root, HOOKS), config);
  return [
    finding(
      "project trust",
      !isTrusted && "The home is not trusted, so its profile is ignored and secrets are readable.",
      `${start}, and trust the folder.`,
    ),
    finding(
      "hook trust",
      untrusted > 0 && `Codex silently skips ${counted(untrusted, "hook")} of Kevin's.`,
      `${start}, and choose "Trust all and continue".`,
    ),
    userLevelFinding("user-level config", configPath, config, valueAt(config, "shell_environment_policy", "set")),
    userLevelFinding("user-level hooks", hooksPath, readObject(hooksPath), {}),
  ];
}

/** How the doctor checks Codex. */
export default {
  minimumVersion: "0.177.0",
  inspect,
  hook(root, trial): HostCommand & { payload: JsonObject } {
    const { event, payload } = trialPayload(root, trial);
    const handler = handlersOf(readObject(join(root, HOOKS)), event).find((handler) =>
      isKevinHook(handler, trial.hook)
    );
    if (!handler) throw new KevinError(`${HOOKS} has no ${trial.hook} hook.`);
    return { argv: ["sh", "-c", String(handler.command)], env: {}, payload };
  },
  isRefusal,
  server(root): HostCommand {
    const server = valueAt(readConfig(join(root, CONFIG)), "mcp_servers", SERVER);
    if (!isObject(server)) throw new KevinError(`${CONFIG} has no ${SERVER} server.`);
    return {
      argv: [server.command, server.args ?? []].flat().map(String),
      env: (server.env ?? {}) as Record<string, string>,
    };
  },
  sandbox: { prefix: ["codex", "sandbox", "-P", PROFILE, "--"], hidesSecrets: true },
  writeTranscript(folder, { id, cwd, prompt }): string {
    const timestamp = new Date().toISOString();
    const item = { type: "UserMessage", id, content: [{ type: "text", text: prompt }] };
    return writeRows(`${folder}/sessions/${timestamp.slice(0, 10).replaceAll("-", "/")}/rollout-${id}.jsonl`, [
      { timestamp, ordinal: 0, type: "session_meta", payload: { id, cwd, timestamp, history_mode: "paginated" } },
      { timestamp, ordinal: 1, type: "event_msg", payload: { type: "item_completed", item } },
    ] as JsonObject[]);
  },
} satisfies HostCheckup;
