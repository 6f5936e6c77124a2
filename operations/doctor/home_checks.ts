/** The doctor's checks of the home's own files. @module */
import { join } from "path";
import { entries, isWithin, stat } from "../../home/disk.ts";
import { bareHome, readMarker } from "../../home/home.ts";
import { timeZoneWarning } from "../../home/identity.ts";
import { LAYOUT } from "../../home/layout.ts";
import { isCredential } from "../../home/redaction/credential.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { runProgram } from "../../home/run_program.ts";
import { unreadableSecretLines } from "../../home/secrets.ts";
import { counted, shellWord } from "../../home/text.ts";
import { compareVersions, VERSION } from "../../home/version.ts";
import { finding } from "../../hosts/checkup.ts";
import { hasMisplacedToken } from "../../hosts/claude/misplaced_token.ts";
import { MANIFESTS } from "../../hosts/mod.ts";
import { unreadableDocuments } from "../../knowledge/lint/unreadable.ts";
import type { ToolSummary } from "../../policy/action.ts";
import { ENV_FILES } from "../../policy/built_in_rules.ts";
import { openHome } from "../../policy/open_home.ts";
import { covers } from "../../policy/path_rule.ts";
import { buildPolicy, pathDenial } from "../../policy/policy.ts";
import { ignoredFileWarnings } from "../../policy/settings_faults.ts";
import { unmatchedRuleWarnings } from "../../policy/unmatched_rules.ts";
import { catchUp, uncapturedSessions } from "../../sessions/capture/catch_up.ts";
import { takeNewFailures } from "../../sessions/hook_failures.ts";
import { findHosts } from "../../setup/programs.ts";
import { applyPlan } from "../../setup/reconciler/apply.ts";
import { planHome } from "../../setup/reconciler/plan_home.ts";
import { stepsOf } from "../../setup/reconciler/steps.ts";
import { userSettings } from "../../setup/reconciler/user_settings.ts";
import { findCollisions, findUnreadable } from "../../tasks/edit/repair.ts";
import { describeUnreadable } from "../../tasks/task.ts";
import { findCopies } from "../history/repair/find_copies.ts";
import { renumberTasks } from "../history/repair/renumber.ts";
import { repairHome } from "../history/repair/repair.ts";
import { CONFLICTS, isRepairDue } from "../history/state.ts";
import { type Check, type RepairableFinding, RUN_FIX } from "./check.ts";

function shortList(items: string[]): string {
  return items.slice(0, 6).join(", ") + (items.length > 6 ? ` and ${items.length - 6} more` : "");
}

function checkSettings(root: string, tools: readonly ToolSummary[]): RepairableFinding[] {
  const files = userSettings(root);
  const policy = buildPolicy(files, openHome(root).policy);
  const committed = Object.entries(buildPolicy([files[0]], policy).env).filter(([name, value]) =>
    isCredential(name, value)
  );
  const isEnvOpen = !pathDenial(policy, join(root, "projects/any/.env"), "read");
  return [
    finding("settings", files.flatMap(ignoredFileWarnings).join(" "), "Correct the file."),
    finding(
      "rules",
      unmatchedRuleWarnings(policy, tools.map(({ name }) => name)).join(" "),
      "Correct or remove them.",
      "warn",
    ),
    finding(
      ".env files denied",
      isEnvOpen && "No rule denies .env files.",
      'Add "Read(**/.env)" to permissions.deny, then run `kevin init`.',
    ),
    finding(
      "credentials in settings",
      committed.length > 0 &&
        `${LAYOUT.settings} is committed, and holds ${shortList(committed.map(([name]) => name))}.`,
      "Move them with `kevin secret set`.",
    ),
    finding(
      "account token",
      hasMisplacedToken(root) && `Claude Code ignores the token in ${LAYOUT.localSettings}.`,
      "Run `kevin upgrade`, which moves it.",
    ),
  ];
}

async function checkDrift(root: string, tools: readonly ToolSummary[]): Promise<RepairableFinding[]> {
  const plan = await planHome(root, {
    tools,
    hosts: findHosts([]).map(({ host }) => host),
    makesRepository: true,
    setsMerges: true,
  });
  // These folders are left out, because a clone lacks empty folders and the files planned there are derived.
  const paths = stepsOf(plan).map(({ path }) => path).filter((path) => !/^(knowledge|projects|reports)\//.test(path));
  const lacksMemory = !stat(join(root, LAYOUT.memory));
  const { version } = readMarker(root)!;
  const age = compareVersions(version, VERSION);
  return [
    finding(
      "version",
      age !== 0 && `The home is from Kevin ${version}, and this is ${VERSION}.`,
      age < 0 ? "Run `kevin upgrade`." : "Update Kevin here.",
      "warn",
    ),
    finding(
      "memory index",
      lacksMemory && `${LAYOUT.memory} is missing, so sessions start without it.`,
      `Run \`git restore ${LAYOUT.memory}\`, or \`kevin init\` for an empty one.`,
    ),
    {
      ...finding("drift", paths.length > 0 && `Not as the settings say: ${shortList(paths)}.`, RUN_FIX),
      repair: () => applyPlan(plan),
    },
  ];
}

function checkStore(root: string): RepairableFinding[] {
  return [finding("secret store", unreadableSecretLines(bareHome(root)), 'Write each as NAME="value".')];
}

function checkFileModes(root: string): RepairableFinding[] {
  const store = join(root, LAYOUT.secrets);
  const paths = [store, ...entries(store).map(({ name }) => join(store, name))];
  const open = paths.filter((path) => ((stat(path)?.mode ?? 0) & 0o077) !== 0);
  const problem = open.length > 0 &&
    `Other users have access to ${shortList(open.map((path) => path.slice(root.length + 1)))}.`;
  const repair = (): void => open.forEach((path) => Deno.chmodSync(path, stat(path)!.mode! & 0o700));
  return [{ ...finding("file modes", problem, RUN_FIX), repair }];
}

async function checkTrackedSecrets(root: string): Promise<RepairableFinding[]> {
  // Git's config could run a program in two ways here: as a file monitor, or to fetch a partial clone's objects.
  const env = { GIT_ALLOW_PROTOCOL: "none", GIT_NO_LAZY_FETCH: "1" };
  const { stdout } = await runProgram(["git", "-c", "core.fsmonitor=", "ls-files", "-z"], { cwd: root, env });
  const tracked = stdout.split("\0").filter((path) =>
    isWithin(path, LAYOUT.secrets) || MANIFESTS.some(({ mayHoldKeys }) => mayHoldKeys.includes(path)) ||
    ENV_FILES.some((pattern) => covers({ base: root, ...pattern }, join(root, path)))
  );
  const fix = `Run \`git rm --cached -- ${
    tracked.map(shellWord).join(" ")
  }\` and commit. Git's history keeps them, so replace any key.`;
  return [finding("secrets in git", tracked.length > 0 && `Git tracks ${shortList(tracked)}.`, fix)];
}

/**
 * Checks for `.git/commondir`, which redirects git to another config. Git creates that file only for a linked worktree,
 * whose `.git` is not a folder. Under an older Kevin, a script could create it.
 */
function checkGitFolder(root: string): RepairableFinding[] {
  const problem = stat(join(root, ".git/commondir")) &&
    ".git/commondir makes git take its config and hooks from another folder, which the agent may be able to write.";
  return [finding("git folder", problem, "Unless you made that file, delete it before you run git here.")];
}

function checkSessions(root: string): RepairableFinding[] {
  const home = openHome(root);
  const missed = uncapturedSessions(home).length;
  return [
    {
      ...finding(
        "uncaptured sessions",
        missed > 0 && `Turns are missing from ${counted(missed, "session")}.`,
        RUN_FIX,
        "warn",
      ),
      repair: () => catchUp(home, Infinity),
    },
  ];
}

function checkHookFailures(root: string): RepairableFinding[] {
  const failures = takeNewFailures(openHome(root)).map(({ hook, message }) => `${hook}: ${message}`);
  return [finding("hook failures", failures.slice(-3).join(" "), `See ${LAYOUT.logs}/failures.jsonl.`, "warn")];
}

function checkTimeZone(root: string): RepairableFinding[] {
  return [finding("time zone", timeZoneWarning(openHome(root)), `Correct it in ${LAYOUT.user}.`, "warn")];
}

async function checkDocuments(root: string): Promise<RepairableFinding[]> {
  const home = openHome(root);
  const problems = await (await loadRedactor(home, "show"))(unreadableDocuments(home).slice(0, 6).join(" "));
  return [finding("documents", problems, "Correct those files.", "warn")];
}

function checkMerges(root: string): RepairableFinding[] {
  const home = openHome(root);
  const found = findCopies(home);
  const copies = found.filter(({ isMergeable }) => isMergeable).map(({ path }) => path);
  const repair = async (): Promise<string> => (await repairHome(home)).join(" ");
  const others = [
    ...entries(join(root, CONFLICTS)).map(({ name }) => `${CONFLICTS}/${name}`),
    ...found.filter(({ isMergeable }) => !isMergeable).map(({ path }) => path),
  ];
  return [
    {
      ...finding("conflict copies", copies.length > 0 && `A sync tool left ${shortList(copies)}.`, RUN_FIX, "warn"),
      repair,
    },
    {
      ...finding("repair after a pull", isRepairDue(root) && "The last pull has not been checked.", RUN_FIX, "warn"),
      repair,
    },
    finding(
      "unmerged versions",
      others.length > 0 && `Not merged: ${shortList(others)}.`,
      "Take what you want from each, then delete it.",
      "warn",
    ),
  ];
}

async function checkTasks(root: string): Promise<RepairableFinding[]> {
  const home = openHome(root);
  const ids = (await findCollisions(home)).map(({ id }) => id);
  const repair = async (): Promise<string> =>
    (await renumberTasks(home)).map(({ path, says }) => `${path} ${says}.`).join(" ");
  return [
    { ...finding("task ids", ids.length > 0 && `Used more than once: ${shortList(ids)}.`, RUN_FIX), repair },
    finding(
      "task files",
      (await findUnreadable(home)).slice(0, 6).map(describeUnreadable).join(" "),
      "Correct those lines.",
      "warn",
    ),
  ];
}

/** The checks of a home's files, in the order in which to repair them. */
export function homeChecks(root: string, tools: readonly ToolSummary[]): Check[] {
  const checks = {
    settings: checkSettings,
    "file modes": checkFileModes,
    "secret store": checkStore,
    drift: checkDrift,
    "git folder": checkGitFolder,
    "secrets in git": checkTrackedSecrets,
    sessions: checkSessions,
    "hook failures": checkHookFailures,
    "time zone": checkTimeZone,
    documents: checkDocuments,
    merges: checkMerges,
    tasks: checkTasks,
  };
  return Object.entries(checks).map(([name, check]) => ({ name, run: () => check(root, tools) }));
}
