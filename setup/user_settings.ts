/** Keeps the entries that a home's hosts need in the user's own JSON files, and takes them back. @module */
import { dirname, join } from "path";
import { readJson } from "../home/derived_files.ts";
import { entries, ifPresent, isFileError, readFile, realPath, replaceFile } from "../home/disk.ts";
import { KevinError, messageOf } from "../home/error.ts";
import { bareHome } from "../home/home.ts";
import { type JsonObject, parseObject } from "../home/json.ts";
import { LAYOUT } from "../home/layout.ts";
import { canonicalJson, entriesOf, fromEntries, hasEntry } from "../home/merge/entries.ts";
import { editJsonText } from "../home/merge/json_text.ts";
import { type MergeHistory, mergeSettings } from "../home/merge/settings.ts";
import { type HostName, HOSTS } from "../hosts/mod.ts";
import { WIRINGS } from "../hosts/wirings.ts";
import type { TrustPlan } from "./folder_trust.ts";
import { launchedHomesIn } from "./launch/launch_folder.ts";

const RECORD = `${LAYOUT.local}/user-settings.json`;

/** What was applied to each file for the home at `root`, and which of that the user had written before. */
interface Applied {
  root: string;
  files: Record<string, { applied: JsonObject; own: JsonObject }>;
}

/** One file's new text, or `undefined` if it is left with nothing, and its new record. */
interface Change {
  path: string;
  text: string | undefined;
  isChanged: boolean;
  record: Applied["files"][string];
}

/** The record of a home. A copy starts with none, since the entries in its record still serve the original. */
function readApplied(root: string): Applied["files"] {
  const { root: recorded = root, files = {} } = readJson<Partial<Applied>>(bareHome(root), RECORD) ?? {};
  return recorded === root || readFile(join(recorded, RECORD)) === undefined ? files : {};
}

/**
 * A file's record, allowing for the entries that other homes have added. One of those is not the user's own, and it stays
 * for as long as another home needs it.
 */
function historyOf(path: string, last: Applied["files"], others: Applied["files"][], wanted: JsonObject): MergeHistory {
  const { applied = {}, own = {} } = last[path] ?? {};
  const shared = others.flatMap(({ [path]: other }) =>
    other ? entriesOf(other.applied).filter((entry) => !hasEntry(other.own, entry)) : []
  );
  return {
    applied,
    interrupted: fromEntries(shared.filter((entry) => hasEntry(wanted, entry))),
    own: fromEntries([...entriesOf(own), ...shared.filter((entry) => !hasEntry(wanted, entry))]),
  };
}

/** Throws if a file cannot be read or parsed. */
function changesFor(root: string, hosts: HostName[]): Change[] {
  const last = readApplied(root);
  const others = launchedHomesIn("/").filter((other) => other !== root).map(readApplied);
  const wanted = new Map(
    hosts.flatMap((host) => WIRINGS[host].userSettings?.(root) ?? []).map(({ path, entries }) => [path, entries]),
  );
  // What is no longer wanted goes first, in the reverse of the order in which it came.
  const paths = [...Object.keys(last).filter((path) => !wanted.has(path)).reverse(), ...wanted.keys()];
  return paths.map((path) => {
    const before = readFile(path) ?? "";
    const [actual, history] = [parseObject(before, path), historyOf(path, last, others, wanted.get(path) ?? {})];
    const { value, applied, own } = mergeSettings(actual, { enforced: wanted.get(path) }, history, path);
    const text = editJsonText(before, value);
    const isChanged = canonicalJson(value) !== canonicalJson(actual);
    return { path, text: /^\s*(\{\s*\})?\s*$/.test(text) ? undefined : text, isChanged, record: { applied, own } };
  });
}

function applyChanges(root: string, changes: Change[]): void {
  const kept = changes.filter(({ record }) => Object.keys(record.applied).length > 0);
  const applied: Applied = { root, files: Object.fromEntries(kept.map(({ path, record }) => [path, record])) };
  for (const { path, text } of changes.filter(({ isChanged }) => isChanged)) {
    if (text !== undefined || realPath(path) !== path) replaceFile(realPath(path), text ?? "{}\n");
    else {
      Deno.removeSync(path);
      if (entries(dirname(path)).length === 0) Deno.removeSync(dirname(path));
    }
  }
  if (kept.length > 0) replaceFile(join(root, RECORD), `${JSON.stringify(applied, null, 2)}\n`);
  else ifPresent(() => Deno.removeSync(join(root, RECORD)));
}

/** Runs a step on the user's files, and returns the reason if one cannot be read, parsed or written. */
function problemsOf(step: () => void): string[] {
  try {
    step();
    return [];
  } catch (error) {
    if (!(error instanceof KevinError || isFileError(error))) throw error;
    return [`A host's own settings are left as they are, so it may not load Kevin. ${messageOf(error)}`];
  }
}

/** Plans to give the user's files what these hosts need for a home, and no more. With no host, it takes all back. */
export function planUserSettings(root: string, hosts: HostName[]): TrustPlan {
  const lines: string[] = [];
  const notes = problemsOf(() => {
    const changed = changesFor(root, hosts).filter(({ isChanged }) => isChanged).map(({ path }) => path);
    const purposes = new Map(hosts.flatMap((host) =>
      (WIRINGS[host].userSettings?.(root) ?? []).map((
        { path, purpose = "trusts this folder and loads Kevin in it alone" },
      ) => [path, `${HOSTS[host].title} ${purpose}`])
    ));
    for (const [purpose, paths] of Map.groupBy(changed, (path) => purposes.get(path))) {
      const list = paths.join(", ");
      lines.push(purpose ? `  update  ${list}, so that ${purpose}` : `  remove  this home's entries from ${list}`);
    }
  });
  // The entries can depend on the home's wiring, so they are worked out again once that is written.
  return { lines, notes, apply: () => Promise.resolve(problemsOf(() => applyChanges(root, changesFor(root, hosts)))) };
}
