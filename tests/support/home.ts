/**
 * A real home, made by `kevin init` on a scratch machine and wired for Claude Code and Codex.
 *
 * ```ts
 * await using home = await scratchHome();
 * await home.kevin(["lesson", "Never use tabs"]); // through bin/kevin: { code, stdout, stderr }
 * const { hits } = await home.json(["recall", "tabs"]); // the same with --json, and it must succeed
 * const note = await home.tool("capture", { text: "Basil" }); // in this process: quick, but with no Deno flags
 * await using server = await home.server(); // the real server, under its flags
 * await server.tool("ping");
 * await claude.run(home.machine, { home: home.root, script: [] });
 * ```
 * @module
 */
import assert from "assert";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { globSync } from "node:fs";
import { dirname, join, resolve } from "path";
import { ifPresent } from "../../home/disk.ts";
import { FOLDER_VARIABLES } from "../../hosts/mod.ts";
import { callTool } from "../../mcp/tools.ts";
import { ACTIONS } from "../../actions.ts";
import { type HomeWithPolicy, openHome } from "../../policy/open_home.ts";
import { type Machine, type MachineOptions, type ProgramResult, type RunOptions, scratchMachine } from "./machine.ts";
import { type HostName, REPOSITORY } from "./packages.ts";

/** The launcher of the checkout. */
export const KEVIN: string = join(REPOSITORY, "bin/kevin");

// Test files share one process, so code that runs in it gets a user who has no files at all.
// Deno and npm must still find their caches and settings.
if (!Deno.env.has("DENO_DIR")) {
  const info = new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync();
  Deno.env.set("DENO_DIR", JSON.parse(new TextDecoder().decode(info.stdout)).denoDir);
}
for (const [name, path] of Object.entries({ npm_config_userconfig: ".npmrc", npm_config_cache: ".npm" })) {
  if (!Deno.env.has(name)) Deno.env.set(name, `${Deno.env.get("HOME")}/${path}`);
}
Deno.env.set("HOME", "/nonexistent/user");
Deno.env.set("KEVIN_STATE", "/nonexistent/state");
Deno.env.set("KEVIN_ROOT", REPOSITORY);
for (const name of [...FOLDER_VARIABLES, "XDG_CONFIG_HOME", "XDG_DATA_HOME"]) Deno.env.delete(name);

// deno-lint-ignore no-explicit-any
type Any = any;

/** Calls tools. A call gives the structured result, and throws the message of a failure. */
export interface Tools {
  tool(name: string, input?: object): Promise<Any>;
}

/** A running `kevin mcp`. */
export interface Server extends Tools, AsyncDisposable {
  client: Client;
  pid: number;
}

/** A home to test in. Paths are relative to its root. */
export interface ScratchHome extends Tools, AsyncDisposable {
  machine: Machine;
  root: string;
  /** The home as Kevin's own functions take it, with the policy as it is now. */
  open(): HomeWithPolicy;
  kevin(args: string[], options?: RunOptions): Promise<ProgramResult>;
  json(args: string[], options?: RunOptions): Promise<Any>;
  server(env?: Record<string, string>): Promise<Server>;
  read(path: string): string;
  write(path: string, text: string | Uint8Array): void;
  /** Edits a JSON file, by default `.claude/settings.json`. */
  settings(edit: (settings: Any) => void, path?: string): void;
}

/** How to make a scratch home. */
export interface HomeOptions extends MachineOptions {
  /** A machine to share with another home. Its maker disposes of it. */
  machine?: Machine;
  /** The folder, under the user's home directory. */
  name?: string;
  timeZone?: string;
  /** The hosts to wire the home for, besides those on the machine's PATH. By default, Claude Code and Codex. */
  wired?: readonly HostName[];
  /** `false` removes the copies of the skills, which Codex on Linux takes three seconds to read at each launch. */
  hasSkills?: boolean;
}

function structured(result: Any): Any {
  if (result.isError && !result.structuredContent) throw new Error(result.content[0].text);
  return result.structuredContent;
}

/** The means to test a home that exists, or will. Disposing of it does nothing. */
export function homeAt(machine: Machine, root: string, launcher: string = KEVIN): ScratchHome {
  const home: ScratchHome = {
    machine,
    root,
    open: () => openHome(root),
    kevin: (args, options) => machine.run([launcher, ...args], { cwd: root, ...options }),
    async json([command, ...args], options) {
      const ran = await home.kevin([command!, "--json", ...args], options);
      assert.equal(ran.code, 0, ran.stderr || ran.stdout);
      return JSON.parse(ran.stdout);
    },
    async tool(name, input = {}) {
      const action = ACTIONS.find(({ tool }) => tool === name);
      assert(action, `There is no tool named ${name}.`);
      return structured(await callTool(action, input, root, {}));
    },
    async server(env = {}) {
      const transport = new StdioClientTransport({
        command: launcher,
        args: ["mcp", `--home=${root}`],
        env: { ...machine.env, ...env },
      });
      const client = new Client({ name: "test", version: "1" });
      await client.connect(transport);
      return {
        client,
        pid: transport.pid!,
        tool: async (name, input = {}) => structured(await client.callTool({ name, arguments: { ...input } })),
        [Symbol.asyncDispose]: () => client.close(),
      };
    },
    read: (path) => Deno.readTextFileSync(resolve(root, path)),
    write(path, text) {
      Deno.mkdirSync(dirname(resolve(root, path)), { recursive: true });
      Deno.writeFileSync(resolve(root, path), typeof text === "string" ? new TextEncoder().encode(text) : text);
    },
    settings(edit, path = ".claude/settings.json") {
      const settings = JSON.parse(home.read(path));
      edit(settings);
      home.write(path, `${JSON.stringify(settings, null, 2)}\n`);
    },
    [Symbol.asyncDispose]: () => Promise.resolve(),
  };
  return home;
}

/** Makes a home: `await using home = await scratchHome()`. */
export async function scratchHome(options: HomeOptions = {}): Promise<ScratchHome> {
  const machine = options.machine ?? await scratchMachine(options);
  const root = join(machine.userHome, options.name ?? "kevin");
  const identity = ["--user", "Ada", "--time-zone", options.timeZone ?? "UTC"];
  const { wired = ["claude", "codex"] } = options;
  const made = await machine.run([KEVIN, "init", root, "--yes", "--with", wired.join(), ...identity]);
  assert.equal(made.code, 0, made.stderr);
  if (options.hasSkills === false) {
    for (const skill of globSync(".agents/skills/*", { cwd: root })) {
      Deno.removeSync(join(root, skill), { recursive: true });
    }
  }
  const home = homeAt(machine, root);
  if (!options.machine) home[Symbol.asyncDispose] = machine[Symbol.asyncDispose];
  return home;
}

/** Every file under a folder, outside `.git` and links, with its bytes as Latin-1 text. For comparing and searching. */
export function snapshot(folder: string, skip: RegExp = /^$/): Record<string, string> {
  const files: Record<string, string> = {};
  const visit = (path: string): void => {
    for (const { name, isDirectory, isFile } of Deno.readDirSync(join(folder, path))) {
      const child = join(path, name);
      if (name === ".git" || skip.test(child)) continue;
      // The sandbox removes its placeholders just after a command has ended.
      ifPresent(() => {
        if (isDirectory) visit(child);
        else if (isFile) files[child] = new TextDecoder("latin1").decode(Deno.readFileSync(join(folder, child)));
      });
    }
  };
  visit(".");
  return files;
}

/** The files under a folder that hold some ASCII text. */
export function filesHolding(folder: string, text: string, skip?: RegExp): string[] {
  return Object.entries(snapshot(folder, skip)).filter(([, content]) => content.includes(text)).map(([path]) => path);
}
