import * as z from "zod";
import { counted } from "../../home/text.ts";
import { type Action, defineAction } from "../../policy/action.ts";
import type { ImportResult } from "./import.ts";

function printImport({ outcome, transcripts, sessions, turns, notes, errors, warnings }: ImportResult): string {
  const read = `Read ${counted(transcripts, "transcript")}`;
  const summary = turns === 0 ? "nothing new" : `${counted(turns, "new turn")} in ${counted(sessions, "session")}`;
  const added = notes.length > 0 ? ` Added ${counted(notes.length, "note")} from auto-memory.` : "";
  return [...errors, ...warnings, outcome === "imported" ? `${read}: ${summary}.${added}` : "Nothing was imported."]
    .join("\n");
}

/** `kevin import`. */
export const IMPORT_ACTIONS: Action[] = [
  defineAction({
    command: "import",
    description: "Bring in past sessions. With no path, this home's own, from every host. Safe to repeat.",
    input: z.object({
      paths: z.array(z.string().min(1)).default([]).describe("transcripts, or folders of them"),
      project: z.array(z.string().min(1)).default([]).describe(
        "bring in the sessions that were launched in this folder; it repeats",
      ),
      auto_memory: z.boolean().default(false).describe(
        "also Claude Code's auto-memory notes for that folder, or this home",
      ),
      dry_run: z.boolean().default(false).describe("show the plan and write nothing"),
    }),
    positional: ["paths"],
    completes: { paths: "file", project: "folder" },
    prose: ["project"],
    effect: "add",
    run: async (input, call): Promise<ImportResult> => (await import("./import.ts")).runImport(input, call),
    print: printImport,
    exitCode: ({ errors }) => errors.length > 0 ? 1 : 0,
  }),
];
