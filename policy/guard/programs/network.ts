/** Programs that upload and download files. @module */
import { basename } from "path";
import { braceAlternatives } from "../braces.ts";
import { childPath } from "../paths/disk_view.ts";
import { isRemote } from "./copiers.ts";
import { applyUsage } from "./files.ts";
import type { Invocation, ProgramModels } from "./invocation.ts";
import { parseOptions } from "./options.ts";
import { judgeUnlisted, pathsIn } from "./unlisted.ts";

const CURL_DATA = "d data data-binary data-ascii data-urlencode json F form H header url-query variable w write-out";

const fileName = (url: string): string => basename(url.replace(/[?#].*/s, ""));

function curl(call: Invocation): void {
  const { operands, values, has } = applyUsage(call, {
    valued: `${CURL_DATA} data-raw form-string X request u user A user-agent e referer x proxy m url output-dir`,
    reads: "T upload-file K config b cookie netrc-file",
    writes: "o output D dump-header c cookie-jar trace trace-ascii stderr",
  });
  call.use("read", values(CURL_DATA).flatMap((value) => /^(?:[\w.[\]-]*=?)[@<]"?([^;"]+)/.exec(value)?.[1] ?? []));
  call.use("read", values("T upload-file").flatMap((list) => /^\{.*\}$/.test(list) ? braceAlternatives(list) : []));
  const urls = [...operands, ...values("url")];
  const decoded = (url: string): string =>
    url.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  call.use("read", urls.flatMap((url) => /^file:(?:\/\/(?:localhost)?)?(.+)/is.exec(decoded(url))?.[1] ?? []));
  const saved = [...has("O remote-name") ? urls.map(fileName) : [], ...values("o output")];
  call.in(values("output-dir")[0] ?? ".").use("write", saved);
}

function wget(call: Invocation): void {
  const { operands, values, has } = applyUsage(call, {
    valued: "P directory-prefix header post-data U user-agent",
    reads: "i input-file post-file body-file config load-cookies",
    writes: "O output-document o output-file a append-output save-cookies",
  });
  const folder = values("P directory-prefix")[0] ?? ".";
  if (!has("O output-document")) call.use("write", operands.map((url) => childPath(folder, fileName(url))));
}

/** Storage clients can copy whole folders. Their last operand is the destination. */
function storage(call: Invocation): void {
  judgeUnlisted(call);
  const { operands, values } = parseOptions(call.args, "exclude include profile region n namespace c");
  const verb = operands.findIndex((word) => /^(cp|sync|copy|mv|move|rsync|upload)$/.test(word));
  if (verb < 0) return;
  const paths = operands.slice(verb + 1);
  const isLocal = (path: string): boolean => !isRemote(path);
  call.use("scan", paths.slice(0, -1).filter(isLocal), { except: values("exclude") });
  call.use("write", paths.slice(-1).filter(isLocal));
}

function gh(call: Invocation): void {
  const valued = "X method H header R repo t title b body F body-file f field raw-field input q jq";
  const { operands, values, has } = parseOptions(call.args, valued);
  if (operands[1] === "new") call.treatAs(["gh", operands[0]!, "create"]);
  const posts = values("X method")[0]?.toUpperCase() === "POST" ||
    (!has("X method") && has("f F field raw-field input"));
  if (operands[0] === "api" && posts && /\/pulls\/?$/.test(operands[1] ?? "")) call.treatAs(["gh", "pr", "create"]);
  call.use("read", values("F body-file input").flatMap(pathsIn));
  const isText = (index: number): boolean => /^-[tbq]$/.test(call.args[index - 1] ?? "");
  if (operands[0] !== "search") judgeUnlisted({ ...call, args: call.args.filter((_, index) => !isText(index)) });
}

export const NETWORK_PROGRAMS: ProgramModels = {
  curl,
  wget,
  gh,
  "sftp ftp lftp"(call): void {
    judgeUnlisted(call);
    for (const [, path] of call.input().matchAll(/^[^\S\r\n\u2028\u2029]*m?put +(?:-\w+ +)*(\S+)/gm)) {
      call.use("scan", path!);
    }
  },
  "aws gsutil gcloud rclone azcopy docker podman kubectl": storage,
};
