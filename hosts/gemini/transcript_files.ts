/** Finds and opens Gemini's transcripts, which are in `tmp/<project>/chats/`. @module */
import { basename, dirname } from "path";
import { entries, ifAccessible, isWithin, readFile, stat } from "../../home/disk.ts";
import { isObject, type JsonObject, parseJson } from "../../home/json.ts";
import { jsonlFiles } from "../common/jsonl.ts";
import { transcriptFolders } from "../manifest.ts";
import type { OpenTranscript, TranscriptCandidates, TranscriptFormat, TranscriptRecord } from "../transcript.ts";
import { GEMINI } from "./manifest.ts";
import { withCopiesMarked } from "./transcript_copies.ts";

const NAME = /^session-.*\.jsonl?$/;
const JSON_LINES = jsonlFiles(GEMINI, () => false);

/** Older versions name a project's folder by the hash of its path, which can be known only by trying paths. */
const projectsByHash = new Map<string, string>();

/** The launch folder of the sessions that are kept in a project's folder. */
function launchFolder(project: string): string | undefined {
  return ifAccessible(() => readFile(`${project}/.project_root`))?.trim() || projectsByHash.get(basename(project));
}

function find(...projects: string[]): TranscriptCandidates {
  const [root] = transcriptFolders(GEMINI) as [string];
  const found: TranscriptCandidates = { paths: [], folders: [{ path: root, info: stat(root), isLeaf: false }] };
  const names = entries(root).filter(({ isDirectory }) => isDirectory).map(({ name }) => name);
  for (const project of names.some((name) => /^[\da-f]{64}$/.test(name)) ? projects : []) {
    projectsByHash.set(process.getBuiltinModule("node:crypto").hash("sha256", project), project);
  }
  for (const name of names) {
    const folder = launchFolder(`${root}/${name}`);
    if (!folder || !projects.some((project) => isWithin(folder, project))) continue;
    // A subagent's transcript is one folder further down.
    const chats = `${root}/${name}/chats`;
    found.folders.push({ path: chats, info: stat(chats), isLeaf: true });
    found.paths.push(...entries(chats).filter(({ name }) => NAME.test(name)).map(({ name }) => `${chats}/${name}`));
  }
  return found;
}

/** The records of an older transcript, which is one JSON object that Gemini rewrote after each message. */
function wholeFileRecords(path: string): TranscriptRecord[] {
  const whole = parseJson(readFile(path) ?? "");
  if (!isObject(whole)) return [{ start: 0, text: "" }];
  const { messages, ...header } = whole;
  return [header, ...Array.isArray(messages) ? messages : []]
    .map((row, start) => ({ start, text: JSON.stringify(row), row: isObject(row) ? row : undefined }));
}

/** A prompt that is sent while a session is being resumed lands in a file with no header, named like the session's. */
function headerBeside(path: string): JsonObject {
  const [folder, ending] = [dirname(path), /-\w+\.jsonl$/.exec(path)?.[0] ?? "/"];
  for (const { name } of ifAccessible(() => entries(folder))?.filter(({ name }) => name.endsWith(ending)) ?? []) {
    using file = JSON_LINES.open(`${folder}/${name}`);
    const [{ row } = { row: undefined }] = file.lines();
    if (row?.sessionId && row.projectHash) return { sessionId: row.sessionId, projectHash: row.projectHash };
  }
  return {};
}

/** Opens a transcript of either form. Its first row gets the launch folder as `cwd`, which no row of Gemini's has. */
function open(path: string): OpenTranscript {
  const file = JSON_LINES.open(path);
  const isWhole = NAME.test(basename(path)) && path.endsWith(".json");
  let whole: TranscriptRecord[] | undefined;
  return {
    ...file,
    *lines(from = 0): Generator<TranscriptRecord> {
      const lines = isWhole ? (whole ??= wholeFileRecords(path)).slice(from) : file.lines(from);
      for (const line of withCopiesMarked(lines)) {
        if (line.start > 0 || !line.row) yield line;
        else {
          const header = line.row.projectHash || !NAME.test(basename(path)) ? {} : headerBeside(path);
          yield { ...line, row: { ...header, ...line.row, cwd: launchFolder(dirname(dirname(path))) ?? null } };
        }
      }
    },
  };
}

/** How to find and open the transcripts. */
export const TRANSCRIPT_FILES: Pick<TranscriptFormat, "find" | "isTranscriptName" | "fileKind" | "open"> = {
  find,
  open,
  isTranscriptName: (name) => NAME.test(name),
  fileKind: JSON_LINES.fileKind,
};
