/** `kevin import`: chooses what to bring in, and asks first when that is more than this home's sessions. @module */
import { realPath } from "../../home/disk.ts";
import { KevinError, UsageError } from "../../home/error.ts";
import { typedPath } from "../../home/places.ts";
import { counted, listInWords } from "../../home/text.ts";
import { HOST_NAMES, HOSTS } from "../../hosts/mod.ts";
import type { Call } from "../../policy/action.ts";
import { withCurrentIndex } from "../../recall/mod.ts";
import { importAutoMemory, planAutoMemory } from "./auto_memory.ts";
import {
  importTranscripts,
  planPaths,
  planProject,
  type TranscriptPlan,
  type TranscriptsImported,
} from "./transcripts.ts";

/** How long an import spends on the search index. The server does the rest. */
const INDEXING_MS = 20_000;

/** What the user asked to import. */
interface ImportOptions {
  paths: string[];
  project: string[];
  auto_memory: boolean;
  dry_run: boolean;
}

/** The result of `kevin import`. */
export interface ImportResult extends TranscriptsImported {
  outcome: "imported" | "dry-run" | "declined";
  /** The paths of the new notes from auto-memory. */
  notes: string[];
}

function describe({ transcripts }: TranscriptPlan): string[] {
  const lines = HOST_NAMES.flatMap((host) => {
    const own = transcripts.filter((transcript) => transcript.host === host && !transcript.isSubagent);
    const days = own.flatMap(({ created }) => created ? [new Date(created).toISOString().slice(0, 10)] : []).sort();
    const span = days.length > 0 ? `, ${[...new Set([days[0], days.at(-1)])].join(" to ")}` : "";
    return own.length > 0 ? [`  ${HOSTS[host].title}: ${counted(own.length, "transcript")}${span}`] : [];
  });
  return lines.length > 0 ? lines : ["  No transcripts."];
}

/** The sessions of several folders. One that is inside another shares its sessions, which are listed once. */
function planProjects(folders: string[]): TranscriptPlan {
  const plans = folders.map((folder) => planProject(folder));
  const byPath = new Map(plans.flatMap(({ transcripts }) => transcripts).map((found) => [found.path, found]));
  return { transcripts: [...byPath.values()], errors: [...new Set(plans.flatMap(({ errors }) => errors))] };
}

/** Imports the given paths, or other projects' sessions, or else this home's own. */
export async function runImport(request: ImportOptions, { home, terminal }: Call): Promise<ImportResult> {
  const { paths, project, dry_run: isDryRun } = request;
  const asksFirst = project.length > 0 || request.auto_memory;
  if (asksFirst && paths.length > 0) throw new UsageError("Paths go without --project and --auto-memory.");
  // The project's folder may no longer exist, while its transcripts still do.
  const folders = project.length === 0 ? [home.root] : [...new Set(project.map((path) => realPath(typedPath(path))))];
  const plan = paths.length > 0 ? planPaths(paths.map(typedPath)) : planProjects(folders);
  if (paths.length > 0 && plan.transcripts.length === 0) throw new KevinError(plan.errors.join("\n"));
  const memories = request.auto_memory ? await Promise.all(folders.map((folder) => planAutoMemory(home, folder))) : [];
  plan.errors.push(...memories.flatMap(({ errors }) => errors));
  if (isDryRun || asksFirst) {
    const title = `To import into ${home.root}${paths.length > 0 ? "" : `, from ${listInWords(folders, "and")}`}:`;
    terminal.say([title, ...describe(plan), ...memories.flatMap(({ lines }) => lines)].join("\n"));
    const isEmpty = plan.transcripts.length === 0 && memories.every(({ notes }) => notes.length === 0);
    if (isDryRun || !(isEmpty || await terminal.confirm("Import these?"))) {
      const nothing = { sessions: 0, turns: 0, notes: [], errors: plan.errors, warnings: [] };
      return { outcome: isDryRun ? "dry-run" : "declined", transcripts: plan.transcripts.length, ...nothing };
    }
  }
  const imported = await importTranscripts(home, plan, (done, total) => terminal.progress("Importing", done, total));
  const notes: string[] = [];
  for (const memory of memories) notes.push(...await importAutoMemory(home, memory));
  // The prompt hook only reads the index, and the next session's first prompt may come before its server has built one.
  const progress = (done: number, total: number): void => terminal.progress("Indexing", done, total);
  if (imported.turns + notes.length > 0) await withCurrentIndex(home, { timeoutMs: INDEXING_MS, progress }, () => {});
  return { outcome: "imported", ...imported, notes };
}
