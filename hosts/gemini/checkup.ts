import { join } from "path";
import { entries, ifAccessible, replaceFile, stat, textOrEmpty } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { isObject, type JsonObject, readObject, valueAt } from "../../home/json.ts";
import { LAYOUT } from "../../home/layout.ts";
import { entriesOf, hasEntry } from "../../home/merge/entries.ts";
import { listInWords, shellWord } from "../../home/text.ts";
import { type CheckupFinding, finding, type HookTrial, type HostCheckup, type HostCommand } from "../checkup.ts";
import { handlersOf, isRefusal, userLevelFinding } from "../common/hook_tables.ts";
import { writeRows } from "../common/jsonl.ts";
import { SERVER } from "../server_name.ts";
import { EXTENSION_FILE, GEMINI, HOOKS, STEERING_VARIABLES } from "./manifest.ts";
import { SHELL } from "./tool_calls.ts";
import { extensionName, isEnabled, isTrusted, MAX_DEPTH, userFile, userSettings } from "./user_files.ts";

/** Checks the user's settings, and a folder's own, for those that take Kevin out of a session there. */
export function settingsFindings(folder: string, extension: string): CheckupFinding[] {
  const paths = [join(folder, ".gemini/settings.json"), userFile("settings.json")];
  const files = paths.map(readObject);
  const value = (...keys: string[]): unknown => files.map((file) => valueAt(file, ...keys)).find((one) => one != null);
  const list = (...keys: string[]): string[] => files.flatMap((file) => valueAt(file, ...keys) ?? []).map(String);
  const allowed = list("mcp", "allowed");
  const faults = [
    value("hooksConfig", "enabled") === false && "hooksConfig.enabled",
    list("hooksConfig", "disabled").some((name) => name.startsWith("kevin-")) && "hooksConfig.disabled",
    list("security", "allowedExtensions").length > 0 && "security.allowedExtensions",
    list("mcp", "excluded").includes(SERVER) && "mcp.excluded",
    allowed.length > 0 && !allowed.includes(SERVER) && "mcp.allowed",
    value("skills", "enabled") === false && "skills.enabled",
    // Inside Gemini's own sandboxes, Kevin is out of reach or cannot start its own.
    value("tools", "sandbox") && "tools.sandbox",
    value("security", "toolSandboxing") && "security.toolSandboxing",
  ].filter((key) => typeof key === "string");
  return [
    finding(
      "settings",
      faults.length > 0 && `Kevin cannot work fully under ${listInWords(faults, "and")}.`,
      `Remove that from ${paths.filter((path) => stat(path)).join(" or ")}.`,
    ),
    finding(
      "extension on",
      !isEnabled(extension, folder) && `The extension ${extension} is turned off in ${folder}.`,
      `Run \`cd ${shellWord(folder)} && gemini extensions enable --scope workspace ${extension}\`.`,
    ),
  ];
}

/** What Gemini would load, launched in a subfolder of a home, besides the wiring: settings, hooks, skills or variables. */
function loadedFromSubfolders(folder: string, depth = 0): string[] {
  if (depth > MAX_DEPTH || (depth > 0 && ifAccessible(() => stat(join(folder, LAYOUT.marker))))) return [];
  return (ifAccessible(() => entries(folder)) ?? []).flatMap(({ name, isDirectory, isFile }) => {
    const path = join(folder, name);
    if (name === ".env" && !isDirectory) return textOrEmpty(path).match(STEERING_VARIABLES) ? [path] : [];
    if (GEMINI.kevinSandbox!.launchFiles.includes(name) && !isFile) {
      return depth > 0 && ifAccessible(() => entries(path))?.length ? [path] : [];
    }
    return isDirectory && ![".git", ".state", "node_modules"].includes(name)
      ? loadedFromSubfolders(path, depth + 1)
      : [];
  });
}

/** Gemini's tools refuse a path with a quote or three dots, and it expands escapes and variables in one. */
const MISREAD_IN_PATH = /"|\.{3}|%[0-7][\da-f]|\$[\w{]+/i;

function inspect(root: string): CheckupFinding[] {
  const init = `Run \`kevin init ${shellWord(root)}\`.`;
  const lacking = userSettings(root).filter(({ path, entries }) =>
    !entriesOf(entries).every((entry) => hasEntry(readObject(path), entry)) && !path.endsWith("trustedFolders.json")
  );
  const planted = loadedFromSubfolders(root);
  const settings = userFile("settings.json");
  const misread = MISREAD_IN_PATH.exec(root)?.[0];
  return [
    finding(
      "path",
      misread !== undefined && `Gemini CLI cannot work in a folder whose path has ${misread} in it.`,
      "Rename that folder, and run `kevin init` in the home.",
    ),
    finding(
      "project trust",
      !isTrusted(root) && "The home is not trusted, so Gemini CLI starts none of its servers.",
      `${init} If you marked it as not trusted, change that with \`/permissions\` in Gemini CLI.`,
    ),
    finding(
      "extension and rules",
      lacking.length > 0 && `Kevin's entries are missing from ${listInWords(lacking.map(({ path }) => path), "and")}.`,
      init,
    ),
    ...settingsFindings(root, extensionName(root)),
    finding(
      "settings in subfolders",
      planted.length > 0 && `Launched in a subfolder, Gemini CLI obeys ${listInWords(planted, "and")}.`,
      "Remove any that you did not put there.",
      "warn",
    ),
    userLevelFinding("user-level hooks", settings, readObject(settings), {}),
  ];
}

function trialPayload(trial: HookTrial): JsonObject {
  switch (trial.hook) {
    case "guard":
      return { hook_event_name: "BeforeTool", tool_name: SHELL, tool_input: { command: trial.command } };
    case "session-capture":
      return { hook_event_name: "AfterAgent", transcript_path: trial.transcript };
    default:
      return { hook_event_name: "BeforeAgent", prompt: "prompt" in trial ? trial.prompt : "Hello" };
  }
}

/** How the doctor checks Gemini CLI. */
export default {
  minimumVersion: "0.72.0",
  inspect,
  hook(root, trial): HostCommand & { payload: JsonObject } {
    const payload: JsonObject = { session_id: trial.session, cwd: root, ...trialPayload(trial) };
    const handler = handlersOf(readObject(join(root, HOOKS)), String(payload.hook_event_name))
      .find(({ command }) => String(command).includes(` ${trial.hook} --hook-protocol`));
    if (!handler) throw new KevinError(`${HOOKS} has no ${trial.hook} hook.`);
    return { argv: ["bash", "-c", String(handler.command)], env: { CLAUDE_PROJECT_DIR: root }, payload };
  },
  // Gemini reads the whole output as JSON, so one stray line loses a refusal.
  isRefusal: (ran) => isRefusal(ran) && (ran.code === 2 || ran.stdout.startsWith("{")),
  server(root): HostCommand {
    const server = valueAt(readObject(join(root, EXTENSION_FILE)), "mcpServers", SERVER);
    if (!isObject(server)) throw new KevinError(`${EXTENSION_FILE} has no ${SERVER} server.`);
    return { argv: [server.command, server.args ?? []].flat().map(String), env: { CLAUDE_PROJECT_DIR: root } };
  },
  writeTranscript(folder, { id, cwd, prompt }): string {
    const [project, timestamp] = [`${folder}/.gemini/tmp/home`, new Date().toISOString()];
    replaceFile(`${project}/.project_root`, cwd);
    return writeRows(`${project}/chats/session-${id}.jsonl`, [
      { sessionId: id, projectHash: "0", startTime: timestamp, kind: "main" },
      { id, timestamp, type: "user", content: [{ text: prompt }] },
    ]);
  },
} satisfies HostCheckup;
