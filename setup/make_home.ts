/** `kevin init` and `kevin setup`: ask, plan, show, confirm, apply. @module */
import { dirname, join } from "path";
import { realPath, stat } from "../home/disk.ts";
import { KevinError, UsageError } from "../home/error.ts";
import { currentTip, gitFolder } from "../home/git/state.ts";
import { bareHome, readMarker } from "../home/home.ts";
import { isTimeZone } from "../home/identity.ts";
import { LAYOUT } from "../home/layout.ts";
import { kevinRoot, stateFolder } from "../home/places.ts";
import { wiredPath } from "../home/spellings.ts";
import { compareVersions, VERSION } from "../home/version.ts";
import { HOST_NAMES, type HostName, HOSTS } from "../hosts/mod.ts";
import { isMachineSearchInstalled, planMachineSearchInstall } from "../packs/search/claude_code/install.ts";
import type { Terminal } from "../policy/action.ts";
import { nextSteps, sandboxWarnings, summariseSteps } from "./explain.ts";
import { planTrust } from "./folder_trust.ts";
import { applyInstall, describeInstall, type InstallPlan, isKevinCommand, planInstall } from "./install.ts";
import { offerLinks } from "./links/offer.ts";
import { applyLinkPlan } from "./links/plan.ts";
import { describeLinkPlan, planRefresh } from "./links/refresh.ts";
import { requireUsableLocation } from "./location.ts";
import { hideFromOtherHomes } from "./other_homes.ts";
import { findHosts, findProgram, pathFolders } from "./programs.ts";
import { applyPlan } from "./reconciler/apply.ts";
import type { Identity } from "./reconciler/committed_files.ts";
import { defaultIdentity, planHome, type PlanOptions } from "./reconciler/plan_home.ts";
import { describeSteps, type PlanStep, stepsOf } from "./reconciler/steps.ts";
import { planServers } from "./servers/review.ts";
import { upgradeHome } from "./upgrade/upgrade_home.ts";
import { readWiringState } from "./wiring_state.ts";

/** What the user asked for. */
interface HomeRequest extends Pick<PlanOptions, "tools"> {
  folder: string;
  /** Whether to install Kevin for the user, and wire the home to that install. */
  installs: boolean;
  /** Whether `--search` was given. Without it, a person at a terminal is asked about machine-wide search. */
  addsSearch: boolean;
  isDryRun: boolean;
  forcedHosts: HostName[];
  identity: Partial<Identity>;
}

/** What was done, or would be. */
export interface HomeResult {
  home: string;
  hosts: HostName[];
  install?: InstallPlan;
  steps: PlanStep[];
  notes: string[];
  outcome: "applied" | "unchanged" | "dry-run" | "declined";
  /** What the user should know, and last the one thing to do now. */
  next: string[];
}

function zoneProblem(zone: string): string | undefined {
  return isTimeZone(zone) ? undefined : `"${zone}" is not a time zone. Use a name such as Europe/Lisbon.`;
}

async function askIdentity(root: string, given: Partial<Identity>, terminal: Terminal): Promise<Identity> {
  const problem = given.timeZone && zoneProblem(given.timeZone);
  if (problem) throw new UsageError(problem);
  const identity = defaultIdentity(Deno.env.get("USER") || undefined);
  const questions: [keyof Identity, string, string][] = [
    ["agent", LAYOUT.identity, "What is the agent's name?"],
    ["emoji", LAYOUT.identity, "And its emoji?"],
    ["user", LAYOUT.user, "What is your name?"],
    ["timeZone", LAYOUT.user, "Your time zone?"],
  ];
  for (const [key, file, question] of questions) {
    if (stat(join(root, file))) continue;
    identity[key] = given[key] ||
      await terminal.ask(question, identity[key], key === "timeZone" ? zoneProblem : undefined);
  }
  return identity;
}

/** Whether to add machine-wide search, or refresh it if it is installed. `--yes` takes the default, which is no. */
async function wantsSearch(request: HomeRequest, hosts: HostName[], terminal: Terminal): Promise<boolean> {
  if (request.addsSearch || isMachineSearchInstalled()) return true;
  const question = "Add Kevin's web search to Claude Code in every folder? It edits your own settings. (yes/no)";
  const check = (answer: string): string | undefined => /^(y|yes|n|no)$/i.test(answer) ? undefined : "Type yes or no.";
  return hosts.includes("claude") && /^y/i.test(await terminal.ask(question, "no", check));
}

/** A PATH for the agent's shell that includes `kevin`, or `null` when the user's own PATH will include it. */
function shellPath(kevin: string, install: InstallPlan | undefined): string | null {
  const found = findProgram("kevin");
  const willBeLinked = !found &&
    install?.links.some((link) => link.endsWith("/kevin") && pathFolders().includes(dirname(link)));
  if (willBeLinked || (found && isKevinCommand(found))) return null;
  return [join(kevin, "bin"), ...pathFolders()].join(":");
}

/** Commits a home that has no commit yet. It gives the reason if it cannot, since the home works all the same. */
async function firstCommit(root: string): Promise<string[]> {
  if (currentTip(gitFolder(root)!)) return [];
  try {
    await (await import("../home/git/commit.ts")).startHistory(bareHome(root));
    return [];
  } catch (error) {
    if (error instanceof KevinError) return [error.message];
    throw error;
  }
}

/** Makes a folder a home, or updates an existing one. Nothing is written before the user confirms the plan. */
export async function makeHome(request: HomeRequest, terminal: Terminal): Promise<HomeResult> {
  const root = wiredPath(realPath(request.folder));
  requireUsableLocation(root);
  const install = request.installs ? planInstall() : undefined;
  const kevin = install?.folder ?? kevinRoot();
  const found = findHosts(request.forcedHosts);
  const wired = (readWiringState(root)?.hosts ?? []).filter((host) => !found.some((other) => other.host === host));
  const evidence = [...found, ...wired.map((host) => ({ host, evidence: "wired before" }))];
  const hosts = evidence.map(({ host }) => host);
  const identity = await askIdentity(root, request.identity, terminal);
  // Set-up from a newer copy replaces the install, so the home has to be upgraded too.
  const isUpgrade = request.installs && compareVersions(readMarker(root)?.version ?? VERSION, VERSION) < 0;
  const options = {
    tools: request.tools,
    hosts,
    identity,
    kevin,
    searchPath: shellPath(kevin, install),
    makesRepository: true,
    setsMerges: true,
    isUpgrade,
  };
  const plan = await planHome(root, options);
  const steps = stepsOf(plan);
  const trust = await planTrust(root, hosts);
  const servers = await planServers(root, options);
  const ownLines = [...trust.lines, ...servers.lines];
  plan.notes.push(...trust.notes, ...servers.notes);
  const search = install && await wantsSearch(request, hosts, terminal) ? planMachineSearchInstall(kevin) : undefined;
  const links = await planRefresh(root, { hosts, kevin });
  const offersLinks = hosts.length > 0 && (request.installs || !readMarker(root));
  const next = [...await sandboxWarnings(hosts), ...nextSteps(root, hosts, install)];
  const result = { home: root, hosts, install, steps, notes: plan.notes, next };

  const changes = request.isDryRun ? describeSteps(steps) : summariseSteps(steps, hosts, !readMarker(root));

  terminal.say([
    ...HOST_NAMES.map((name) =>
      `${HOSTS[name].title}: ${evidence.find(({ host }) => host === name)?.evidence ?? "not on PATH"}`
    ),
    ...install ? ["", "Kevin", ...describeInstall(install)] : [],
    ...search ? ["", "Search in every folder", ...search.lines] : [],
    "",
    `Home ${root}${isUpgrade ? `, upgraded to ${VERSION} after a backup` : ""}`,
    ...steps.length + ownLines.length > 0 ? [...changes, ...ownLines] : ["  nothing to change"],
    ...links ? ["", ...describeLinkPlan(links)] : [],
    ...plan.notes.map((note) => `\nNote: ${note}`),
    "",
  ].join("\n"));
  if (request.isDryRun) return { ...result, outcome: "dry-run" };
  if (
    plan.changes.length + ownLines.length === 0 && !install?.copies && !install?.links.length && !search?.changes &&
    !links
  ) {
    return { ...result, next: [...await firstCommit(root), ...result.next], outcome: "unchanged" };
  }
  if (!await terminal.confirm("Go ahead?")) return { ...result, outcome: "declined" };
  if (install) await applyInstall(install);
  Deno.mkdirSync(stateFolder(), { recursive: true });
  if (isUpgrade) {
    const { notes, backup } = await upgradeHome(root, options);
    result.next.unshift(...notes.filter((note) => !plan.notes.includes(note)), `The backup is in ${backup}/.`);
  } else await applyPlan(plan);
  result.next.unshift(...await trust.apply(), ...await servers.apply());
  if (search?.changes) result.next.unshift(...search.apply());
  if (links) await applyLinkPlan(links);
  await hideFromOtherHomes(root);
  result.next.unshift(...await firstCommit(root));
  if (offersLinks) result.next.splice(-1, 0, ...await offerLinks(root, terminal));
  return { ...result, outcome: "applied" };
}
