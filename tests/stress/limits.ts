/** The limits on what one command or call may be given, tried from both sides. @module */
import assert from "assert";
import { type ScratchHome, scratchHome, snapshot } from "../support/home.ts";
import { type Door, doorOf, Refused } from "./door.ts";
import type { Counts, Scene } from "./scene.ts";

const MIB = 1 << 20;
const text = (length: number) => "word ".repeat(Math.ceil(length / 5)).slice(0, length - 1) + "s";
const list = (length: number) => Array.from({ length }, (_, at) => `item${at}`);
const padded = (length: number, fields: object) => JSON.stringify(fields).padEnd(length);
const TASK = { project: "garden", title: "Water", force: true };
const SHELL = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "ls" } };

type Give = (amount: number, home: ScratchHome, door: Door) => Promise<unknown>;

const tool = (name: string, input: (amount: number) => object): Give => (amount, _, door) =>
  door.tool(name, input(amount));

const piped = (args: string[], input: (amount: number) => string = text): Give => async (amount, home) => {
  const { code, stdout, stderr } = await home.kevin(args, { stdin: input(amount) });
  // A hook says nothing unless it refuses.
  if (code !== 0 || (args[1]?.startsWith("--hook") && stdout + stderr)) throw new Refused(stdout + stderr);
};

const LIMITS: [what: string, most: number, give: Give][] = [
  ["a lesson", 2000, tool("lesson", (amount) => ({ text: text(amount) }))],
  ["a note", 5 * MIB, tool("capture", (amount) => ({ text: text(amount) }))],
  ["a piped note", 5 * MIB, piped(["capture"])],
  ["a note's title", 2000, tool("capture", (amount) => ({ text: "Basil", title: text(amount) }))],
  ["a task's title", 500, tool("task_create", (amount) => ({ ...TASK, title: text(amount) }))],
  ["a task's labels", 100, tool("task_create", (amount) => ({ ...TASK, labels: list(amount) }))],
  ["new checklist items", 100, tool("task_create", (amount) => ({ ...TASK, checklist: list(amount) }))],
  ["a description", 100_000, tool("task_create", (amount) => ({ ...TASK, description: text(amount) }))],
  ["a report", 1_000_000, tool("report_write", (amount) => ({ title: "Day", body: text(amount) }))],
  ["a query", 100_000, tool("recall", (amount) => ({ query: text(amount) }))],
  ["hits", 50, tool("recall", (limit) => ({ query: "basil", limit }))],
  ["a secret", 64 * 1024, piped(["secret", "set", "LONG_KEY", "--yes"], (amount) => "k".repeat(amount))],
  ["a string to forget", 64 * 1024, piped(["forget", "--dry-run"])],
  [
    "a hook's payload",
    32 * MIB,
    piped(["session-capture", "--hook-protocol=claude"], (amount) => padded(amount, { transcript_path: null })),
  ],
  ["the guard's payload", 32 * MIB, piped(["guard", "--hook-protocol=claude"], (amount) => padded(amount, SHELL))],
];

/** One more than a limit is refused, with the limit named and nothing stored. At the full size the limit is taken. */
export const limits: Scene = async (_, size) => {
  await using home = await scratchHome();
  await using door = doorOf(home);
  const slowest: Counts = { "ms for the slowest refusal": 0 };
  const timed = async (what: string, work: () => Promise<unknown>) => {
    const began = performance.now();
    await work();
    slowest[what] = Math.max(slowest[what] ?? 0, Math.round(performance.now() - began));
  };
  const lasting = () => snapshot(home.root, /^\.state\/(?:cache|local|logs)/);
  await door.tool("ping");
  const before = lasting();
  for (const [what, most, give] of LIMITS) {
    const named = new RegExp(`\\b(?:${most}|${most.toLocaleString("en")}|${most / 1024} KiB|${most / MIB} MiB)\\b`);
    const isClear = (error: Error) => error instanceof Refused && named.test(error.message);
    await timed("ms for the slowest refusal", () => assert.rejects(give(most + 1, home, door), isClear, what));
  }
  assert.deepEqual(lasting(), before);
  for (const [what, most, give] of size < 100 ? [] : LIMITS) {
    await timed(`ms to take ${what} at its limit`, () => give(most, home, door));
  }
  return { limits: LIMITS.length, ...slowest };
};
