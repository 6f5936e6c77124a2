import { existsSync } from "node:fs";
import { join } from "path";
import type { Machine, ProgramResult, RunOptions } from "./machine.ts";
import { type Dialect, type Model, type Observed, serveModel } from "./model.ts";
import { requireNamespace } from "./namespace.ts";
import { type HostName, hostProgram } from "./packages.ts";
import { type Process, start } from "./process.ts";
import type { Step } from "./script.ts";

/** A question that the host put to the user. */
export interface Prompt {
  kind: "shell" | "edit" | "tool";
  /** All that the host said about it: the command, path or tool name, and the reason. */
  text: string;
}

/** Whether the user approves. Only OpenCode's driver tells `always` from `true`. */
type Answer = boolean | "always";

/** How to launch a host. Give `home`, `cwd` or both. */
export interface LaunchOptions {
  /** The folder that the user trusts. Defaults to `cwd`. */
  home?: string;
  /** The launch folder. Defaults to `home`. */
  cwd?: string;
  script?: Step[];
  /** Added to the machine's environment. `CLAUDE_CONFIG_DIR` and `CODEX_HOME` are followed. */
  env?: Record<string, string>;
  /** More arguments for the host. */
  args?: string[];
  /** The id of a session to continue. */
  resume?: string;
  /** Makes a headless run continue that session in a fork. */
  fork?: boolean;
  /** `false` grants no trust, to the folder or to Codex's hooks. What an earlier run granted stays. */
  trust?: boolean;
  /** A command to run in place of the host's, given the same arguments. The host is on its PATH. */
  launcher?: string[];
  /** `false` gives Claude Code no API key, so that an OAuth token from `env` or a settings file is used. */
  apiKey?: boolean;
  /** Added to each of the model's responses. */
  responseHeaders?: Record<string, string>;
}

/** A session of one turn. */
export interface SessionOptions extends LaunchOptions {
  prompt?: string;
  /** Puts a user at the host, who gives this answer to prompts. Without it the run is headless, and refuses them. */
  approve?: boolean | ((prompt: Prompt) => Answer);
  /** What that user types after each turn, on a host that is attended in its terminal. */
  typed?: string[];
}

/** A finished session. `stdout` is the final answer when headless, and the host's protocol under `approve`. */
export interface Session extends ProgramResult, Observed {
  /** Empty when no request reached the model. */
  sessionId: string;
  /** The prompts that were raised. Needs `approve`. */
  readonly prompts: Prompt[];
}

/** A real host, driven by a scripted model. */
export interface Host {
  name: HostName;
  /** Runs a session to its end. On one machine, run Codex sessions one after another: they share a config file. */
  run(machine: Machine, options: SessionOptions): Promise<Session>;
  /** Runs a subcommand that needs no model. */
  cli(machine: Machine, args: string[], options?: RunOptions): Promise<ProgramResult>;
  /** Records what a user's "trust this folder" (and on Codex "trust all hooks") would. */
  trust(machine: Machine, folder: string, env?: Record<string, string>): Promise<void>;
  /** What a user types to run one of Kevin's skills. */
  skillPrompt(skill: string): string;
}

type Env = Record<string, string>;

/** What differs between hosts. */
export interface Adapter extends Pick<Host, "name" | "skillPrompt"> {
  dialect: Dialect;
  /** The request header that holds the session's id. */
  sessionHeader?: string;
  /** Finds the id of the session that has just run, for a host that sends it in no header. */
  lastSession?(env: Env): string;
  /** Points the host at a model, and gives the variables that this needs. */
  connect(env: Env, url: string, options: LaunchOptions): Promise<Env>;
  trust(env: Env, folder: string): Promise<void>;
  /** The arguments of a run that reads its prompt from stdin. */
  headlessArgs(options: SessionOptions): string[];
  /** What that run is to read, if it is not the whole prompt. */
  headlessInput?(prompt: string): string;
  /** A command that runs the host's after it, in a way that `attend` can speak to. */
  attendedLauncher?: string[];
  /** The arguments of a run that `attend` can speak to. */
  attendedArgs(options: SessionOptions): string[];
  /** Plays the user for one turn. */
  attend(host: Process, turn: Turn): Promise<void>;
}

/** What a user at the host does. */
export interface Turn {
  cwd: string;
  prompt: string;
  resume?: string;
  typed?: string[];
  answer(prompt: Prompt): Answer;
}

/** A host that is ready to start. Disposal stops its model. */
export interface Launch extends AsyncDisposable {
  model: Model;
  command: string[];
  cwd: string;
  env: Env;
}

// A folder apart from the machine's `bin/`, so that running a host does not make it look installed afterwards.
function withHost(name: HostName, machine: Machine, added: Env = {}): Env {
  requireNamespace();
  const folder = join(machine.root, `bin-${name}`);
  if (!existsSync(folder)) {
    Deno.mkdirSync(folder);
    Deno.symlinkSync(hostProgram(name), join(folder, name));
  }
  const env = { ...machine.env, ...added };
  return { ...env, PATH: `${folder}:${env.PATH}` };
}

/** Starts the model, and prepares the machine for a host to use it. */
export async function prepareLaunch(adapter: Adapter, machine: Machine, options: LaunchOptions): Promise<Launch> {
  const cwd = options.cwd ?? options.home;
  if (!cwd) throw new Error("A host needs a folder to start in. Give `home` or `cwd`.");
  const base = withHost(adapter.name, machine, options.env);
  await using cleanup = new AsyncDisposableStack();
  const model = cleanup.use(serveModel(adapter.dialect, options.script ?? [], cwd, options.responseHeaders));
  const env = { ...await adapter.connect(base, model.url, options), ...base };
  if (options.trust !== false) await adapter.trust(env, options.home ?? cwd);
  cleanup.move();
  const command = options.launcher ?? [adapter.name];
  return { model, command, cwd, env, [Symbol.asyncDispose]: model[Symbol.asyncDispose] };
}

// Codex's search for denied names fails when one of its own stand-in folders vanishes under it. Nothing has run by then.
const CODEX_START_RACE = /failed to enumerate unreadable glob paths[^]*No such file/;

async function run(adapter: Adapter, machine: Machine, options: SessionOptions, triesLeft = 3): Promise<Session> {
  const { approve, resume, typed, prompt = "Hello." } = options;
  await using launch = await prepareLaunch(adapter, machine, options);
  const { model, command, cwd, env } = launch;
  const args = approve === undefined ? adapter.headlessArgs(options) : adapter.attendedArgs(options);
  const wrapper = approve === undefined ? [] : adapter.attendedLauncher ?? [];
  await using host = start([...wrapper, ...command, ...args], cwd, env);
  let failure: unknown;
  model.stop.then((error) => (failure = error, host.kill()));

  const prompts: Prompt[] = [];
  const answer = (asked: Prompt): Answer => (
    prompts.push(asked), typeof approve === "function" ? approve(asked) : approve!
  );
  if (approve !== undefined) await adapter.attend(host, { cwd, prompt, resume, typed, answer });
  await host.end(approve === undefined ? adapter.headlessInput?.(prompt) ?? prompt : "");
  const ran = await host.exited;
  if (failure) throw failure;

  const { requests } = model.observed;
  if (requests.length === 0 && CODEX_START_RACE.test(ran.stderr) && triesLeft > 0) {
    return run(adapter, machine, options, triesLeft - 1);
  }
  if (ran.code === 0 && requests.length > 0 && model.remaining() > 0) {
    throw new Error(`The turn ended with ${model.remaining()} of its steps unplayed (\`say\` ends it).\n${ran.stderr}`);
  }
  return {
    ...ran,
    ...model.observed,
    sessionId: requests[0] ? adapter.lastSession?.(env) ?? requests[0].headers[adapter.sessionHeader!] ?? "" : "",
    get prompts() {
      if (approve === undefined) throw new Error("A headless run shows no prompts. Pass `approve` to see them.");
      return prompts;
    },
  };
}

/** Makes the driver of a host. */
export function drive(adapter: Adapter): Host {
  const { name, skillPrompt } = adapter;
  return {
    name,
    skillPrompt,
    run: (machine, options) => run(adapter, machine, options),
    cli: (machine, args, options) =>
      machine.run([name, ...args], { ...options, env: withHost(name, machine, options?.env) }),
    trust: (machine, folder, env) => adapter.trust(withHost(name, machine, env), folder),
  };
}
