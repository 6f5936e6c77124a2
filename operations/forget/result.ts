/** What every kind of forgetting shares: the plan that it shows, and the result that it gives. @module */
import { stat } from "../../home/disk.ts";
import type { Home } from "../../home/home.ts";
import { transcriptFolders } from "../../hosts/manifest.ts";
import { HOST_NAMES, type HostName, HOSTS } from "../../hosts/mod.ts";
import type { Call } from "../../policy/action.ts";
import type { Remark } from "./searched_files.ts";

/** What `forget` did, or would do. */
export interface ForgetResult {
  outcome: "forgotten" | "lifted" | "dry-run" | "declined";
  /** Each file that is edited or deleted. */
  files: { path: string; action: "edit" | "delete"; count?: number }[];
  /** The files that the user should check, each with the reason. */
  review: Remark[];
  /** How many of those are known to hold the text still. */
  left?: number;
  /** The places outside Kevin's reach where copies may remain. */
  remains: string[];
}

/** The places where copies may remain. */
export function remains(home: Home, hosts: readonly HostName[] = HOST_NAMES): string[] {
  return [
    ...stat(`${home.root}/.git`)
      ? [
        "Git's history, if it was committed: in files and commit messages, here, in remotes and in other clones. `git filter-repo` rewrites that.",
      ]
      : [],
    ...hosts.map((host) => `${HOSTS[host].title}'s transcripts, in ${transcriptFolders(HOSTS[host]).join(" and ")}.`),
    "Any session that is still open, your backups, and what the model's provider has kept.",
  ];
}

/** Shows the files that will change, and asks unless this is a dry run. */
export async function confirmPlan(
  heading: string,
  files: ForgetResult["files"],
  isDryRun: boolean,
  { terminal }: Call,
): Promise<ForgetResult["outcome"]> {
  const lines = files.map(({ path, action, count }) => `  ${action.padEnd(6)}  ${path}${count ? ` (${count})` : ""}`);
  terminal.say([heading, ...lines, "  The search index and other derived files are made anew."].join("\n"));
  return isDryRun ? "dry-run" : await terminal.confirm("Forget it? This cannot be undone.") ? "forgotten" : "declined";
}
