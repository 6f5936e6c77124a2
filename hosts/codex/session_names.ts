/** Codex keeps the names of sessions outside their rollouts, in a file with a line for each renaming. @module */
import { ifAccessible, stat } from "../../home/disk.ts";
import { fileStamp } from "../../home/file_stamp.ts";
import { textIn } from "../../home/json.ts";
import { readJsonLines } from "../common/jsonl.ts";
import { hostFolder } from "../manifest.ts";
import { CODEX } from "./manifest.ts";

/** An import asks for thousands of names, so the file is read again only when it has changed. */
let cached = { stamp: 0, names: new Map<unknown, string | undefined>() };

/** The latest name of a session, if it has one. */
export function sessionName(session: string): string | undefined {
  const path = `${hostFolder(CODEX)}/${CODEX.user.sessionNames}`;
  return ifAccessible(() => {
    const stamp = fileStamp(stat(path));
    if (stamp !== cached.stamp) {
      using file = Deno.openSync(path);
      cached = { stamp, names: new Map(readJsonLines(file).map(({ row }) => [row?.id, textIn(row?.thread_name)])) };
    }
    return cached.names.get(session);
  });
}
