/** `kevin import`: chooses what to bring in, and asks first when that is another project's. @module */
import { realPath } from "../../home/disk.ts";
import { UsageError } from "../../home/error.ts";
import { typedPath } from "../../home/places.ts";
import { counted } from "../../home/text.ts";
import { HOST_NAMES, HOST_TITLES } from "../../hosts/names.ts";
import type { Call } from "../action.ts";
import { type Imported, type ImportPlan, importTranscripts, planPaths, planProject } from "./import.ts";

/** What the user asked to import. */
export interface ImportRequest {
  paths: string[];
  project?: string;
  dry_run: boolean;
}

/** What came of it. */
export interface ImportResult extends Imported {
  outcome: "imported" | "dry-run" | "declined";
}

function describe({ transcripts }: ImportPlan): string[] {
  const lines = HOST_NAMES.flatMap((host) => {
    const own = transcripts.filter((transcript) => transcript.host === host && !transcript.isSubagent);
    const days = own.flatMap(({ created }) => created ? [new Date(created).toISOString().slice(0, 10)] : []).sort();
    const span = days.length > 0 ? `, ${[...new Set([days[0], days.at(-1)])].join(" to ")}` : "";
    return own.length > 0 ? [`  ${HOST_TITLES[host]}: ${counted(own.length, "transcript")}${span}`] : [];
  });
  return lines.length > 0 ? lines : ["  No transcripts."];
}

/** Imports the given paths, or another project's sessions, or else this home's own. */
export async function runImport(request: ImportRequest, { home, terminal }: Call): Promise<ImportResult> {
  const { paths, project, dry_run: isDryRun } = request;
  if (project !== undefined && paths.length > 0) throw new UsageError("Give paths or --project, not both.");
  // The project may be gone: its transcripts outlive it.
  const folder = project === undefined ? home.root : realPath(typedPath(project));
  const plan = paths.length > 0 ? planPaths(paths.map(typedPath)) : planProject(folder);
  const nothing = { transcripts: plan.transcripts.length, sessions: 0, turns: 0, errors: plan.errors, warnings: [] };
  if (isDryRun || project !== undefined) {
    terminal.say(
      [`To import into ${home.root}${paths.length > 0 ? "" : `, from ${folder}`}:`, ...describe(plan)].join("\n"),
    );
    if (isDryRun) return { outcome: "dry-run", ...nothing };
    if (plan.transcripts.length > 0 && !await terminal.confirm("Import these?")) {
      return { outcome: "declined", ...nothing };
    }
  }
  const imported = await importTranscripts(home, plan, (done, total) => terminal.progress("Importing", done, total));
  return { outcome: "imported", ...imported };
}
