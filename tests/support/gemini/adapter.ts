import { existsSync, globSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { dirname, join } from "path";
import { parse } from "jsonc-parser";
import type { Adapter, Prompt, Turn } from "../driver.ts";
import { hostProgram } from "../packages.ts";
import type { Process } from "../process.ts";
import { DECLINED, dialect } from "./dialect.ts";

type Env = Record<string, string>;

const KINDS: Record<string, Prompt["kind"]> = { exec: "shell", edit: "edit" };

const userFolder = (env: Env): string => join(env.GEMINI_CLI_HOME ?? env.HOME!, ".gemini");

/** Edits one of the user's JSON files, and keeps what a test or Kevin put there. */
// deno-lint-ignore no-explicit-any
function edit(env: Env, name: string, change: (settings: any) => void): void {
  const path = join(userFolder(env), name);
  const settings = existsSync(path) ? parse(Deno.readTextFileSync(path)) : {};
  change(settings);
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeTextFileSync(path, JSON.stringify(settings, null, 2));
}

async function type(host: Process, text: string): Promise<void> {
  await host.send({ keys: text });
  // Gemini takes an Enter that follows other keys at once for part of a paste.
  await new Promise((done) => setTimeout(done, 400));
  await host.send({ keys: "\r" });
}

/** Plays the user in the terminal. Gemini's protocol for editors will not do, because it runs no hook before a tool. */
async function attend(host: Process, { answer, typed = [] }: Turn): Promise<void> {
  const left = [...typed, "/quit"];
  for await (const { hook_event_name: event, details, message } of host.messages()) {
    if (event === "Notification") {
      const isApproved = answer({ kind: KINDS[details.type] ?? "tool", text: `${message} ${JSON.stringify(details)}` });
      await host.send({ keys: isApproved ? "1" : "\x1b" });
      if (!isApproved) await new Promise((done) => setTimeout(done, 1000)).then(() => type(host, DECLINED));
    } else if (left.length > 0) await type(host, left.shift()!);
  }
}

/** Gemini CLI: headless, or in a terminal where prompts are to be answered. */
export const adapter: Adapter = {
  name: "gemini",
  dialect,
  skillPrompt: (skill) => `Use the skill ${skill}`,

  lastSession(env) {
    const files = globSync("tmp/*/chats/session-*.jsonl", { cwd: userFolder(env) })
      .map((file) => join(userFolder(env), file))
      .sort((a, b) => Number(Deno.statSync(b).mtime) - Number(Deno.statSync(a).mtime));
    return files[0] ? JSON.parse(Deno.readTextFileSync(files[0]).split("\n")[0]!).sessionId : "";
  },

  connect(env, url, options) {
    const logger = { hooks: [{ type: "command", command: `printf '%s\\n' "$(cat)" >> "$(printenv DRIVER_LOG)"` }] };
    edit(env, "settings.json", (settings) => {
      settings.security = { ...settings.security, auth: { selectedType: "gemini-api-key" } };
      // Offline, each of these waits for the network.
      settings.privacy = { usageStatisticsEnabled: false };
      settings.general = { ...settings.general, enableAutoUpdate: false, enableAutoUpdateNotification: false };
      // Gemini would take a script's similar steps for a loop.
      settings.model = { disableLoopDetection: true };
      settings.ui = { showSpinner: false, loadingPhrases: "off" };
      settings.hooks = "approve" in options
        ? { Notification: [logger], AfterAgent: [logger], SessionStart: [{ ...logger, matcher: "clear" }] }
        : {};
    });
    return Promise.resolve({
      GEMINI_API_KEY: "scripted-model-key",
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_MODEL: "gemini-2.5-pro",
      // Otherwise it starts a second Node with a larger heap.
      GEMINI_CLI_NO_RELAUNCH: "true",
      DRIVER_GEMINI: hostProgram("gemini"),
    });
  },

  async trust(env, folder) {
    const real = await Deno.realPath(folder);
    edit(env, "trustedFolders.json", (trusted) => trusted[real] = "TRUST_FOLDER");
  },

  headlessArgs: ({ resume, args = [] }) => [...args, ...resume ? ["--resume", resume] : []],
  attendedLauncher: ["node", fileURLToPath(import.meta.resolve("./terminal.mjs"))],
  attendedArgs: (options) => [...adapter.headlessArgs(options), "--prompt-interactive", options.prompt ?? "Hello."],
  attend,
};
