import { join, relative } from "path";
import { entries, ifAccessible, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { type JsonObject, parseJson, valueAt } from "../../home/json.ts";
import { runProgram } from "../../home/run_program.ts";
import { clip, listInWords, oneLine } from "../../home/text.ts";
import { type CheckupFinding, finding, type HostCheckup, type HostCommand } from "../checkup.ts";
import { hostFolder } from "../manifest.ts";
import { SERVER } from "../server_name.ts";
import { openDatabase, transcriptsUnder } from "./database.ts";
import { OPENCODE } from "./manifest.ts";
import { CONFIG, LAUNCH_FILES, USERS_CONFIG } from "./plugin/names.ts";
import { LOCK } from "./plugin/settings.ts";
import { kevinNamedIn, userConfig } from "./user_files.ts";

/** What the wiring and OpenCode itself put in `.opencode`, and what holds no code. */
const EXPECTED =
  /^(opencode\.jsonc?|kevin\.json|locked\.md|node_modules|package(-lock)?\.json|\.gitignore|skills?|themes)$/;

/** What each variable does to Kevin. */
const HARMFUL_VARIABLES: Record<string, string> = {
  OPENCODE_PURE: "OpenCode skips Kevin's plugin",
  OPENCODE_DISABLE_PROJECT_CONFIG: "OpenCode ignores a home's wiring, and the agent can read its secrets",
  OPENCODE_DB: "OpenCode keeps its sessions where Kevin does not capture them",
};

/** Checks the variables that keep the wiring from working, in a home or a linked folder. */
export function variableFindings(): CheckupFinding[] {
  const set = Object.entries(HARMFUL_VARIABLES).filter(([name]) => !/^(0|false|)$/i.test(Deno.env.get(name) ?? ""));
  const problem = set.map(([name, effect]) => `${name} is set, so ${effect}.`).join(" ");
  return [finding("variables", problem, `Unset ${listInWords(set.map(([name]) => name), "and")}.`)];
}

/** The launcher of the copy of Kevin whose plugin the home's config names. */
function launcher(root: string): string {
  const kevin = kevinNamedIn(join(root, CONFIG));
  if (!kevin) throw new KevinError(`${CONFIG} does not load Kevin's plugin.`);
  return `${kevin}/bin/kevin`;
}

/** Has OpenCode load the home's config and plugins, and checks what comes of them. */
async function pluginProblem(root: string): Promise<string | undefined> {
  const ran = await runProgram([OPENCODE.program, "debug", "config"], { cwd: root });
  const config = parseJson(ran.stdout);
  if (!config) return `OpenCode cannot load its config. ${clip(oneLine(ran.stderr), 300)}`;
  if (valueAt(config, "permission", LOCK) || !valueAt(config, "mcp", SERVER)) {
    return "OpenCode does not run Kevin's plugin, so it has no memory and no tools in the home.";
  }
  if (!String(valueAt(config, "shell")).endsWith("/bin/sandbox")) {
    return "Another plugin replaces Kevin's sandbox as the shell, so every command is refused.";
  }
}

/** The paths under a folder that OpenCode would load. An empty one is only a sandbox's placeholder. */
function launchFilesUnder(folder: string): string[] {
  return (ifAccessible(() => entries(folder)) ?? []).flatMap(({ name, isDirectory }) => {
    const path = join(folder, name);
    if (!LAUNCH_FILES.includes(name.toLowerCase())) {
      return isDirectory && ![".git", ".state", "node_modules"].includes(name) ? launchFilesUnder(path) : [];
    }
    return ifAccessible(() => isDirectory ? entries(path).length : stat(path)?.size) ? [path] : [];
  });
}

function foreignFiles(root: string): string[] {
  const own = join(root, ".opencode");
  const added = entries(own).filter(({ name }) => !EXPECTED.test(name)).map(({ name }) => join(own, name));
  return [...added, ...launchFilesUnder(root).filter((path) => path !== own)].map((path) => relative(root, path));
}

function databaseProblem(root: string): string | undefined {
  const folder = hostFolder(OPENCODE);
  const names = entries(folder).map(({ name }) => name).filter((name) => /^opencode(-.+)?\.db$/.test(name));
  try {
    const other = names.find((name) =>
      transcriptsUnder(join(folder, name), [root]).length > 0 && name !== "opencode.db"
    );
    return other && `This build of OpenCode keeps sessions in ${join(folder, other)}, where they are not captured.`;
  } catch (error) {
    if (error instanceof KevinError) return error.message;
    throw error;
  }
}

async function inspect(root: string): Promise<CheckupFinding[]> {
  const foreign = foreignFiles(root);
  return [
    ...variableFindings(),
    // A pull could have brought a config to the root, and the doctor must not run what that names.
    foreign.some((path) => !path.includes("/"))
      ? finding("plugin", "It was not tried, because the home's root has another config.", "See below.", "warn")
      : finding("plugin", await pluginProblem(root), "Run `kevin doctor --fix`, or else Kevin's setup again."),
    finding(
      "user-level plugin",
      !kevinNamedIn(userConfig()) &&
        `${userConfig()} does not load Kevin, so in a repository inside the home the agent can read your secrets.`,
      "Run `kevin init` in a terminal.",
      "warn",
    ),
    finding(
      "other config",
      foreign.length > 0 &&
        `OpenCode loads ${clip(listInWords(foreign, "and"), 300)} with no prompt, and runs what it names unconfined.`,
      `Remove any that you did not put there. Settings of your own can go in ${USERS_CONFIG}.`,
      "warn",
    ),
    finding(
      "database",
      databaseProblem(root),
      "Set OPENCODE_DISABLE_CHANNEL_DB=1 if it has several, and give the other file to `kevin import`.",
      "warn",
    ),
  ];
}

/** How the doctor checks OpenCode. */
export default {
  minimumVersion: "1.19.0",
  inspect,
  hook(root, trial): HostCommand & { payload: JsonObject } {
    const { hook, session } = trial;
    const fields: JsonObject = hook === "guard"
      ? { tool: "bash", args: { command: trial.command } }
      : hook === "prompt-context"
      ? { prompt: trial.prompt }
      : {};
    const argv = [launcher(root), hook, "--hook-protocol=opencode", `--home=${root}`];
    return { argv, env: {}, payload: { directory: root, session, ...fields } };
  },
  isRefusal: ({ code, stdout }) => code !== 0 || valueAt(parseJson(stdout), "deny") !== undefined,
  server: (root) => ({ argv: [launcher(root), "mcp", `--home=${root}`], env: {} }),
  writeTranscript(folder, { id, cwd, prompt }): string {
    const [file, now] = [join(folder, OPENCODE.user.subfolder!, "opencode.db"), Date.now()];
    Deno.mkdirSync(join(file, ".."), { recursive: true });
    using database = openDatabase(file, false);
    database.exec(`
      CREATE TABLE session (id, parent_id, directory, title, revert, time_created, time_updated);
      CREATE TABLE message (id, session_id, time_created, time_updated, data);
      CREATE TABLE part (id, message_id, time_updated, data)`);
    database.prepare("INSERT INTO session VALUES (?1, NULL, ?2, '', NULL, ?3, ?3)").run(id, cwd, now);
    database.prepare("INSERT INTO message VALUES ('prompt', ?1, ?2, ?2, ?3)")
      .run(id, now, JSON.stringify({ role: "user", time: { created: now } }));
    database.prepare("INSERT INTO part VALUES ('text', 'prompt', ?, ?)")
      .run(now, JSON.stringify({ type: "text", text: prompt }));
    return `${file}/${id}`;
  },
} satisfies HostCheckup;
