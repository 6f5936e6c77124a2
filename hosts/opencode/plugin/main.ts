/**
 * The plugin that OpenCode loads, which runs in its process and not in Deno. OpenCode skips a broken plugin in silence,
 * so a home's config turns every tool off, and this turns them on only once the guard has answered.
 * @module
 */
import { existsSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { LAYOUT } from "../../../home/layout.ts";
import { connect, extendToHome, unlock } from "./config.ts";
import { Guard } from "./guard.ts";
import { type Kevin, kevinAt } from "./kevin.ts";
import { Memory } from "./memory.ts";
import { PLUGIN_SETTINGS } from "./names.ts";
import type { Hooks, Host } from "./opencode.ts";
import { ownRules } from "./permissions.ts";
import { LOCKED_SHELL, type PluginSettings } from "./settings.ts";
import { Watch } from "./watch.ts";

/** The start of the request for a session's title, which needs no briefing. */
const TITLE_REQUEST = "You are a title generator";

/** The hooks of a home in which Kevin cannot run. They refuse even the agents whose own rules get past the lock. */
function lockedHooks(reason: string): Hooks {
  const message = `Kevin cannot run, so every tool is off. ${reason} The user can run \`kevin doctor\` in a terminal.`;
  return {
    "experimental.chat.system.transform": (_, { system }) => Promise.resolve(void system.push(message)),
    "tool.execute.before": () => Promise.reject(new Error(message)),
  };
}

/** `settings` are absent in a linked folder. */
function workingHooks(host: Host, kevin: Kevin, home: string, settings?: PluginSettings): Hooks {
  const rules = ownRules(settings ?? {}, host.worktree);
  const guard = new Guard(host, kevin, rules, !settings);
  const watch = new Watch(host, kevin, home, settings?.watchedNames);
  const memory = new Memory(host, kevin, settings?.packHooks);
  let usersShell: string | undefined;
  return {
    config(config): void {
      if (config.shell !== LOCKED_SHELL) usersShell = config.shell;
      guard.config = config;
      if (settings && host.worktree.startsWith(`${home}/`)) extendToHome(config, home);
      if (settings) unlock(config, kevin, home, settings, rules);
      else connect(config, kevin);
    },
    async "experimental.chat.system.transform"({ sessionID }, { system }): Promise<void> {
      if (!sessionID || system[0]?.startsWith(TITLE_REQUEST)) return;
      await guard.checkInstructions(host.directory);
      const context = await memory.context(sessionID);
      if (context) system.push(context);
    },
    async "chat.message"({ sessionID }, { message, parts }): Promise<void> {
      await guard.checkAttachments(parts);
      await memory.onPrompt(sessionID, message.id, parts);
    },
    async "tool.execute.before"(call, { args }): Promise<void> {
      await guard.before(call, args);
      await memory.beforeTool(call, args);
      if (call.tool === "bash") await watch.beforeCommand(call.sessionID);
    },
    async "tool.execute.after"(call, result = {}): Promise<void> {
      await guard.after(call, result);
      const note = call.tool === "bash" && await watch.afterCommand(call.sessionID);
      if (note) result.output = `${result.output}\n\n${note}`;
    },
    "shell.env"(call, { env }): void {
      Object.assign(env, settings?.searchPath && { PATH: settings.searchPath }, settings?.env, {
        KEVIN_SANDBOX_HOME: home,
        KEVIN_SANDBOX_LAUNCH: host.directory,
        KEVIN_SANDBOX_GRANTS: guard.startCommand(call),
        ...usersShell && { KEVIN_SANDBOX_SHELL: usersShell },
      });
    },
    "experimental.session.compacting": ({ sessionID }) => memory.beforeCompaction(sessionID),
    event({ event }): void {
      guard.approvals.onEvent(event);
      if (event.type === "session.idle") watch.endTurn(event.properties.sessionID!);
      memory.onEvent(event.type, event.properties.sessionID);
    },
    dispose: async () => void await Promise.all([watch.close(), memory.close()]),
  };
}

/** The home that holds a repository, if one does. OpenCode reads no config above a repository's root. */
function homeAround(worktree: string): string | undefined {
  for (let folder = worktree; folder !== "/"; folder = dirname(folder)) {
    if (!existsSync(`${folder}/${LAYOUT.marker}`)) continue;
    return folder !== worktree && existsSync(`${folder}/${PLUGIN_SETTINGS}`) ? folder : undefined;
  }
}

/**
 * A home's config gives `home`. The user's own config loads the plugin in every folder, and it then returns hooks only
 * in a linked one, or in a repository inside a home.
 */
export async function kevinPlugin(host: Host, options: { home?: string } = {}): Promise<Hooks> {
  const home = options.home ?? homeAround(host.worktree);
  const kevin = kevinAt(resolve(fileURLToPath(import.meta.url), "../../.."), host.directory, home);
  try {
    // The launcher also carries any new restriction into the settings, so they are read after this.
    const reply = await kevin.run("guard", { tool: "bash", args: { command: "true" }, session: "" });
    if (home === undefined) return typeof reply.home === "string" ? workingHooks(host, kevin, reply.home) : {};
    if (!reply.home && !reply.deny) return lockedHooks(`${home} is not a Kevin home.`);
    return workingHooks(host, kevin, home, JSON.parse(readFileSync(`${home}/${PLUGIN_SETTINGS}`, "utf8")));
  } catch (error) {
    return home === undefined ? {} : lockedHooks((error as Error).message);
  }
}
