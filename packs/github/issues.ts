import { clip, oneLine } from "../../home/text.ts";
import { webUrl } from "../host_list.ts";
import type { TextChunk } from "../untrusted_text.ts";
import { type ApiClient, callApi, endpoint, fetchList, fetchOne, responseJson } from "./api.ts";
import {
  commentText,
  type Issue,
  issueRow,
  type ListReply,
  listReply,
  type ListRequest,
  type Post,
  renderItems,
  textReply,
} from "./render.ts";

/** GitHub lists pull requests among the issues, so those are filtered out. */
export async function listIssues(
  api: ApiClient,
  { state, labels, assignee, limit, offset }: ListRequest & { state: string; labels?: string[]; assignee?: string },
): Promise<ListReply> {
  const url = endpoint(api, ["issues"], {
    state,
    labels: labels?.join(","),
    assignee,
    sort: "updated",
    direction: "desc",
  });
  const issues = await fetchList<Issue>(api, url, { limit, keep: (issue) => !("pull_request" in issue) });
  return listReply(api, issues, (issue) => issueRow(issue), offset);
}

export async function viewIssue(
  api: ApiClient,
  { number, offset }: { number: number; offset: number },
): Promise<TextChunk> {
  const issue = await fetchOne<Issue>(api, "issues", number);
  const comments = await fetchList<Post>(api, endpoint(api, ["issues", number, "comments"]));
  const parts = [
    `${issueRow(issue)}\n${issue.html_url}`,
    issue.body,
    ...renderItems(comments, (comment) => commentText(comment)),
  ];
  return textReply(api, parts.filter(Boolean).join("\n\n"), offset);
}

/** The new pull request, issue or comment. A comment has no number. */
interface CreatedResource {
  number?: number;
  url: string;
}

/** Creates a pull request, issue or comment. The POST is repeated only after a rate limit or a redirect. */
export async function createResource(
  api: ApiClient,
  path: (string | number)[],
  body: object,
): Promise<CreatedResource> {
  const made = await responseJson<{ number?: number; html_url: string }>(
    api,
    await callApi(api, endpoint(api, path), { body }),
  );
  const url = clip(oneLine(await api.redact(webUrl(made.html_url)?.href ?? "")), 500);
  return { ...Number.isInteger(made.number) && { number: made.number }, url };
}
