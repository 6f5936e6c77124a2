/** Finds the sessions that the user has had on this machine, for the offers at `kevin link` and at set-up. @module */
import { foldersOf, type Link, linkFinder } from "../../home/links.ts";
import { DAY_MS } from "../../home/time.ts";
import type { HostName } from "../../hosts/mod.ts";
import { TranscriptError } from "../../hosts/transcript.ts";
import { findTranscripts, transcriptVersion } from "../../hosts/transcripts.ts";
import { describeTranscript } from "../../sessions/capture/transcript.ts";

const RECENT_MS = 30 * DAY_MS;
const MAX_RECENT = 300;

function launchFolders(files: { host: HostName; path: string }[]): string[] {
  return files.flatMap(({ host, path }) => {
    try {
      const { cwd, isSubagent } = describeTranscript(path, host)!;
      return cwd && !isSubagent ? [cwd] : [];
    } catch (error) {
      if (error instanceof TranscriptError) return [];
      throw error;
    }
  });
}

/** How many sessions were launched in a link's folders, apart from those that belong to another of `links`. */
export function countPastSessions(link: Link, links: Link[]): number {
  const find = linkFinder(links);
  return launchFolders(findTranscripts(...foldersOf(link)).files).filter((folder) => find(folder) === link).length;
}

/** The folder of each session of the last month, newest first. */
export function recentLaunchFolders(): string[] {
  const files = findTranscripts("/").files.map((file) => ({
    ...file,
    at: transcriptVersion(file.host, file.path).mtime,
  }));
  const recent = files.filter(({ at }) => at > Date.now() - RECENT_MS).sort((a, b) => b.at - a.at);
  return launchFolders(recent.slice(0, MAX_RECENT));
}
