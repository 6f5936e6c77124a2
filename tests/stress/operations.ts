/** The kinds of work that are killed. @module */
import { BUBBLEWRAP } from "../sandbox/shell.ts";
import type { HostName } from "../support/packages.ts";
import type { Chance } from "./chance.ts";
import type { StressHome } from "./door.ts";
import type { Writer } from "./ledger.ts";
import { compileWriter } from "./writers/compile.ts";
import { dashboardWriter } from "./writers/dashboard.ts";
import { forgetWriter } from "./writers/forget.ts";
import { historyWriter } from "./writers/history.ts";
import { lessonWriter } from "./writers/lessons.ts";
import { linkWriter } from "./writers/links.ts";
import { noteWriter } from "./writers/notes.ts";
import { promptWriter, recallWriter } from "./writers/readers.ts";
import { repeatWriter } from "./writers/repeats.ts";
import { sandboxWriter } from "./writers/sandbox.ts";
import { serverWriter } from "./writers/servers.ts";
import { sessionWriter } from "./writers/sessions.ts";
import { taskWriter } from "./writers/tasks.ts";
import { HOSTS } from "./writers/transcripts.ts";

/** A kind of work, which is done in homes of its own. */
export interface Operation {
  name: string;
  /** Its share of the kills. Work that is frequent and quick has the most. */
  weight: number;
  /** A first guess at how many changes to the disk one run makes. */
  steps: number;
  writer(home: StressHome, chance: Chance): Writer | Promise<Writer>;
  wired?: HostName[];
  /** A program that it cannot do without. */
  needs?: string;
}

export const OPERATIONS: Operation[] = [
  ...HOSTS.map((host): Operation => ({
    name: host,
    weight: host === "claude" || host === "codex" ? 15 : 10,
    steps: 12,
    wired: [host],
    writer: (home, chance) => sessionWriter(home, chance, { hosts: [host], longOneIn: 40, rewinds: true }),
  })),
  { name: "compile", weight: 5, steps: 40, writer: compileWriter },
  { name: "tasks", weight: 8, steps: 8, writer: taskWriter },
  { name: "repeats", weight: 3, steps: 12, writer: repeatWriter },
  { name: "notes", weight: 4, steps: 8, writer: noteWriter },
  { name: "lessons", weight: 4, steps: 16, writer: lessonWriter },
  { name: "forget", weight: 4, steps: 30, writer: forgetWriter },
  { name: "history", weight: 4, steps: 30, writer: historyWriter },
  { name: "links", weight: 2.5, steps: 20, writer: linkWriter },
  { name: "servers", weight: 2.5, steps: 20, writer: serverWriter },
  { name: "dashboard", weight: 1.5, steps: 6, writer: dashboardWriter },
  { name: "recall", weight: 4, steps: 20, writer: recallWriter },
  { name: "prompt", weight: 4.5, steps: 4, writer: promptWriter },
  { name: "sandbox", weight: 3, steps: 4, writer: sandboxWriter, wired: ["opencode"], needs: BUBBLEWRAP[0] },
];
