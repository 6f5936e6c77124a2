import * as z from "zod";
import { counted } from "../../home/text.ts";
import { type Action, defineAction } from "../../policy/action.ts";
import { SEED_KINDS } from "./kinds.ts";

const NOTHING = "Nothing was written.";

/** The commands and tools for seeds. */
export const SEED_ACTIONS: Action[] = [
  defineAction({
    command: "seed export",
    description:
      "Write a zip from which a new agent can start. It holds no sessions, memory, personal pages or secrets.",
    input: z.object({
      zip: z.string().min(1).default("seed.zip").describe("the file to write (default: seed.zip)"),
      include: z.array(z.string()).default([]).describe(`${SEED_KINDS.join(",")}, or items such as concepts/pricing`),
      exclude: z.array(z.string()).default([]).describe("parts or items to leave out"),
      dry_run: z.boolean().default(false).describe("list what it would hold and write nothing"),
    }),
    positional: ["zip"],
    completes: { zip: "file" },
    effect: "add",
    run: async (input, call) => (await import("./export.ts")).exportSeed(input, call),
    print: ({ zip, outcome, files, packs, keys, notes }) =>
      [
        ...files.map((path) => `  ${path}`),
        ...packs.length > 0 ? [`  packs: ${packs.join(", ")}`] : [],
        ...keys.length > 0 ? [`  key names: ${keys.join(", ")}`] : [],
        ...notes.map((note) => `Note: ${note}`),
        outcome === "written"
          ? `Wrote ${zip} with ${counted(files.length, "file")}. Read them before you share it.`
          : NOTHING,
      ].join("\n"),
  }),
  defineAction({
    command: "seed import",
    tool: "seed_import",
    description: "Add a seed's files to this home, keeping the user's own. The tool only plans until given `plan`.",
    input: z.object({
      path: z.string().min(1).max(4096).describe("the seed's zip"),
      plan: z.string().max(64).optional().describe("the id of the plan that the user accepted"),
      dry_run: z.boolean().default(false).describe("show the plan and write nothing"),
    }),
    positional: ["path"],
    completes: { path: "file" },
    personOnly: ["dry_run"],
    effect: "change",
    asks: true,
    changesPolicy: true,
    run: async (input, call) => (await import("./import.ts")).importSeed(input, call),
    print: ({ outcome, counts, next }) =>
      [
        outcome === "applied" ? `Wrote ${counted((counts.create ?? 0) + (counts.replace ?? 0), "file")}.` : NOTHING,
        ...next,
      ].join("\n"),
  }),
];
