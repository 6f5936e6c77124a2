import { join } from "path";
import { type LaunchOptions, prepareLaunch } from "../driver.ts";
import { eventually } from "../eventually.ts";
import type { Machine } from "../machine.ts";
import type { Observed } from "../model.ts";
import { quote } from "../process.ts";
import { adapter, commonArgs } from "./adapter.ts";

/** Claude Code's terminal interface, running under a tmux server of its own. */
export interface Terminal extends AsyncDisposable {
  /** What the model has seen, kept up to date. */
  model: Observed;
  type(text: string): Promise<void>;
  /** Presses keys by tmux's names: `Enter`, `Escape`, `C-c`, `Down`, `1`. */
  press(...keys: string[]): Promise<void>;
  /** Types a line and sends it. */
  submit(text: string): Promise<void>;
  /** Waits for the screen to match, and returns it. */
  waitFor(pattern: string | RegExp | ((screen: string) => boolean)): Promise<string>;
  /** The screen, with its colours as escape sequences if `ansi`. */
  capture(options?: { ansi?: boolean }): Promise<string>;
  /** Waits for the host to exit, as it does after `/exit`. */
  exited(): Promise<void>;
  /** Runs any tmux command on this server, such as `pipe-pane` or `resize-window`. */
  tmux(...args: string[]): Promise<string>;
}

/** The launch options that make Claude Code show a subscription's limits, each used by a share from 0 to 1. */
export function subscription(fiveHour: number, sevenDay: number): LaunchOptions {
  const inHours = (hours: number): string => String(Math.floor(Date.now() / 1000) + hours * 3600);
  return {
    apiKey: false,
    env: { CLAUDE_CODE_OAUTH_TOKEN: "scripted-oauth-token" },
    responseHeaders: {
      "anthropic-ratelimit-unified-status": "allowed",
      "anthropic-ratelimit-unified-5h-utilization": String(fiveHour),
      "anthropic-ratelimit-unified-5h-reset": inHours(2),
      "anthropic-ratelimit-unified-7d-utilization": String(sevenDay),
      "anthropic-ratelimit-unified-7d-reset": inHours(72),
    },
  };
}

/** Opens Claude Code in a terminal and waits for its prompt. In the script, each `say` ends one turn. Needs tmux. */
export async function claudeTerminal(
  machine: Machine,
  options: LaunchOptions & { columns?: number; rows?: number },
): Promise<Terminal> {
  await using cleanup = new AsyncDisposableStack();
  const { model, command, cwd, env } = cleanup.use(await prepareLaunch(adapter, machine, options));
  const socket = join(machine.root, `tmux-${crypto.randomUUID().slice(0, 8)}`);
  let failure: unknown;

  async function tmux(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await machine.run(["tmux", "-u", "-f", "/dev/null", "-S", socket, ...args], {
      cwd,
      env,
    });
    if (code !== 0) throw new Error(`tmux ${args[0]} failed: ${stderr}`);
    return stdout;
  }
  const capture: Terminal["capture"] = ({ ansi } = {}) => tmux("capture-pane", ansi ? "-pe" : "-p");
  const press: Terminal["press"] = async (...keys) => void await tmux("send-keys", ...keys);
  // tmux takes a final semicolon for the end of its command.
  const type: Terminal["type"] = (text) => press("-l", "--", text.replace(/;$/, "\\;"));
  const isDead = async (): Promise<boolean> => (await tmux("display", "-p", "#{pane_dead}")).trim() === "1";
  const exited: Terminal["exited"] = async () => void await eventually(isDead, () => "Claude Code did not exit.");

  async function waitFor(pattern: Parameters<Terminal["waitFor"]>[0]): Promise<string> {
    let screen = "";
    await eventually(async () => {
      if (failure) throw failure;
      screen = await capture();
      if (typeof pattern === "function") return pattern(screen);
      return typeof pattern === "string" ? screen.includes(pattern) : pattern.test(screen);
    }, () => `The screen never showed ${pattern}:\n${screen}`);
    return screen;
  }

  async function submit(text: string): Promise<void> {
    await type(text);
    // An Enter that is read together with the text counts as part of a paste.
    const squeezed = (value: string): string => value.replace(/\s/g, "");
    await waitFor((screen) => squeezed(screen.slice(screen.lastIndexOf("\n❯"))).includes(squeezed(text).slice(-20)));

    await press("Enter");
  }

  // The interface starts in auto mode, whose check needs the real API.
  const mode = options.args?.includes("--permission-mode") ? [] : ["--permission-mode", "manual"];
  const line = ["exec", ...command, ...mode, ...commonArgs(options)].map(quote).join(" ");
  const size = ["-x", String(options.columns ?? 120), "-y", String(options.rows ?? 40)];
  const keepScreen = ["set", "-g", "remain-on-exit", "on", ";"];
  const pid = Number(await tmux(...keepScreen, "new-session", "-dP", "-F", "#{pane_pid}", ...size, line));
  const kill = async (): Promise<void> => void (await isDead() || Deno.kill(-pid, "SIGKILL"));
  model.stop.then((error) => (failure = error, kill()));
  cleanup.defer(async () => {
    await kill();
    await tmux("kill-server");
    if (failure) throw failure;
  });

  await waitFor("❯");
  const owned = cleanup.move();
  const dispose = (): Promise<void> => owned.disposeAsync();
  return { model: model.observed, type, press, submit, waitFor, capture, exited, tmux, [Symbol.asyncDispose]: dispose };
}
