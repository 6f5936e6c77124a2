/** A fake Claude Code for the mod's tests, which run under `claude plugin test`. @module */
import type { AgentInfo, On, ProcessRunResult } from "claude-code";
import { mock, type MockClock } from "claude-code/testing";

/** What the mod has asked of the host, and the answers that a test may set. */
export interface FakeHost {
  clock: MockClock;
  /** The arguments of each run of `bin/kevin`. */
  runs: string[][];
  commands: string[];
  submitted: string[];
  files: Set<string>;
  agents: Partial<AgentInfo>[];
  /** What `bin/kevin` prints. */
  stdout: string;
  refusal?: string;
}

/** A host whose session is launched in `/ada/kevin`, which is a home. */
export function fakeHost(on: On): FakeHost {
  const files = new Set(["/ada/kevin/.state/home.json", "/ada/kevin/.git"]);
  const host: FakeHost = {
    clock: mock.clock(on),
    runs: [],
    commands: [],
    submitted: [],
    files,
    agents: [],
    stdout: "[]",
  };
  mock.env(on, { HOME: "/ada" });
  on("session.start", (_, { cwd }) => ({ cwd }));
  on("session.end", (_, { sessionId }) => ({ sessionId }));
  on("session.root", () => ({ value: "/ada/kevin" }));
  on("session.cwd", () => ({ value: "/ada/kevin" }));
  on("fs.exists", (_, { path }) => ({ value: files.has(path) }));
  on("fs.stat", (_, { path }) => ({ value: { kind: "dir", size: 0, mtimeMs: 0, isLink: false, realPath: path } }));
  on("agent.list", () => ({ value: host.agents as AgentInfo[] }));
  on("command.register", (_, { name }) => (host.commands.push(name), { value: { command: name } as never }));
  on("command.run", (_, { command }) => (host.submitted.push(`/${command}`), {}));
  on("turn.start", (_, { turnId }) => ({ turnId }));
  on("turn.complete", () => ({ text: "" }));
  on("tool.call", () => ({ result: "" }));
  on("tool.check", () => ({ decision: "allow" }));
  on("ui.log", () => ({ value: undefined }));
  on("prompt.submit", (_, { text }) => host.refusal ? { drop: host.refusal } : (host.submitted.push(text), { text }));
  on("process.run", (_, { argv }) => {
    host.runs.push(argv.slice(2));
    return { value: { exitCode: 0, stdout: host.stdout, stderr: "" } as ProcessRunResult };
  });
  return host;
}

/** The event that starts a session. */
export const START = { cwd: "/ada/kevin", surface: "terminal", isInteractive: true } as const;

/** The band above the prompt, to mount. */
export const BAND = {
  plugin: "agent-kevin",
  surface: "terminal",
  component: "AbovePrompt",
  props: {} as never,
} as const;
