import { stat } from "../home/disk.ts";
import { fileStamp } from "../home/file_stamp.ts";
import { otherSpellings } from "../home/spellings.ts";
import { HOST_NAMES, type HostName, loadFromEachHost } from "./mod.ts";
import { rowsOf, type TranscriptCandidates, type TranscriptFormat, type TranscriptVersion } from "./transcript.ts";

/** How each host keeps its transcripts. */
export const TRANSCRIPTS: Record<HostName, TranscriptFormat> = await loadFromEachHost((host) =>
  import(`./${host}/transcript.ts`)
);

/** The present state of a transcript, which takes no reading of it. */
export function transcriptVersion(host: HostName, path: string): TranscriptVersion {
  const { database } = TRANSCRIPTS[host];
  if (database) return database.versionOf(path);
  const info = stat(path);
  return { stamp: fileStamp(info), mtime: info?.mtime?.getTime() ?? 0 };
}

/** The transcripts in a file, if it is a host's database. */
export function transcriptsInDatabase(file: string): { host: HostName; path: string }[] | undefined {
  for (const host of HOST_NAMES) {
    const paths = TRANSCRIPTS[host].database?.transcriptsIn(file);
    if (paths) return paths.map((path) => ({ host, path }));
  }
}

/** The host that wrote a file, if any. The hosts' readers advance together, and stop at the first match. */
export function detectHost(path: string): HostName | undefined {
  using opened = new DisposableStack();
  const hosts = HOST_NAMES.filter((host) => !TRANSCRIPTS[host].database);
  const readers = new Map(hosts.map((host) => [host, rowsOf(opened.use(TRANSCRIPTS[host].open(path)))]));
  while (readers.size > 0) {
    for (const [host, rows] of readers) {
      const { done, value } = rows.next();
      if (done) readers.delete(host);
      else if (TRANSCRIPTS[host].recognises(value)) return host;
    }
  }
}

/** The transcripts that a search found, and the folders that it searched. */
export interface FoundTranscripts {
  files: { host: HostName; path: string }[];
  folders: (TranscriptCandidates["folders"][number] & { host: HostName })[];
}

/** The transcripts that may have been launched in these folders, on any host. */
export function findTranscripts(...projects: string[]): FoundTranscripts {
  return findNewTranscripts(projects, HOST_NAMES, () => false);
}

/** The same on some hosts, which need not enter the folders that are `isOld`. */
export function findNewTranscripts(
  projects: string[],
  hosts: HostName[],
  isOld: (folder: string) => boolean,
): FoundTranscripts {
  const spellings = projects.flatMap((project) => [project, ...otherSpellings(project)]);
  const found = hosts.map((host) => {
    const { find, findNew } = TRANSCRIPTS[host];
    return { host, ...findNew ? findNew(spellings, isOld) : find(...spellings) };
  });
  return {
    files: found.flatMap(({ host, paths }) => paths.map((path) => ({ host, path }))),
    folders: found.flatMap(({ host, folders }) => folders.map((folder) => ({ ...folder, host }))),
  };
}
