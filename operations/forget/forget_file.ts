/** Forgets a whole session, note, lesson, page or report. @module */
import { relative } from "path";
import { isConflictCopy, originalOf } from "../../home/conflict_copy.ts";
import { readIfText } from "../../home/derived_files.ts";
import { ifAccessible, isWithin, realPath, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { listFiles, removeFile, writeText } from "../../home/files.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import { parseLeniently } from "../../home/frontmatter.ts";
import type { Home } from "../../home/home.ts";
import { isDerived, LAYOUT } from "../../home/layout.ts";
import { typedPath } from "../../home/places.ts";
import { counted } from "../../home/text.ts";
import { HOST_NAMES } from "../../hosts/mod.ts";
import { markForgetRecordsSeen } from "../../knowledge/forgotten_elsewhere.ts";
import { RETIRED_FOLDER } from "../../knowledge/lessons/read.ts";
import { withKnowledgeLock } from "../../knowledge/transaction.ts";
import { forgetTrace } from "../../packs/search/trace/timeline.ts";
import type { Call } from "../../policy/action.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { catchUp } from "../../sessions/capture/catch_up.ts";
import { endedAt, findSession, forgetSession, type Session } from "../../sessions/mod.ts";
import { parseHeader } from "../../sessions/parse.ts";
import { loadTasks } from "../../tasks/index/task_index.ts";
import { conflictPrefix, CONFLICTS } from "../history/state.ts";
import { readSearchable } from "./appearances.ts";
import { type DeletionPlan, planFile, planSession } from "./deletion_plan.ts";
import { applyDeletion } from "./deletion_records.ts";
import { rememberForgottenNote } from "./forgotten_notes.ts";
import { rebuildDerived } from "./rebuild_derived.ts";
import { confirmPlan, type ForgetResult, remains } from "./result.ts";
import { listHomeFiles, type Remark, withoutDenyRules } from "./searched_files.ts";

/** Holds a fingerprint of what is being forgotten, until the derived files no longer show it. */
const UNFINISHED = `${LAYOUT.local}/unfinished-forget`;

/** Runs a deletion and then remakes the derived files. If it is killed in between, `forgetNamed` finishes it. */
function deleteAndRebuild(name: string, call: Call, work: (home: Home) => Promise<void>): Promise<void> {
  const home = withoutDenyRules(call.home);
  return withKnowledgeLock(home, async () => {
    writeText(home, UNFINISHED, fingerprint(name));
    await work(home);
    markForgetRecordsSeen(home);
    await rebuildDerived(call.home);
    removeFile(home, UNFINISHED);
  });
}

function plannedFiles({ changes }: Pick<DeletionPlan, "changes">): ForgetResult["files"] {
  return changes.map(({ path, after }) => ({ path, action: after === undefined ? "delete" : "edit" }));
}

function remarksOn(home: Home, { changes, review }: Pick<DeletionPlan, "changes" | "review">, what: string): Remark[] {
  const changed = changes.map(({ path }) => path);
  return [
    ...otherVersions(home, changed).filter((path) => !changed.includes(path) && !path.startsWith(".state/"))
      .map((path) => ({ path, why: `is another version of a file that drew on the ${what}, and stays` })),
    ...review.map((path) => ({ path, why: `drew on the ${what}, and a line reworded since then stays` })),
    ...changes.filter(({ path, after }) => path.startsWith(`${RETIRED_FOLDER}/`) && after !== undefined)
      .map(({ path }) => ({ path, why: "was replaced by a lesson that goes: save it again if it should hold" })),
  ];
}

/** The other versions of these files that a sync tool or a merge has left. */
function otherVersions(home: Home, paths: string[]): string[] {
  const prefixes = paths.map(conflictPrefix);
  return listHomeFiles(home).editable.filter((path) =>
    prefixes.some((prefix) => path.startsWith(prefix)) ||
    (paths.includes(originalOf(path) ?? "") && isConflictCopy(`${home.root}/${path}`))
  );
}

/** The notes and lessons saved while a session ran. They do not name their session, so their time is the only clue. */
function savedDuring(home: Home, session: Session): string[] {
  const minute = (text: string): string => text.slice(0, 16).replace(/\D/g, "").slice(0, 12);
  return [LAYOUT.inbox, LAYOUT.lessons].flatMap((folder) => listFiles(home, folder)).filter((path) => {
    const saved = minute(path.slice(path.lastIndexOf("/") + 1));
    return saved >= minute(session.started) && saved <= minute(endedAt(session));
  });
}

/** The tasks that a session may have created. A task has only the day of that. */
async function tasksCreatedDuring(home: HomeWithPolicy, session: Session): Promise<string[]> {
  const [first, last] = [session.started.slice(0, 10), endedAt(session).slice(0, 10)];
  return (await loadTasks(home)).tasks.filter(({ created }) => created && created >= first && created <= last)
    .map(({ path }) => path);
}

/** The files with this session's header. Sync tools and editors give their copies names of all kinds. */
function copiesOf(home: Home, { host, id }: Session, paths: string[]): string[] {
  return paths.filter((path) => {
    if (!isWithin(path, LAYOUT.sessions) && !path.includes(id)) return false;
    const header = parseHeader(readSearchable(home, path).text, path);
    return header?.id === id && header.host === host;
  });
}

async function forgetWholeSession(
  name: string,
  session: Session,
  isDryRun: boolean,
  call: Call,
): Promise<ForgetResult> {
  const home = withoutDenyRules(call.home);
  const { editable, others } = listHomeFiles(home);
  const copies = [...new Set([session.path, ...copiesOf(home, session, editable)])];
  // A copy with another name may have been compiled as a source of its own.
  const planned = copies.map((path) => planSession(home, { ...session, path }));
  const plan = { changes: planned.flatMap(({ changes }) => changes), review: planned.flatMap(({ review }) => review) };
  const all = [...copies.map((path) => ({ path, action: "delete" }) as const), ...plannedFiles(plan)];
  const files = [...new Map(all.map((file) => [file.path, file])).values()];
  const heading = `Session ${session.id} of ${session.started.slice(0, 10)}, with ${
    counted(session.turns.length, "turn")
  }, goes with what was compiled from it:`;
  const planRemarks = remarksOn(home, plan, "session");
  const outcome = await confirmPlan(heading, files, isDryRun, call);
  if (outcome === "forgotten") {
    await deleteAndRebuild(name, call, async () => {
      // The session's files are removed after what was made from them, so that an interrupted run can be repeated.
      for (const path of copies) applyDeletion(home, planSession(home, { ...session, path }));
      await forgetTrace(home, session.id);
      for (const path of copies.toReversed()) await forgetSession(home, { ...session, path });
    });
  }
  const elsewhere = copiesOf(home, session, others);
  const remarks = [
    ...planRemarks,
    ...savedDuring(home, session).map((path) => ({ path, why: "was saved while the session ran, and stays" })),
    ...(await tasksCreatedDuring(call.home, session))
      .map((path) => ({ path, why: "was created on a day of the session, and stays" })),
    ...elsewhere.map((path) => ({ path, why: "is a copy of the session, where Kevin does not delete" })),
  ];
  const review = [...new Map(remarks.map((remark) => [remark.path, remark])).values()];
  const hosts = HOST_NAMES.filter((host) => host === session.host);
  return { outcome, files, review, left: elsewhere.length, remains: remains(home, hosts) };
}

/** Forgets the note, lesson, page or report at a path in the home. `name` is how the user gave it. */
export async function forgetFile(path: string, isDryRun: boolean, call: Call, name = path): Promise<ForgetResult> {
  const home = withoutDenyRules(call.home);
  const isMemory = [LAYOUT.knowledge, LAYOUT.reports].some((folder) => isWithin(path, folder));
  if (!isMemory || isDerived(path) || path === LAYOUT.memory) {
    throw new KevinError(
      `Cannot forget ${path}: it is not a note, lesson, page or report. To take text out of it, forget that string.`,
    );
  }
  const copies = otherVersions(home, [path]);
  const plan = planFile(home, path, copies);
  const planRemarks = remarksOn(home, plan, "file");
  const { fields, body } = parseLeniently(readIfText(home, path) ?? "", path);
  const sources = [fields.sources, fields.source].flat()
    .filter((source) =>
      typeof source === "string" && isWithin(source, LAYOUT.knowledge) && stat(`${home.root}/${source}`)
    );
  const files = plannedFiles(plan);
  const outcome = await confirmPlan(
    `${path} goes, with what was compiled from it and the links to it:`,
    files,
    isDryRun,
    call,
  );
  if (outcome === "forgotten") {
    await deleteAndRebuild(name, call, async () => {
      await rememberForgottenNote(home, body);
      // The plan can change only the folders that tools may write in, and these go first so that a run can be repeated.
      const { merged = [], synced = [] } = Object.groupBy(
        copies,
        (copy) => isWithin(copy, CONFLICTS) ? "merged" : "synced",
      );
      for (const copy of merged) Deno.removeSync(`${home.root}/${copy}`);
      applyDeletion(home, planFile(home, path, synced));
    });
  }
  const review = [
    ...planRemarks,
    ...sources.map((source) => ({ path: String(source), why: "is what the file was made from, and stays" })),
  ];
  return { outcome, files, review, remains: remains(home) };
}

/** The file in the home that a path names, from the working folder or from the home's root. */
function fileNamed({ root }: Home, name: string): string | undefined {
  return [typedPath(name), `${root}/${name}`].filter((path) => ifAccessible(() => stat(path))?.isFile)
    .map((path) => relative(root, realPath(path))).find((path) => !path.startsWith("../"));
}

/** Forgets the session or the file that `name` stands for. */
export async function forgetNamed(name: string, isDryRun: boolean, call: Call): Promise<ForgetResult> {
  const home = withoutDenyRules(call.home);
  const path = fileNamed(home, name);
  const header = path === undefined ? undefined : parseHeader(readSearchable(home, path).text, path);
  if (path !== undefined && !header) return await forgetFile(path, isDryRun, call, name);
  // Capture the session's latest turns first. Otherwise they would not be recorded as forgotten, and a fork of the
  // session would bring them back.
  await catchUp(call.home);
  let session: Session;
  try {
    session = findSession(home, header ? `${header.host}:${header.id}` : name);
  } catch (error) {
    if (!(error instanceof KevinError)) throw error;
    if (readIfText(home, UNFINISHED) === fingerprint(name) && !isDryRun) {
      await deleteAndRebuild(name, call, () => Promise.resolve());
      return { outcome: "forgotten", files: [], review: [], remains: remains(home) };
    }
    const problem = name.includes("/") ? `Cannot forget ${name}: the home has no such file.` : error.message;
    throw new KevinError(`${problem} To forget words, run \`kevin forget\` alone, and type them when it asks.`);
  }
  return await forgetWholeSession(name, session, isDryRun, call);
}
