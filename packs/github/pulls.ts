import { KevinError, messageOf } from "../../home/error.ts";
import { readBodyText } from "../request.ts";
import { redactedBody, type TextChunk, untrustedChunk } from "../untrusted_text.ts";
import {
  type ApiClient,
  callApi,
  endpoint,
  fetchList,
  fetchOne,
  GitHubError,
  type ListResult,
  requireApiResponse,
} from "./api.ts";
import {
  author,
  commentText,
  type Issue,
  issueRow,
  type ListReply,
  listReply,
  type ListRequest,
  type Post,
  renderItems,
  textReply,
  toRow,
} from "./render.ts";
import { type Run, runRow } from "./runs.ts";

const MAX_DIFF_CHARACTERS = 2 * 1024 * 1024;

interface Pull extends Issue {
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
type Review = Omit<Post, "created_at"> & { state: string; submitted_at?: string };
type LineComment = Post & { path: string; line?: number | null; original_line?: number };
type CheckRun = {
  name: string;
  status: string;
  conclusion: string | null;
  details_url: string | null;
  output: { title: string | null };
};
type CommitStatus = { context: string; state: string; description: string | null; target_url: string | null };

function pullRow(pull: Pull): string {
  const state = pull.merged_at ? "merged" : pull.draft && pull.state === "open" ? "draft" : pull.state;
  return toRow(issueRow(pull, state), `${pull.head.label} into ${pull.base.ref}`);
}

async function overview(api: ApiClient, number: number): Promise<string> {
  const pull = await fetchOne<FullPull>(api, "pulls", number);
  const size = `commits ${pull.commits}, files ${pull.changed_files}, +${pull.additions} -${pull.deletions}`;
  return [pullRow(pull), toRow(pull.html_url, size, `merge state ${pull.mergeable_state}`), "", pull.body].join(
    "\n",
  );
}

async function redactedDiff(api: ApiClient, number: number): Promise<string> {
  try {
    const response = await callApi(api, endpoint(api, ["pulls", number]), { accept: "application/vnd.github.diff" });
    return await redactedBody(
      await readBodyText(await requireApiResponse(api, response), MAX_DIFF_CHARACTERS),
      api.redact,
    );
  } catch (error) {
    // GitHub refuses the whole diff of a large pull request, but still serves each file's patch.
    if (!(error instanceof GitHubError && error.status === 406)) throw error;
    const files = await fetchList<ChangedFile>(api, endpoint(api, ["pulls", number, "files"]), { limit: 3000 });
    const text = renderItems(
      files,
      (file) => `--- ${toRow(file.filename, file.status)}\n${file.patch ?? "[no patch]"}`,
    )
      .join("\n");
    const cut = text.length > MAX_DIFF_CHARACTERS ? "end" : undefined;
    return redactedBody({ text: text.slice(0, MAX_DIFF_CHARACTERS), cut }, api.redact);
  }
}

async function comments(api: ApiClient, number: number): Promise<string> {
  const conversation = await fetchList<Post>(api, endpoint(api, ["issues", number, "comments"]));
  const reviews = await fetchList<Review>(api, endpoint(api, ["pulls", number, "reviews"]));
  const lineComments = await fetchList<LineComment>(api, endpoint(api, ["pulls", number, "comments"]));
  return [
    "## Conversation",
    ...renderItems(conversation, (comment) => commentText(comment)),
    "## Reviews",
    ...renderItems(
      reviews,
      (review) => `### ${toRow(author(review), review.submitted_at, review.state)}\n${review.body}`,
    ),
    "## Comments on lines",
    ...renderItems(
      lineComments,
      (comment) => commentText(comment, `${comment.path}:${comment.line ?? comment.original_line ?? ""}`),
    ),
  ].join("\n\n");
}

/** Fetches a list, or gives the error if the token lacks the permission for it. */
function listIfPermitted<T>(api: ApiClient, url: URL, key: string): Promise<ListResult<T> | GitHubError> {
  return fetchList<T>(api, url, { key }).catch((error) => {
    if (error instanceof GitHubError && error.status === 403) return error;
    throw error;
  });
}

/** GitHub offers fine-grained tokens no permission for check runs, so the commit's workflow runs stand in for them. */
async function checks(api: ApiClient, number: number): Promise<string> {
  const { sha } = (await fetchOne<Pull>(api, "pulls", number)).head;
  const lines: string[] = [];
  let [count, isAnyRead] = [0, false];
  const add = <T>(list: ListResult<T> | GitHubError, row: (item: T) => string, ifRefused: string): void => {
    if (list instanceof GitHubError) return void lines.push(`[${ifRefused}]`);
    [count, isAnyRead] = [count + list.items.length, true];
    lines.push(...renderItems(list, row));
  };
  const runs = await listIfPermitted<CheckRun>(api, endpoint(api, ["commits", sha, "check-runs"]), "check_runs");
  add(
    runs,
    (run) => toRow(run.name, run.conclusion ?? run.status, run.output.title, run.details_url),
    "The token cannot read check runs, so this lists workflow runs and commit statuses. Other apps' checks are missing.",
  );
  if (runs instanceof GitHubError) {
    add(
      await listIfPermitted<Run>(api, endpoint(api, ["actions", "runs"], { head_sha: sha }), "workflow_runs"),
      (run) => toRow(runRow(run), run.html_url),
      "Workflow runs are missing: the token needs read access to Actions.",
    );
  }
  add(
    await listIfPermitted<CommitStatus>(api, endpoint(api, ["commits", sha, "status"]), "statuses"),
    (status) => toRow(status.context, status.state, status.description, status.target_url),
    "Commit statuses are missing: the token needs read access to Commit statuses.",
  );
  if (isAnyRead) return [`Checks of ${sha}: ${count}`, ...lines].join("\n");
  throw new KevinError(`${messageOf(runs)} The user can give the token read access to Actions and Commit statuses.`);
}

export async function listPulls(
  api: ApiClient,
  { state, base, limit, offset }: ListRequest & { state: string; base?: string },
): Promise<ListReply> {
  const url = endpoint(api, ["pulls"], { state, base, sort: "updated", direction: "desc" });
  return listReply(api, await fetchList<Pull>(api, url, { limit }), pullRow, offset);
}

export async function viewPull(
  api: ApiClient,
  { number, part, offset }: { number: number; part: "overview" | "diff" | "comments" | "checks"; offset: number },
): Promise<TextChunk> {
  if (part === "diff") return untrustedChunk(await redactedDiff(api, number), `GitHub, ${api.repo}`, { offset });
  return textReply(api, await { overview, comments, checks }[part](api, number), offset);
}
