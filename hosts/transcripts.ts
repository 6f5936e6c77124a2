import { otherSpellings } from "../home/spellings.ts";
import { HOST_NAMES, type HostName, loadFromEachHost } from "./mod.ts";
import { rowsOf, type TranscriptCandidates, type TranscriptFormat } from "./transcript.ts";

/** How each host keeps its transcripts. */
export const TRANSCRIPTS: Record<HostName, TranscriptFormat> = await loadFromEachHost((host) =>
  import(`./${host}/transcript.ts`)
);

/** The host that wrote a file, if any. The hosts' readers advance together, and stop at the first match. */
export function detectHost(path: string): HostName | undefined {
  using opened = new DisposableStack();
  const readers = new Map(HOST_NAMES.map((host) => [host, rowsOf(opened.use(TRANSCRIPTS[host].open(path)))]));
  while (readers.size > 0) {
    for (const [host, rows] of readers) {
      const { done, value } = rows.next();
      if (done) readers.delete(host);
      else if (TRANSCRIPTS[host].recognises(value)) return host;
    }
  }
}

/** The transcripts that may have been launched in these folders, on any host, and the folders that were searched. */
export function findTranscripts(
  ...projects: string[]
): { files: { host: HostName; path: string }[]; folders: TranscriptCandidates["folders"] } {
  const spellings = projects.flatMap((project) => [project, ...otherSpellings(project)]);
  const found = HOST_NAMES.map((host) => ({ host, ...TRANSCRIPTS[host].find(...spellings) }));
  return {
    files: found.flatMap(({ host, paths }) => paths.map((path) => ({ host, path }))),
    folders: found.flatMap(({ folders }) => folders),
  };
}
