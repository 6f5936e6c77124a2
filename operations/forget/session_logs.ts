import { readIfText } from "../../home/derived_files.ts";
import { listFiles } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import type { Change } from "../../knowledge/transaction.ts";
import { LAYOUT } from "../../home/layout.ts";

/** The changes that take the events which name a session out of the logs. */
export function sessionLogChanges(home: Home, id: string): Change[] {
  const namesIt = new RegExp(`(?<![\\w])${RegExp.escape(id)}(?![\\w-])`);
  return listFiles(home, LAYOUT.logs, "").flatMap((path) => {
    const before = readIfText(home, path);
    const after = before?.split("\n").filter((line) => !namesIt.test(line)).join("\n");
    return after === before ? [] : [{ path, before, after }];
  });
}
