/** Sample transcripts, and a home with only what capture needs. @module */
import { dirname, join } from "path";
import type { Home } from "../../home/home.ts";
import { type CaptureOptions, captureTranscript, openRecorder } from "../../sessions/capture/capture.ts";
import { describeTranscript } from "../../sessions/capture/transcript.ts";
import { listSessions, readSession } from "../../sessions/mod.ts";
import type { ScratchHome } from "../support/home.ts";

export const FIXTURES = join(import.meta.dirname!, "../fixtures/transcripts");

let clock = Date.parse("2026-03-01T09:00:00Z");
const tick = () => new Date(clock += 1000).toISOString();

/** A Claude Code row. */
export function claudeRow(type: string, content: unknown, more: object = {}) {
  return { type, message: { role: type, content }, uuid: crypto.randomUUID(), timestamp: tick(), ...more };
}

/** Claude Code rows in which the user and the assistant speak in turn. */
export function claudeRows(texts: string[], more: object = {}) {
  return texts.map((text, at) => claudeRow(at % 2 ? "assistant" : "user", text, more));
}

/** Codex rows in which the user and the assistant speak in turn. */
export function codexRows(texts: string[], more: object = {}) {
  return texts.map((text, at) => {
    const item = { type: at % 2 ? "AgentMessage" : "UserMessage", id: "m", content: [{ type: "text", text }] };
    return { timestamp: tick(), type: "event_msg", payload: { type: "item_completed", item }, ...more };
  });
}

/** The first row of a Codex transcript. */
export function codexMeta(id: string, cwd = "/home/ada/kevin", more: object = {}) {
  return { timestamp: tick(), type: "session_meta", payload: { id, cwd, history_mode: "paginated", ...more } };
}

export const lines = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

export function put(path: string, content: object[] | string | Uint8Array, append = false) {
  Deno.mkdirSync(dirname(path), { recursive: true });
  const data = Array.isArray(content) ? lines(content) : content;
  Deno.writeFileSync(path, typeof data === "string" ? new TextEncoder().encode(data) : data, { append });
  return path;
}

/** Each session's id and the texts of its turns. */
export function stored(home: Home) {
  return Object.fromEntries(
    listSessions(home).map(({ id, path }) => [id, readSession(home, path)!.turns.map(({ text }) => text)]),
  );
}

/** A folder with a secret store and a time zone, which is quicker to make than a real home. */
export function minimalHome(zone = "UTC") {
  const root = Deno.realPathSync(Deno.makeTempDirSync());
  put(`${root}/.state/secrets/README`, "");
  put(`${root}/USER.md`, `- Time zone: ${zone}\n`);
  const home = {
    root,
    denial: () => undefined,
    /** Writes a transcript, or with `append` adds to one. */
    put: (name: string, content: Parameters<typeof put>[1], append = false) =>
      put(`${root}/transcripts/${name}.jsonl`, content, append),
    capture: async (path: string, options?: CaptureOptions) =>
      captureTranscript(await openRecorder(home), describeTranscript(path)!, options),
    session: () => readSession(home, listSessions(home)[0]!.path)!,
    [Symbol.dispose]: () => Deno.removeSync(root, { recursive: true }),
  };
  return home;
}

/** Writes a session where the host would, as launched in `cwd`. */
export function hostSession(home: ScratchHome, host: string, id: string, texts: string[], cwd = home.root) {
  const { userHome } = home.machine;
  return host === "claude"
    ? put(
      `${userHome}/.claude/projects/${cwd.replace(/[^A-Za-z\d]/g, "-")}/${id}.jsonl`,
      claudeRows(texts, { cwd, sessionId: id }),
    )
    : put(`${userHome}/.codex/sessions/2026/03/01/rollout-${id}.jsonl`, [codexMeta(id, cwd), ...codexRows(texts)]);
}

/** Runs a memory hook as a host would. */
export function hook(home: ScratchHome, name: string, host: string, payload: object | string) {
  const stdin = typeof payload === "string" ? payload : JSON.stringify({ cwd: home.root, ...payload });
  return home.kevin([name, `--hook-protocol=${host}`], { stdin });
}

/** What session-start gives the model and the user. */
export async function started(home: ScratchHome, host = "claude", payload: object | string = { source: "startup" }) {
  const { code, stdout, stderr } = await hook(home, "session-start", host, payload);
  if (code !== 0) throw new Error(`session-start exited ${code}: ${stderr}`);
  const { systemMessage, hookSpecificOutput } = JSON.parse(stdout);
  return { context: hookSpecificOutput.additionalContext as string, banner: systemMessage as string };
}
