import { existsSync } from "node:fs";
import { dirname, join } from "path";
import { parse, stringify } from "toml";
import type { Adapter } from "../driver.ts";
import { attend, listHooks } from "./app_server.ts";
import { dialect } from "./dialect.ts";

type Table = Record<string, unknown>;

function isTable(value: unknown): value is Table {
  return typeof value === "object" && !Array.isArray(value);
}

function merge(base: Table, over: Table): Table {
  const merged = { ...base };
  for (const [key, value] of Object.entries(over)) {
    merged[key] = isTable(base[key]) && isTable(value) ? merge(base[key], value) : value;
  }
  return merged;
}

/** Sets keys in the user's config, and keeps what a test or Codex put there. */
async function configure(env: Record<string, string>, change: (config: Table) => Table): Promise<void> {
  const path = join(env.CODEX_HOME ?? join(env.HOME!, ".codex"), "config.toml");
  const config = existsSync(path) ? parse(await Deno.readTextFile(path)) : {};
  await Deno.mkdir(dirname(path), { recursive: true });
  await Deno.writeTextFile(path, stringify(merge(config, change(config))));
}

/** Codex: `codex exec`, or its app server where prompts are to be answered. */
export const adapter: Adapter = {
  name: "codex",
  dialect,
  sessionHeader: "session-id",
  skillPrompt: (skill) => `$${skill}`,

  async connect(env, url) {
    const provider = { name: "scripted", base_url: `${url}/v1`, wire_api: "responses", env_key: "SCRIPTED_API_KEY" };
    await configure(env, (config) => ({
      model: config.model ?? "gpt-5.5",
      model_provider: "scripted",
      model_providers: { scripted: { ...provider, request_max_retries: 0, stream_max_retries: 0 } },
      // Offline, each of these three stalls on a download or an upload.
      check_for_update_on_startup: false,
      analytics: { enabled: false },
      features: { plugins: "plugins" in config },
    }));
    return { SCRIPTED_API_KEY: "scripted-model-key" };
  },

  async trust(env, folder) {
    const real = await Deno.realPath(folder);
    await configure(env, () => ({ projects: { [real]: { trust_level: "trusted" } } }));
    const folders = [join(real, ".codex"), env.CODEX_HOME ?? join(env.HOME!, ".codex")];
    if (!folders.some((folder) => existsSync(join(folder, "hooks.json")))) return;
    const entries = (await listHooks(env, real)).map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]);
    await configure(env, () => ({ hooks: { state: Object.fromEntries(entries) } }));
  },

  headlessArgs: ({ resume, fork, args = [] }) => [
    ...["exec", "--skip-git-repo-check", ...args],
    ...resume ? [fork ? "fork" : "resume", resume, "-"] : ["-"],
  ],
  attendedArgs: ({ args = [] }) => ["app-server", ...args],
  attend,
};
