import * as z from "zod";
import { UsageError } from "../../home/error.ts";
import { typedPath } from "../../home/places.ts";
import { counted } from "../../home/text.ts";
import { type Action, defineAction } from "../../policy/action.ts";
import { describeSteps } from "../reconciler/steps.ts";
import type { LinkResult } from "./link.ts";
import type { ListedLink } from "./list.ts";

const folder = z.string().min(1);
const dry_run = z.boolean().default(false).describe("show the plan and write nothing");

function wasWritten({ outcome }: LinkResult): boolean {
  return outcome === "applied" || outcome === "unchanged";
}

function printLink(result: LinkResult): string {
  if (!wasWritten(result)) return "Nothing was written.";
  const imported = result.imported > 0 ? ` Imported ${counted(result.imported, "session")}.` : "";
  return [`${result.folder} is linked, as the project ${result.project}.${imported}`, ...result.next].join("\n\n");
}

function printList(links: ListedLink[]): string {
  const line = ({ folder, project, home, problem }: ListedLink): string =>
    `${folder}  ${project}${home ? `  (in ${home})` : ""}${problem ? `\n  ${problem}` : ""}`;
  return links.map(line).join("\n") || "No folder is linked. `kevin link <folder>` links one.";
}

/** The commands that join folders to a home. None is a tool, since only the user may add a link. */
export const LINK_ACTIONS: Action[] = [
  defineAction({
    command: "link",
    description: "Use this home's memory and tools in another folder, its subfolders and its git worktrees.",
    input: z.object({
      folder,
      project: z.string().min(1).max(100).optional().describe("the project's name; by default, the folder's"),
      no_sandbox: z.boolean().default(false).describe(
        "leave the hosts' sandboxes alone, so scripts can read your keys",
      ),
      sandbox: z.boolean().default(false).describe("undo an earlier --no-sandbox"),
      no_import: z.boolean().default(false).describe("do not import the folder's past sessions"),
      dry_run,
    }),
    positional: ["folder"],
    completes: { folder: "folder" },
    effect: "change",
    changesPolicy: true,
    async run(input, call): Promise<LinkResult> {
      if (input.sandbox && input.no_sandbox) throw new UsageError("Give --sandbox or --no-sandbox, not both.");
      const [{ linkFolder }, { homeToLink }] = await Promise.all([import("./link.ts"), import("./list.ts")]);
      return linkFolder(homeToLink(call), {
        folder: typedPath(input.folder),
        project: input.project,
        usesSandbox: input.sandbox || input.no_sandbox ? input.sandbox : undefined,
        offersImport: !input.no_import,
        isDryRun: input.dry_run,
      }, call.terminal);
    },
    print: printLink,
  }),
  defineAction({
    command: "unlink",
    description: "Take Kevin out of a linked folder, and restore its files. What the home has stored stays.",
    input: z.object({ folder, dry_run }),
    positional: ["folder"],
    completes: { folder: "folder" },
    effect: "change",
    changesPolicy: true,
    run: async (input, { terminal }) =>
      (await import("./link.ts")).unlinkFolder(typedPath(input.folder), input.dry_run, terminal),
    print: (result) => wasWritten(result) ? "Unlinked. Restart any open session there." : "Nothing was written.",
  }),
  defineAction({
    command: "links",
    description: "List this home's linked folders. Outside a home, those of every home.",
    input: z.object({}),
    effect: "read",
    run: async (_, call) =>
      (await import("./list.ts")).listLinks(call.folder === undefined ? call.root : call.home.root),
    print: printList,
  }),
  defineAction({
    command: "link-worktree",
    description: "Hide the secret store in this new worktree of a linked repository. A git hook runs it for you.",
    input: z.object({}),
    effect: "change",
    run: async () => await (await import("./link.ts")).wireWorktree(Deno.cwd()),
    print: (steps) => describeSteps(steps).join("\n") || "There is nothing to change here.",
  }),
];
