import { KevinError } from "../../home/error.ts";
import { type Window, windowOf } from "../outside_text.ts";
import { type Api, endpoint, get, list } from "./api.ts";
import { jobLog } from "./job_log.ts";
import { type ListReply, listReply, type ListRequest, rendered, row } from "./render.ts";

/** What each of a run's jobs and its log may take of one reply. */
const PART_BYTES = 16_000;

type Outcome = { name?: string | null; status: string | null; conclusion: string | null };
type Run = Outcome & {
  id: number;
  display_title: string;
  head_branch: string | null;
  event: string;
  created_at: string;
  html_url: string;
};
type Job = Outcome & { id: number; steps?: Outcome[] };

/** A run with its jobs, and the end of the first failed job's log or the reason why it cannot be read. */
export interface RunReply extends Window {
  failed_jobs: number[];
  log?: Window | { error: string };
}

function hasFailed({ conclusion }: Outcome): boolean {
  return conclusion === "failure" || conclusion === "timed_out";
}

function runRow(run: Run): string {
  return row(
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
  return row(`job ${job.id}`, job.name, job.conclusion ?? job.status, ...steps);
}

/** A repository's workflow runs, the newest first. */
export async function listRuns(
  api: Api,
  { branch, status, limit, offset }: ListRequest & { branch?: string; status?: string },
): Promise<ListReply> {
  const url = endpoint(api, ["actions", "runs"], { branch, status });
  return listReply(api, await list<Run>(api, url, { limit, key: "workflow_runs" }), runRow, offset);
}

/** A workflow run. */
export async function viewRun(api: Api, { run_id, offset }: { run_id: number; offset: number }): Promise<RunReply> {
  const run = await get<Run>(api, "actions", "runs", run_id);
  const jobs = await list<Job>(api, endpoint(api, ["actions", "runs", run_id, "jobs"]), { key: "jobs" });
  const failed = jobs.items.filter(hasFailed).map(({ id }) => Number(id)).slice(0, 256);
  const text = await api.redact([runRow(run), run.html_url, ...rendered(jobs, jobRow)].join("\n"));
  const log = failed[0] === undefined || offset > 0
    ? undefined
    : await jobLog(api, failed[0], undefined, PART_BYTES).catch((error) => {
      if (error instanceof KevinError) return { error: error.message };
      throw error;
    });
  return { ...windowOf(text, `GitHub, ${api.repo}`, { offset }, PART_BYTES), failed_jobs: failed, log };
}
