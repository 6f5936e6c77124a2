import { KevinError } from "../../home/error.ts";
import { clip } from "../../home/text.ts";
import { coversUrl, grantFor, webUrl } from "../host_list.ts";
import { readBodyText, redirectLocation, sendRequest } from "../request.ts";
import { redactedBody, type TextChunk, untrustedChunk } from "../untrusted_text.ts";
import { type ApiClient, callApi, endpoint, fetchList, fetchOne } from "./api.ts";
import { type ListReply, listReply, type ListRequest, renderItems, toRow } from "./render.ts";

/** The job list and the log share one reply, and each may take this many bytes. */
const PART_BYTES = 16_000;

type Outcome = { name?: string | null; status: string | null; conclusion: string | null };
export type Run = Outcome & {
  id: number;
  display_title: string;
  head_branch: string | null;
  event: string;
  created_at: string;
  html_url: string;
};
type Job = Outcome & { id: number; steps?: Outcome[] };

/** A run with its jobs, and the end of the first failed job's log or the reason why it cannot be read. */
interface RunReply extends TextChunk {
  failed_jobs: number[];
  log?: TextChunk | { error: string };
}

function hasFailed({ conclusion }: Outcome): boolean {
  return conclusion === "failure" || conclusion === "timed_out";
}

export function runRow(run: Run): string {
  return toRow(
    `run ${run.id}`,
    run.name,
    run.conclusion ?? run.status,
    run.display_title,
    run.head_branch,
    run.event,
    run.created_at,
  );
}

function jobRow(job: Job): string {
  const steps = (job.steps ?? []).filter(hasFailed).map(({ name }) => `failed at ${name}`);
  return toRow(`job ${job.id}`, job.name, job.conclusion ?? job.status, ...steps);
}

const MAX_LOG_CHARACTERS = 2 * 1024 * 1024;
const MAX_REDIRECTS = 3;

// deno-lint-ignore no-control-regex
const TIMES_AND_COLOURS = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z ?|\x1b\[[\d;]*[A-Za-z]/gm;

/** GitHub redirects to a signed URL on another host. The token is not sent to that host. */
async function download(api: ApiClient, job: number): Promise<Response> {
  let response = await callApi(api, endpoint(api, ["actions", "jobs", job, "logs"]));
  for (let redirects = 0; !response.ok; redirects++) {
    await response.body?.cancel();
    const location = redirectLocation(response);
    const url = location === undefined ? undefined : webUrl(location, new URL(response.url));
    if (!url || redirects === MAX_REDIRECTS) {
      throw new KevinError(`The log's host answered ${response.status}. The log may have expired.`);
    }
    if (!coversUrl([grantFor(api.base), ...api.logHosts], url)) {
      throw new KevinError(
        `The log is at ${clip(await api.redact(url.host), 200)}, which is not among the github pack's log hosts. ` +
          "The user can list it with `kevin pack github log-hosts`, then restart the session.",
      );
    }
    response = await sendRequest(url, {}, api.signal);
  }
  return response;
}

/** A chunk of a job's log. Without an `offset` it ends at the last error, because only clean-up follows that. */
export async function jobLog(api: ApiClient, job: number, offset?: number, bytes?: number): Promise<TextChunk> {
  const body = await readBodyText(await download(api, job), MAX_LOG_CHARACTERS, "last");
  const text = await redactedBody({ ...body, text: body.text.replace(TIMES_AND_COLOURS, "") }, api.redact);
  const error = text.lastIndexOf("##[error]");
  const end = error >= 0 && text.indexOf("\n", error) + 1 || text.length;
  return untrustedChunk(
    text,
    `the log of job ${job} in ${api.repo}`,
    offset === undefined ? { end } : { offset },
    bytes,
  );
}

export async function listRuns(
  api: ApiClient,
  { branch, status, limit, offset }: ListRequest & { branch?: string; status?: string },
): Promise<ListReply> {
  const url = endpoint(api, ["actions", "runs"], { branch, status });
  return listReply(api, await fetchList<Run>(api, url, { limit, key: "workflow_runs" }), runRow, offset);
}

export async function viewRun(
  api: ApiClient,
  { run_id, offset }: { run_id: number; offset: number },
): Promise<RunReply> {
  const run = await fetchOne<Run>(api, "actions", "runs", run_id);
  const jobs = await fetchList<Job>(api, endpoint(api, ["actions", "runs", run_id, "jobs"]), { key: "jobs" });
  const failed = jobs.items.filter(hasFailed).map(({ id }) => Number(id)).slice(0, 256);
  const text = await api.redact([runRow(run), run.html_url, ...renderItems(jobs, jobRow)].join("\n"));
  const log = failed[0] === undefined || offset > 0
    ? undefined
    : await jobLog(api, failed[0], undefined, PART_BYTES).catch((error) => {
      if (error instanceof KevinError) return { error: error.message };
      throw error;
    });
  return { ...untrustedChunk(text, `GitHub, ${api.repo}`, { offset }, PART_BYTES), failed_jobs: failed, log };
}
