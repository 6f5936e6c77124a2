import type { Window } from "../outside_text.ts";
import { type Api, endpoint, get, list } from "./api.ts";
import {
  commentText,
  type ListReply,
  listReply,
  type ListRequest,
  rendered,
  reply,
  type Topic,
  topicRow,
  type Written,
} from "./render.ts";

/** A repository's issues, the last updated first. GitHub lists pull requests among them, and those are left out. */
export async function listIssues(
  api: Api,
  { state, labels, assignee, limit, offset }: ListRequest & { state: string; labels?: string[]; assignee?: string },
): Promise<ListReply> {
  const url = endpoint(api, ["issues"], {
    state,
    labels: labels?.join(","),
    assignee,
    sort: "updated",
    direction: "desc",
  });
  const issues = await list<Topic>(api, url, { limit, keep: (issue) => !("pull_request" in issue) });
  return listReply(api, issues, (issue) => topicRow(issue), offset);
}

/** An issue with its comments. */
export async function viewIssue(api: Api, { number, offset }: { number: number; offset: number }): Promise<Window> {
  const issue = await get<Topic>(api, "issues", number);
  const comments = await list<Written>(api, endpoint(api, ["issues", number, "comments"]));
  const parts = [
    `${topicRow(issue)}\n${issue.html_url}`,
    issue.body,
    ...rendered(comments, (comment) => commentText(comment)),
  ];
  return reply(api, parts.filter(Boolean).join("\n\n"), offset);
}
