/** Finds a project's transcripts among everything that the hosts keep. @module */
import { entries } from "../../home/disk.ts";
import { transcriptFolders } from "../../hosts/folders.ts";
import { HOST_NAMES, type HostName } from "../../hosts/names.ts";
import { TRANSCRIPTS } from "../../hosts/transcripts.ts";
import { stampOf } from "./bookmark.ts";

/** The files that may be a project's transcripts, and the folders that were searched for them. */
export interface Found {
  files: { host: HostName; path: string }[];
  /** Each stamp is from before the folder was read. */
  folders: { path: string; stamp: string; isLeaf: boolean }[];
}

/** Whether a file has the name of a transcript. */
export function isTranscriptName(name: string): boolean {
  return /\.jsonl(?:\.zst)?$/i.test(name);
}

/** Searches both hosts' folders by name alone: whose each file is, only its first rows can say. */
export function findCandidates(project: string): Found {
  const found: Found = { files: [], folders: [] };
  const visit = (host: HostName, folder: string, depth: number): void => {
    const visited = { path: folder, stamp: stampOf(folder), isLeaf: depth > 0 };
    found.folders.push(visited);
    for (const { name, isDirectory, isFile } of entries(folder)) {
      if (isFile && name.endsWith(".jsonl")) found.files.push({ host, path: `${folder}/${name}` });
      if (!isDirectory || !TRANSCRIPTS[host].mayHold(name, depth + 1, project)) continue;
      visited.isLeaf = false;
      visit(host, `${folder}/${name}`, depth + 1);
    }
  };
  for (const host of HOST_NAMES) for (const folder of transcriptFolders(host)) visit(host, folder, 0);
  return found;
}
