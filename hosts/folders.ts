import { userHome } from "../home/places.ts";
import type { HostName } from "./names.ts";

/** Where a host keeps its own files. */
export interface HostFolders {
  /** The variable that moves its folder. */
  variable: string;
  /** Its folder's name in the user's home directory otherwise. */
  standard: string;
  /** The folders in there that hold transcripts. */
  transcripts: string[];
}

/** Each host's own folders. */
export const HOST_FOLDERS: Record<HostName, HostFolders> = {
  claude: { variable: "CLAUDE_CONFIG_DIR", standard: ".claude", transcripts: ["projects"] },
  codex: { variable: "CODEX_HOME", standard: ".codex", transcripts: ["sessions", "archived_sessions"] },
};

/** A host's own folder, for this launch. */
export function hostFolder(host: HostName): string {
  const { variable, standard } = HOST_FOLDERS[host];
  return Deno.env.get(variable)?.replace(/\/+$/, "") || `${userHome()}/${standard}`;
}

/** The folders that hold a host's transcripts, for this launch. */
export function transcriptFolders(host: HostName): string[] {
  return HOST_FOLDERS[host].transcripts.map((name) => `${hostFolder(host)}/${name}`);
}
