import type { Home } from "../../../home/home.ts";
import { readIfText } from "../../../home/knowledge/derived.ts";
import type { Change } from "../../../home/knowledge/transaction.ts";
import { LAYOUT } from "../../../home/layout.ts";
import { holderPaths } from "./holders.ts";

/** The changes that take a session's entries out of the logs and search traces, which have one JSON value a line. */
export function sessionTraces(home: Home, id: string): Change[] {
  const isTrace = (path: string): boolean =>
    [LAYOUT.logs, `${LAYOUT.local}/search`].some((folder) => path.startsWith(`${folder}/`));
  return holderPaths(home).filter(isTrace).flatMap((path) => {
    const before = readIfText(home, path);
    const isItsOwn = new RegExp(`/${RegExp.escape(id)}(?![\\w-])[^/]*$`).test(path);
    const after = isItsOwn
      ? undefined
      : before?.split("\n").filter((line) => !line.includes(JSON.stringify(id))).join("\n");
    return after === before ? [] : [{ path, before, after: after?.trim() ? after : undefined }];
  });
}
