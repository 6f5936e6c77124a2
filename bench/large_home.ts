/** A home after years of use and one after a week, for the benchmarks that compare the two. @module */
import { join } from "path";
import { formatBlock, formatHeader } from "../sessions/format.ts";
import { sessionPath } from "../sessions/names.ts";
import { put } from "../tests/sessions/samples.ts";
import { KEVIN, type ScratchHome, scratchHome } from "../tests/support/home.ts";
import { type Program, timeOnce } from "./measure.ts";

/** How much a home holds. `turns` is the length of its one running session. */
export interface HomeSize {
  sessions: number;
  tasks: number;
  openTasks: number;
  turns: number;
}

export const SMALL: HomeSize = { sessions: 20, tasks: 40, openTasks: 20, turns: 20 };
export const LARGE: HomeSize = { sessions: 5000, tasks: 20_000, openTasks: 300, turns: 8000 };

const PROSE = "The retry loop in src/auth.ts waits too long, so we agreed to cap it and to log each attempt.\n";
const HOUR_MS = 3600_000;

/** A Claude Code session that is still running. */
export interface RunningSession {
  /** Adds a prompt and its reply to the transcript, and gives the hook call that captures them. */
  addTurn(prompt?: string, time?: number): Program;
}

/** A hook as a host would call it. */
export function hookCall(home: ScratchHome, name: string, host: string, payload: object): Program {
  const stdin = JSON.stringify({ cwd: home.root, ...payload });
  return { argv: [KEVIN, name, `--hook-protocol=${host}`], cwd: home.root, stdin };
}

/** Starts a session that has no turn yet. */
export function newSession(home: ScratchHome): RunningSession {
  const [id, folder] = [crypto.randomUUID(), home.root.replace(/[^A-Za-z\d]/g, "-")];
  const path = join(home.machine.userHome, ".claude/projects", folder, `${id}.jsonl`);
  let [count, parentUuid] = [0, null as string | null];
  return {
    addTurn(prompt = `Question ${count++}. ${PROSE}`, time = Date.now()): Program {
      const [timestamp, reply] = [new Date(time).toISOString(), `Answer ${count}. ${PROSE.repeat(85)}`];
      const row = (type: string, content: string): object => {
        const links = { parentUuid, uuid: parentUuid = crypto.randomUUID() };
        return { ...links, type, message: { role: type, content }, timestamp, cwd: home.root, sessionId: id };
      };
      const opening = parentUuid ? [] : [{ type: "queue-operation", operation: "enqueue", timestamp, sessionId: id }];
      put(path, [...opening, row("user", prompt), row("assistant", reply)], true);
      const stop = { session_id: id, transcript_path: path, hook_event_name: "Stop", last_assistant_message: reply };
      return hookCall(home, "session-capture", "claude", stop);
    },
  };
}

/** Five sessions a day, up to yesterday. */
function writeSessions(home: ScratchHome, count: number): void {
  for (let n = 0; n < count; n++) {
    const date = new Date(Date.now() - (24 + n * 4.8) * HOUR_MS);
    const started = date.toISOString().replace(/\..*/, "+00:00");
    const header = { id: crypto.randomUUID(), host: "claude", started, cwd: home.root };
    const turns = Array.from({ length: 10 }, (_, turn) => {
      const text = `Subject${n}. ${PROSE.repeat(3)}`;
      return formatBlock({ kind: turn % 2 ? "assistant" : "user", mark: { id: `${n}x${turn}` }, time: started, text });
    });
    home.write(sessionPath(header), formatHeader(header) + turns.join(""));
    Deno.utimeSync(join(home.root, sessionPath(header)), date, date);
  }
}

const letterOf = (n: number): string => String.fromCharCode(97 + n % 20);
const idOf = (n: number): string => `p${letterOf(n)}-${String(Math.floor(n / 20) + 1).padStart(3, "0")}`;

/** The path of the `n`th task, in one of twenty projects. */
export function taskPath(n: number, status: string): string {
  return `projects/project-${letterOf(n)}/tasks/${status === "done" ? "archive/" : ""}${idOf(n)}-check-the-figures.md`;
}

/** Writes the `n`th task. */
export function writeTask(home: ScratchHome, n: number, status: string, title = `Check item ${n}`): void {
  home.write(
    taskPath(n, status),
    `---\nid: ${idOf(n)}\ntitle: ${title}\nstatus: ${status}\npriority: P${n % 4}\nproject: project-${letterOf(n)}\n` +
      `created: 2026-01-05\nupdated: 2026-01-06\n---\n\n## Description\n\n${PROSE}\n## Thread\n`,
  );
}

/** Makes a home of this size, wired for every host, in which the long session is captured up to a minute ago. */
export async function homeOfSize(size: HomeSize): Promise<ScratchHome & { long: RunningSession }> {
  const home = await scratchHome({ wired: ["claude", "codex", "opencode", "gemini"] });
  writeSessions(home, size.sessions);
  for (let n = 0; n < size.tasks; n++) writeTask(home, n, n < size.openTasks ? "open" : "done");
  const long = newSession(home);
  let capture: Program | undefined;
  for (let left = size.turns / 2; left > 0; left--) capture = long.addTurn(undefined, Date.now() - left * 60_000);
  await timeOnce(home.machine, capture!);
  // A hook stops at its deadline, so a command stores whatever it has left.
  await home.json(["import"]);
  return Object.assign(home, { long });
}
