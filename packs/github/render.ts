/** GitHub's objects as text. The types hold only the fields that are read. @module */
import { oneLine } from "../../home/text.ts";
import { type Window, windowOf } from "../outside_text.ts";
import type { Api, Listed } from "./api.ts";

/** Something that a person wrote. A deleted account leaves no user. */
export interface Written {
  user: { login: string } | null;
  body?: string | null;
  created_at: string;
}

/** An issue, or the part of a pull request that is one. */
export interface Topic extends Written {
  number: number;
  title: string;
  state: string;
  html_url: string;
  updated_at: string;
  labels: (string | { name?: string })[];
  assignees?: { login: string }[] | null;
}

/** What to read of a list. */
export interface ListRequest {
  limit: number;
  offset: number;
}

/** A list as a reply. `more` says that a higher `limit` would give more. */
export interface ListReply extends Window {
  count: number;
  more: boolean;
}

/** Who wrote something. */
export function author({ user }: Pick<Written, "user">): string {
  return user?.login ?? "ghost";
}

/** Facts on one line, less those that are missing. */
export function row(...facts: (string | false | null | undefined)[]): string {
  return facts.filter((fact) => typeof fact === "string" && fact !== "").map((fact) => oneLine(fact as string)).join(
    " | ",
  );
}

/** An issue or pull request on one line. */
export function topicRow(topic: Topic, state = topic.state): string {
  const labels = topic.labels.map((label) => typeof label === "string" ? label : label.name).join(", ");
  const assignees = topic.assignees?.map(({ login }) => login).join(", ");
  return row(
    `#${topic.number} ${topic.title}`,
    state,
    `by ${author(topic)}`,
    `updated ${topic.updated_at}`,
    labels && `labels ${labels}`,
    assignees && `assigned to ${assignees}`,
  );
}

/** A comment under its heading. */
export function commentText(comment: Written, detail?: string): string {
  return `### ${row(author(comment), comment.created_at, detail)}\n${comment.body ?? ""}`.trim();
}

/** A list's items as text, saying so when it is not whole. */
export function rendered<T>({ items, more }: Listed<T>, render: (item: T) => string): string[] {
  return [...items.map(render), ...more ? [`[Only the first ${items.length} were read.]`] : []];
}

/** Text from a repository, as a reply. */
export async function reply(api: Api, text: string, offset: number): Promise<Window> {
  return windowOf(await api.redact(text), `GitHub, ${api.repo}`, { offset });
}

/** A list, one item a line, as a reply. */
export async function listReply<T>(
  api: Api,
  { items, more }: Listed<T>,
  render: (item: T) => string,
  offset: number,
): Promise<ListReply> {
  return { count: items.length, more, ...await reply(api, items.map(render).join("\n"), offset) };
}
