import { clip, oneLine } from "../../home/text.ts";
import { webUrl } from "../host_list.ts";
import { type Api, call, endpoint, json } from "./api.ts";

/** What was made. A comment has no number. */
export interface Created {
  number?: number;
  url: string;
}

/** Makes a pull request, an issue or a comment. It is sent again only when GitHub has said that it did nothing. */
export async function create(api: Api, path: (string | number)[], body: object): Promise<Created> {
  const made = await json<{ number?: number; html_url: string }>(api, await call(api, endpoint(api, path), { body }));
  const url = clip(oneLine(await api.redact(webUrl(made.html_url)?.href ?? "")), 500);
  return { ...Number.isInteger(made.number) && { number: made.number }, url };
}
