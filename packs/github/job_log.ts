import { KevinError } from "../../home/error.ts";
import { clip } from "../../home/text.ts";
import { grantFor, reaches, webUrl } from "../host_list.ts";
import { redactedBody, type Window, windowOf } from "../outside_text.ts";
import { readBodyText, redirectOf, send } from "../request.ts";
import { type Api, call, endpoint } from "./api.ts";

const MAX_LOG_CHARACTERS = 2 * 1024 * 1024;
const MAX_REDIRECTS = 3;

// deno-lint-ignore no-control-regex
const TIMES_AND_COLOURS = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z ?|\x1b\[[\d;]*[A-Za-z]/gm;

/** The log is behind a signed link on another host, which gets no token. */
async function download(api: Api, job: number): Promise<Response> {
  let response = await call(api, endpoint(api, ["actions", "jobs", job, "logs"]));
  for (let redirects = 0; !response.ok; redirects++) {
    await response.body?.cancel();
    const location = redirectOf(response);
    const url = location === undefined ? undefined : webUrl(location, new URL(response.url));
    if (!url || redirects === MAX_REDIRECTS) {
      throw new KevinError(`The log's host answered ${response.status}. The log may have expired.`);
    }
    if (!reaches([grantFor(api.base), ...api.logHosts], url)) {
      throw new KevinError(
        `The log is at ${clip(await api.redact(url.host), 200)}, which is not among the github pack's log hosts. ` +
          "The user can list it with `kevin pack github log-hosts`, then restart the session.",
      );
    }
    response = await send(url, {});
  }
  return response;
}

/** A part of a job's log. With no `offset` it ends at the last error, since what follows that is only clean-up. */
export async function jobLog(api: Api, job: number, offset?: number, bytes?: number): Promise<Window> {
  const body = await readBodyText(await download(api, job), MAX_LOG_CHARACTERS, "last");
  const text = await redactedBody({ ...body, text: body.text.replace(TIMES_AND_COLOURS, "") }, api.redact);
  const error = text.lastIndexOf("##[error]");
  const end = error >= 0 && text.indexOf("\n", error) + 1 || text.length;
  return windowOf(text, `the log of job ${job} in ${api.repo}`, offset === undefined ? { end } : { offset }, bytes);
}
