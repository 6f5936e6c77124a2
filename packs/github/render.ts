/** Renders GitHub's objects as text. The types list only the fields that Kevin reads. @module */
import { oneLine } from "../../home/text.ts";
import { type TextChunk, untrustedChunk } from "../untrusted_text.ts";
import type { ApiClient, ListResult } from "./api.ts";

/** Anything with an author and a body. `user` is null if the account was deleted. */
export interface Post {
  user: { login: string } | null;
  body?: string | null;
  created_at: string;
}

/** The fields that issues and pull requests share. */
export interface Issue extends Post {
  number: number;
  title: string;
  state: string;
  html_url: string;
  updated_at: string;
  labels: (string | { name?: string })[];
  assignees?: { login: string }[] | null;
}

/** `limit` counts items, and `offset` counts characters of the rendered list. */
export interface ListRequest {
  limit: number;
  offset: number;
}

/** A rendered list. `more` is true if a higher `limit` would return more items. */
export interface ListReply extends TextChunk {
  count: number;
  more: boolean;
}

/** The author's login. GitHub calls a deleted account "ghost". */
export function author({ user }: Pick<Post, "user">): string {
  return user?.login ?? "ghost";
}

/** Joins fields on one line, skipping empty ones. */
export function toRow(...fields: (string | false | null | undefined)[]): string {
  return fields.flatMap((field) => typeof field === "string" && field !== "" ? oneLine(field) : []).join(" | ");
}

export function issueRow(issue: Issue, state = issue.state): string {
  const labels = issue.labels.map((label) => typeof label === "string" ? label : label.name).join(", ");
  const assignees = issue.assignees?.map(({ login }) => login).join(", ");
  return toRow(
    `#${issue.number} ${issue.title}`,
    state,
    `by ${author(issue)}`,
    `updated ${issue.updated_at}`,
    labels && `labels ${labels}`,
    assignees && `assigned to ${assignees}`,
  );
}

export function commentText(comment: Post, detail?: string): string {
  return `### ${toRow(author(comment), comment.created_at, detail)}\n${comment.body ?? ""}`.trim();
}

/** Renders each item, and adds a note if the list is incomplete. */
export function renderItems<T>({ items, more }: ListResult<T>, render: (item: T) => string): string[] {
  return [...items.map(render), ...more ? [`[Only the first ${items.length} were read.]`] : []];
}

/** Redacts text from a repository and returns the chunk at `offset`. */
export async function textReply(api: ApiClient, text: string, offset: number): Promise<TextChunk> {
  return untrustedChunk(await api.redact(text), `GitHub, ${api.repo}`, { offset });
}

/** Like `textReply`, for a list with one item on each line. */
export async function listReply<T>(
  api: ApiClient,
  { items, more }: ListResult<T>,
  render: (item: T) => string,
  offset: number,
): Promise<ListReply> {
  return { count: items.length, more, ...await textReply(api, items.map(render).join("\n"), offset) };
}
