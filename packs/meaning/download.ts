/** Brings the model to this machine, from the hub or from a folder. @module */
import { basename } from "path";
import { ifPresent, replaceFile, stat, writeAll } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { lockFile } from "../../home/lock.ts";
import { fetchFailure } from "../../home/network.ts";
import { ENABLE_COMMAND, MODEL, MODEL_FILES, type ModelFile, pathIn, readIfIntact } from "./model.ts";

/** Where to get the model, and how to report progress. */
export interface FetchOptions {
  /** A folder that has the model's files. Without it they are downloaded. */
  from?: string;
  /** How long the hub may stay silent. A slow download is never cut off while data arrives. */
  idleSeconds?: number;
  progress?(label: string, done: number, total: number): void;
}

const HUB = "https://huggingface.co";

/** `HF_ENDPOINT` is how the hub's own clients are pointed at a mirror. */
function urlOf({ path }: ModelFile): URL {
  const hub = (Deno.env.get("HF_ENDPOINT") || HUB).replace(/\/+$/, "");
  const url = URL.parse(`${hub}/${MODEL.name}/resolve/${MODEL.revision}/${path}`);
  if (!url?.protocol.startsWith("http")) throw new KevinError(`HF_ENDPOINT must be an address such as ${HUB}.`);
  return url;
}

function downloadError(url: URL, cause: string): KevinError {
  return new KevinError(
    `Cannot download the model from ${url.origin}: ${cause}. Run ${ENABLE_COMMAND} again to resume, or add ` +
      `--from with a folder that has ${MODEL_FILES.map(({ path }) => path).join(" and ")} from ${HUB}/${MODEL.name}.`,
  );
}

/** Appends the rest of a file to a partial download. */
async function downloadRest(file: ModelFile, partial: string, options: FetchOptions): Promise<void> {
  const { idleSeconds = 60, progress } = options;
  const url = urlOf(file);
  const idle = new AbortController();
  const wait = (): ReturnType<typeof setTimeout> => setTimeout(() => idle.abort(), idleSeconds * 1000);
  using output = Deno.openSync(partial, { append: true, create: true });
  let [size, timer] = [output.statSync().size, wait()];
  try {
    const response = await fetch(url, { headers: size > 0 ? { range: `bytes=${size}-` } : {}, signal: idle.signal });
    if (!response.ok) {
      await response.body?.cancel();
      throw downloadError(url, `it answered with status ${response.status}`);
    }
    // A server may ignore the range and send the whole file.
    if (response.status !== 206) output.truncateSync(size = 0);
    for await (const chunk of response.body ?? []) {
      clearTimeout(timer);
      timer = wait();
      writeAll(output, chunk);
      progress?.(`Downloading ${basename(file.path)}, KB`, (size += chunk.length) >> 10, file.bytes >> 10);
      if (size > file.bytes) break;
    }
  } catch (error) {
    if (idle.signal.aborted) throw downloadError(url, `it sent nothing for ${idleSeconds} s`);
    throw error instanceof TypeError ? downloadError(url, fetchFailure(error, url)) : error;
  } finally {
    clearTimeout(timer);
    progress?.("", 1, 1);
  }
}

async function download(file: ModelFile, target: string, options: FetchOptions): Promise<void> {
  const partial = `${target}.partial`;
  const had = stat(partial)?.size ?? 0;
  if (had < file.bytes) await downloadRest(file, partial, options);
  if (await readIfIntact(partial, file)) return Deno.renameSync(partial, target);
  Deno.removeSync(partial);
  // The fault may be in what an earlier run left.
  if (had > 0) return download(file, target, options);
  throw downloadError(urlOf(file), `what it sent as ${file.path} does not have the expected hash, and was discarded`);
}

/** Takes a file from a copy of the hub's repository, or from a folder that has the files side by side. */
async function copy(file: ModelFile, target: string, from: string): Promise<void> {
  const source = [`${from}/${file.path}`, pathIn(from, file)].find(stat);
  const bytes = source && await readIfIntact(source, file);
  if (bytes) return replaceFile(target, bytes);
  throw new KevinError(
    `${source ? `${source} does not have the expected hash` : `There is no ${file.path} in ${from}`}. ` +
      `Get it from ${HUB}/${MODEL.name}/resolve/${MODEL.revision}/${file.path}, and try again.`,
  );
}

/** Puts each file of the model into a folder, unless it is there and intact. */
export async function fetchModel(folder: string, options: FetchOptions): Promise<void> {
  Deno.mkdirSync(folder, { recursive: true });
  using lock = Deno.openSync(`${folder}/lock`, { write: true, create: true });
  await lockFile(lock, "the model's download");
  for (const file of MODEL_FILES) {
    const target = pathIn(folder, file);
    if (await readIfIntact(target, file)) continue;
    ifPresent(() => Deno.removeSync(target));
    await (options.from === undefined ? download(file, target, options) : copy(file, target, options.from));
  }
}
