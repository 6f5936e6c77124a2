/** The session-start hook captures missed turns, then builds the model's context and the user's banner. @module */
import { withDeadline } from "../../home/deadline.ts";
import { type Home, readMarker, requireKnownFormat } from "../../home/home.ts";
import { DEFAULT_AGENT, now, readAgent, timeZoneWarning } from "../../home/identity.ts";
import { IDENTITY_STACK } from "../../home/layout.ts";
import { leaveToServer, markLeftWorkDone, workLeftSince } from "../../home/left_work.ts";
import { userHome } from "../../home/places.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { clip } from "../../home/text.ts";
import type { Briefing, BriefingSource, StartingSession } from "../../hosts/briefing.ts";
import { accountAtStart } from "../../hosts/claude/account_at_start.ts";
import type { StartRequest } from "../../hosts/hooks.ts";
import { type HostName, HOSTS } from "../../hosts/mod.ts";
import { knowledgeAtStart } from "../../knowledge/at_start.ts";
import { hasEnabledPacks } from "../../packs/enabled.ts";
import { homeWithPolicy } from "../../policy/open_home.ts";
import { buildPolicy, readPolicy } from "../../policy/policy.ts";
import type { CatchUpResult } from "../../sessions/capture/catch_up.ts";
import { isInNestedHome, realFolder } from "../../sessions/capture/launch_folder.ts";
import { isCaughtUp, readWatchList } from "../../sessions/capture/watch_list.ts";
import { handoff } from "../../sessions/handoff.ts";
import { CANDIDATES, chooseForHandoff } from "../../sessions/handoff_choice.ts";
import { hookErrorMessage, reportFailure, takeNewFailures } from "../../sessions/hook_failures.ts";
import { recentPaths } from "../../sessions/recent.ts";
import { wiringAtStart } from "../../setup/at_start.ts";
import { interviewAtStart } from "../../setup/interview.ts";
import { tasksAtStart } from "../../tasks/at_start.ts";
import { historyAtStart } from "../history/at_start.ts";
import { noticesAtStart } from "../notices/at_start.ts";
import { banner, dateLine } from "./banner.ts";
import { cachedRedactor } from "./cached_redactor.ts";
import { fitFiles, readHomeFile } from "./home_files.ts";
import { skippedInstructionFiles } from "./instruction_files.ts";
import { clearLateNotice } from "./late_notice.ts";
import { redactionAtStart } from "./redaction.ts";

async function packsAtStart({ home }: StartingSession): Promise<Briefing> {
  if (!hasEnabledPacks(home.policy)) return {};
  const { enabledPacks } = await import("../../packs/mod.ts");
  return { context: enabledPacks(home.policy).flatMap((pack) => pack.context?.(home) ?? []).join("\n\n") };
}

/** The parts of the context, each with its maximum length in characters. The lessons fit themselves to the host. */
const PARTS: [part: BriefingSource, maxLength: number][] = [
  [wiringAtStart, 400],
  [accountAtStart, 400],
  [noticesAtStart, 400],
  [redactionAtStart, 0],
  [historyAtStart, 1300],
  [packsAtStart, 300],
  [knowledgeAtStart, Infinity],
  [tasksAtStart, 1300],
  [interviewAtStart, 500],
];
const linkedFolder = (): Promise<typeof import("./linked_folder.ts")> => import("./linked_folder.ts");

/** The same for a session in a linked folder. */
const LINKED_PARTS: typeof PARTS = [
  [async (start) => (await linkedFolder()).userAtStart(start), 1500],
  [historyAtStart, 1300],
  [knowledgeAtStart, Infinity],
  [async (start) => (await linkedFolder()).projectTasksAtStart(start), 1300],
];
const MAX_MANUAL_LENGTH = 65_536;
/** How long the catch-up may take, and then each part. What is left is the server's. */
const DEADLINE_MS = { catchUp: 1000, part: 400 };
/** When no server has done for this long what a start left to it, the next start does it. */
const OVERDUE_MS = 10 * 60_000;
const STILL_CAPTURING =
  "Some earlier sessions are still being captured, so the history here may lack the latest turns.";
const HANDOFF_LENGTH = { min: 1500, max: 5000, linked: 2500 };

/** Runs one step of the session start. A failure is recorded for the banner, and the other steps still run. */
type Attempt = <T>(step: () => T | Promise<T>) => Promise<T | undefined>;

async function catchUpAtStart(home: Home, checksAll: boolean): Promise<CatchUpResult | undefined> {
  const list = checksAll ? undefined : readWatchList(home);
  if (list?.isLarge) leaveToServer(home);
  if (list && isCaughtUp(home, list)) return undefined;
  const { catchUp } = await import("../../sessions/capture/catch_up.ts");
  const result = await withDeadline(
    DEADLINE_MS.catchUp,
    () => catchUp(home, Infinity, list?.isLarge ? list : undefined),
  );
  if (!result.isComplete) leaveToServer(home);
  return result;
}

async function buildContext(
  start: StartingSession,
  request: StartRequest,
  briefings: Briefing[],
  redact: Redact,
  attempt: Attempt,
): Promise<string> {
  const { home, host } = start;
  const { title, contextLimit, unloadedFiles, advice } = HOSTS[host];
  const opening = `You are running in ${title}. Your home is ${home.root}.\n${dateLine(start.now)}`;
  const parts = [...briefings.map(({ context }) => context ?? ""), ...advice ? [advice.network] : []];
  const files = [];
  const folder = realFolder(request.folder ?? "/", home.root);
  const isInSubfolder = folder.startsWith(`${home.root}/`);
  const manuals = await attempt(() => skippedInstructionFiles(home, HOSTS[host], folder)) ?? [];
  const unloaded = isInSubfolder ? unloadedFiles.inSubfolder : unloadedFiles.atRoot;
  for (const path of unloaded.toSpliced(IDENTITY_STACK.length, 0, ...manuals)) {
    const text = await attempt(() => readHomeFile(home, path, redact));
    if (text) files.push({ path, text, maxLength: manuals.includes(path) ? MAX_MANUAL_LENGTH : undefined });
  }
  const sessions = await attempt(() => chooseForHandoff(home, recentPaths(home, CANDIDATES), request)) ?? [];
  const room = contextLimit - [opening, ...parts, "", ""].join("\n\n").length;
  const shown = fitFiles(home.root, files, room - (sessions.length > 0 ? HANDOFF_LENGTH.min : 0));
  const history = await handoff(sessions, Math.min(HANDOFF_LENGTH.max, room - shown.length), redact);
  return clip([opening, shown, history, ...parts].filter(Boolean).join("\n\n"), contextLimit);
}

/** The context in a linked folder. It is kept short, because the session is about the user's own work. */
async function buildLinkedContext(
  start: StartingSession,
  request: StartRequest,
  briefings: Briefing[],
  redact: Redact,
  attempt: Attempt,
): Promise<string> {
  const { linkedOpening, recentProjectPaths, skippedInstructions } = await linkedFolder();
  const { home, project } = start;
  const sessions =
    await attempt(() =>
      chooseForHandoff(home, recentProjectPaths(home, project!, CANDIDATES), { ...request, project })
    ) ?? [];
  const parts = [
    `${linkedOpening(start)}\n${dateLine(start.now)}`,
    ...briefings.map(({ context }) => context),
    await handoff(sessions, HANDOFF_LENGTH.linked, redact),
    await attempt(() => redact(skippedInstructions(start, realFolder(request.folder ?? "/", start.home.root)))),
  ];
  return clip(parts.filter(Boolean).join("\n\n"), HOSTS[start.host].contextLimit);
}

/** Gathers each part's briefing, and builds the context from them. */
async function brief(
  start: StartingSession,
  request: StartRequest,
  redact: Redact,
  attempt: Attempt,
  isCapturing = false,
): Promise<{ text: string; briefings: Briefing[] }> {
  const { project } = start;
  const briefings: Briefing[] = isCapturing ? [{ context: STILL_CAPTURING }] : [];
  for (const [part, maxLength] of project ? LINKED_PARTS : PARTS) {
    const briefing = await attempt(() =>
      start.isPreview ? part(start) : withDeadline(DEADLINE_MS.part, () => part(start))
    );
    briefings.push({ ...briefing, context: clip(briefing?.context ?? "", maxLength) });
  }
  const text = await (project ? buildLinkedContext : buildContext)(start, request, briefings, redact, attempt);
  return { text, briefings };
}

/** The context that a session would get if it started in a folder now. It captures nothing, and marks nothing as shown. */
export async function previewContext(
  { home, host, project }: Omit<StartingSession, "now">,
  folder: string,
): Promise<string> {
  const attempt: Attempt = (step) => Promise.try(step).catch(() => undefined);
  const time = await attempt(() => now(home)) ?? Temporal.Now.zonedDateTimeISO();
  const { redact } = cachedRedactor(home, () => {});
  return (await brief({ home, host, project, now: time, isPreview: true }, { folder }, redact, attempt)).text;
}

/** The context and the banner for a session that is starting, or `undefined` when it is another home's. */
export async function onStart(
  root: string,
  host: HostName,
  request: StartRequest,
  problems: string[],
  project?: string,
): Promise<{ context: string; banner: string } | undefined> {
  if (request.folder && isInNestedHome(request.folder, root)) return undefined;
  const attempt: Attempt = async (step) => {
    try {
      return await step();
    } catch (error) {
      problems.push(hookErrorMessage(error));
    }
  };
  const marker = await attempt(() => readMarker(root));
  if (marker) requireKnownFormat(root, marker);
  const policy = await attempt(() => readPolicy(root));
  const home = homeWithPolicy(policy ?? buildPolicy([], { home: root, userHome: userHome() }));
  const checksAll = Math.abs(Date.now() - (workLeftSince(home) ?? Date.now())) > OVERDUE_MS;
  if (checksAll) markLeftWorkDone(home);
  clearLateNotice(home);
  if (project && request.folder) {
    const folder = realFolder(request.folder, root);
    await attempt(async () => (await linkedFolder()).recordWorktreeLaunch(home, folder, project));
  }
  const caughtUp = await attempt(() => catchUpAtStart(home, checksAll));
  problems.push(...caughtUp?.problems ?? []);
  const start = {
    home,
    host,
    project,
    checksAll,
    isHeadless: request.isHeadless,
    now: await attempt(() => now(home)) ?? Temporal.Now.zonedDateTimeISO(),
  };
  const { redact, save } = cachedRedactor(home, (error) => problems.push(hookErrorMessage(error)));
  const { text, briefings } = await brief(start, request, redact, attempt, caughtUp?.isComplete === false);
  const agent = await attempt(() => readAgent(home)) ?? DEFAULT_AGENT;
  const zoneWarning = await attempt(() => timeZoneWarning(home));
  const earlier = await attempt(() => request.isHeadless ? [] : takeNewFailures(home)) ?? [];
  const failures = earlier.map(({ message }) => message);
  const isShown = request.isHeadless ? undefined : true;
  for (const problem of new Set(problems)) failures.push(await reportFailure(home, "session-start", problem, isShown));
  const lines = briefings.flatMap((briefing) => briefing.banner ?? []);
  const shown = await redact(banner({ agent, project, now: start.now, caughtUp, failures, zoneWarning, lines }));
  save();
  return { context: text, banner: shown };
}
