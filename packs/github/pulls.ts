import { redactedBody, type Window, windowOf } from "../outside_text.ts";
import { readBodyText } from "../request.ts";
import { type Api, call, endpoint, fromApi, get, GitHubError, list } from "./api.ts";
import {
  author,
  commentText,
  type ListReply,
  listReply,
  type ListRequest,
  rendered,
  reply,
  row,
  type Topic,
  topicRow,
  type Written,
} from "./render.ts";

const MAX_DIFF_CHARACTERS = 2 * 1024 * 1024;

interface Pull extends Topic {
  draft?: boolean;
  merged_at: string | null;
  head: { label: string; sha: string };
  base: { ref: string };
}

interface FullPull extends Pull {
  mergeable_state: string;
  commits: number;
  changed_files: number;
  additions: number;
  deletions: number;
}

type ChangedFile = { filename: string; status: string; patch?: string };
type Review = Omit<Written, "created_at"> & { state: string; submitted_at?: string };
type LineComment = Written & { path: string; line?: number | null; original_line?: number };
type CheckRun = {
  name: string;
  status: string;
  conclusion: string | null;
  details_url: string | null;
  output: { title: string | null };
};
type Status = { context: string; state: string; description: string | null; target_url: string | null };

function pullRow(pull: Pull): string {
  const state = pull.merged_at ? "merged" : pull.draft && pull.state === "open" ? "draft" : pull.state;
  return row(topicRow(pull, state), `${pull.head.label} into ${pull.base.ref}`);
}

async function overview(api: Api, number: number): Promise<string> {
  const pull = await get<FullPull>(api, "pulls", number);
  const size = `commits ${pull.commits}, files ${pull.changed_files}, +${pull.additions} -${pull.deletions}`;
  return [pullRow(pull), row(pull.html_url, size, `merge state ${pull.mergeable_state}`), "", pull.body].join("\n");
}

async function redactedDiff(api: Api, number: number): Promise<string> {
  try {
    const response = await call(api, endpoint(api, ["pulls", number]), { accept: "application/vnd.github.diff" });
    return await redactedBody(await readBodyText(await fromApi(api, response), MAX_DIFF_CHARACTERS), api.redact);
  } catch (error) {
    // GitHub gives no whole diff of a large pull request, but still gives it file by file.
    if (!(error instanceof GitHubError && error.status === 406)) throw error;
    const files = await list<ChangedFile>(api, endpoint(api, ["pulls", number, "files"]), { limit: 3000 });
    const text = rendered(files, (file) => `--- ${row(file.filename, file.status)}\n${file.patch ?? "[no patch]"}`)
      .join("\n");
    const cut = text.length > MAX_DIFF_CHARACTERS ? "end" : undefined;
    return redactedBody({ text: text.slice(0, MAX_DIFF_CHARACTERS), cut }, api.redact);
  }
}

async function comments(api: Api, number: number): Promise<string> {
  const talk = await list<Written>(api, endpoint(api, ["issues", number, "comments"]));
  const reviews = await list<Review>(api, endpoint(api, ["pulls", number, "reviews"]));
  const onLines = await list<LineComment>(api, endpoint(api, ["pulls", number, "comments"]));
  return [
    "## Conversation",
    ...rendered(talk, (comment) => commentText(comment)),
    "## Reviews",
    ...rendered(reviews, (review) => `### ${row(author(review), review.submitted_at, review.state)}\n${review.body}`),
    "## Comments on lines",
    ...rendered(
      onLines,
      (comment) => commentText(comment, `${comment.path}:${comment.line ?? comment.original_line ?? ""}`),
    ),
  ].join("\n\n");
}

async function checks(api: Api, number: number): Promise<string> {
  const { sha } = (await get<Pull>(api, "pulls", number)).head;
  const runs = await list<CheckRun>(api, endpoint(api, ["commits", sha, "check-runs"]), { key: "check_runs" });
  const statuses = await list<Status>(api, endpoint(api, ["commits", sha, "status"]), { key: "statuses" });
  return [
    `Checks of ${sha}: ${runs.items.length + statuses.items.length}`,
    ...rendered(runs, (run) => row(run.name, run.conclusion ?? run.status, run.output.title, run.details_url)),
    ...rendered(statuses, (status) => row(status.context, status.state, status.description, status.target_url)),
  ].join("\n");
}

/** A repository's pull requests, the last updated first. */
export async function listPulls(
  api: Api,
  { state, base, limit, offset }: ListRequest & { state: string; base?: string },
): Promise<ListReply> {
  const url = endpoint(api, ["pulls"], { state, base, sort: "updated", direction: "desc" });
  return listReply(api, await list<Pull>(api, url, { limit }), pullRow, offset);
}

/** One part of a pull request. */
export async function viewPull(
  api: Api,
  { number, part, offset }: { number: number; part: "overview" | "diff" | "comments" | "checks"; offset: number },
): Promise<Window> {
  if (part === "diff") return windowOf(await redactedDiff(api, number), `GitHub, ${api.repo}`, { offset });
  return reply(api, await { overview, comments, checks }[part](api, number), offset);
}
