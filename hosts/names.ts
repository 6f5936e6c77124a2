import { UsageError } from "../home/error.ts";

/** The hosts that Kevin runs in. Each has a folder here, and a row in each table of this folder. */
export const HOST_NAMES = ["claude", "codex"] as const;

/** A host's short name, as in `--hook-protocol=` and `--with`. */
export type HostName = typeof HOST_NAMES[number];

/** What people call each host. */
export const HOST_TITLES: Record<HostName, string> = { claude: "Claude Code", codex: "Codex" };

/** Checks a host's name that a user typed. */
export function hostName(text: string | undefined): HostName {
  const name = HOST_NAMES.find((name) => name === text);
  if (!name) throw new UsageError(`Unknown host "${text ?? ""}". Use ${HOST_NAMES.join(" or ")}.`);
  return name;
}
