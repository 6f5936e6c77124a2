/** `kevin link` and `kevin unlink`: plan, show, confirm, apply. @module */
import { basename } from "path";
import { realPath, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import type { Home } from "../../home/home.ts";
import { checkoutOf, type Link, linkFinder, readLinks } from "../../home/links.ts";
import { counted, shellWord } from "../../home/text.ts";
import { hostFolder } from "../../hosts/manifest.ts";
import { MANIFESTS } from "../../hosts/mod.ts";
import { LINKINGS } from "../../hosts/linkings.ts";
import type { Terminal } from "../../policy/action.ts";
import { catchUp } from "../../sessions/capture/catch_up.ts";
import { projectFolder } from "../../tasks/projects/folders.ts";
import { describeSteps, type PlanStep } from "../reconciler/steps.ts";
import { readWiringState } from "../wiring_state.ts";
import { linkObstacle } from "./location.ts";
import { countPastSessions } from "./past_sessions.ts";
import { applyLinkPlan, changesAnything, findMovedLink, type LinkPlan, planAndApply, planLinks } from "./plan.ts";
import { checkoutHolding, placeOf } from "./repository.ts";

/** What the user asked for. */
export interface LinkRequest {
  /** An absolute path. */
  folder: string;
  project?: string;
  /** Whether the hosts' sandboxes are to hide the secret store. By default they do, or stay as they were. */
  usesSandbox?: boolean;
  offersImport: boolean;
  isDryRun: boolean;
}

/** What was done, or would be. */
export interface LinkResult {
  folder: string;
  project: string;
  home: string;
  steps: PlanStep[];
  /** Where Kevin is missing or the secret store is readable, and what could not be planned. */
  notes: string[];
  outcome: "applied" | "unchanged" | "dry-run" | "declined";
  /** How many past sessions were stored. */
  imported: number;
  /** What to do now. */
  next: string[];
}

function resultOf({ folder, project, home }: Link, plan: LinkPlan, notes: string[]): Omit<LinkResult, "outcome"> {
  return { folder, project, home, steps: plan.steps, notes: [...notes, ...plan.problems], imported: 0, next: [] };
}

/** Shows a plan, and applies it if the user agrees. */
async function carryOut(
  plan: LinkPlan,
  { title, effects = [], notes }: { title: string; effects?: string[]; notes: string[] },
  isDryRun: boolean,
  terminal: Terminal,
): Promise<LinkResult["outcome"]> {
  terminal.say([
    title,
    ...plan.steps.length > 0 ? describeSteps(plan.steps) : ["  no file to change"],
    ...effects.length > 0 ? ["", "What this turns on", ...effects.map((effect) => `  - ${effect}`)] : [],
    ...notes.map((note) => `\nNote: ${note}`),
    "",
  ].join("\n"));
  if (isDryRun) return "dry-run";
  if (!changesAnything(plan)) return "unchanged";
  if (!await terminal.confirm("Go ahead?")) return "declined";
  await applyLinkPlan(plan);
  return "applied";
}

/** Offers to store a link's past sessions, and returns how many it stored. */
async function offerImport(home: Home, link: Link, count: number, terminal: Terminal): Promise<number> {
  if (!await terminal.confirm(`Import its ${counted(count, "past session")} too?`)) return 0;
  const backdated = (other: Link): Link => other.folder === link.folder ? { ...other, since: 0 } : other;
  await planAndApply(() => planLinks(readLinks().map(backdated)));
  const { sessions, problems } = await catchUp(home, Infinity);
  terminal.say(problems.join("\n"));
  return sessions;
}

async function newLink(
  home: Home,
  request: LinkRequest,
): Promise<{ link: Link; plan: LinkPlan; notes: string[]; isNew: boolean }> {
  const typed = realPath(request.folder);
  const refuse = (reason: string | undefined): void => {
    if (reason) throw new KevinError(`Cannot link ${typed}: ${reason}. Nothing was changed.`);
  };
  refuse(linkObstacle(typed, home.root));
  const place = await placeOf(typed);
  refuse(linkObstacle(place.folder, home.root));
  refuse(
    readWiringState(home.root)?.hosts.length ? undefined : "no host is wired for the home. Run `kevin init` there",
  );
  const links = readLinks();
  const moved = findMovedLink(checkoutOf(place) ?? place.folder, links);
  const isSamePlace = ({ folder, repository }: Link): boolean =>
    folder === place.folder || (!!repository && JSON.stringify(repository) === JSON.stringify(place.repository));
  const last = links.find(isSamePlace) ?? moved?.link;
  if (last && last.home !== home.root && stat(last.home)) {
    refuse(`it is linked to ${last.home}, and a folder has one home. Run \`kevin unlink ${shellWord(typed)}\` first`);
  }
  const link: Link = {
    ...place,
    home: home.root,
    project: projectFolder(home, request.project ?? last?.project ?? basename(place.folder)),
    since: last?.home === home.root ? last.since : Date.now(),
    usesSandbox: request.usesSandbox ?? last?.usesSandbox ?? true,
  };
  const plan = await planLinks(last ? links.with(links.indexOf(last), link) : [...links, link], {
    edits: moved?.edits,
    subject: link,
  });
  const sharing = links.filter((other) => other !== last && other.home === link.home && other.project === link.project);
  const notes = [
    ...place.folder === typed ? [] : [`${typed} is a worktree, so its repository is linked, with every worktree.`],
    ...moved ? [`This replaces the link to ${moved.link.folder}, where the folder was before.`] : [],
    ...sharing.map(({ folder }) => `${folder} has the same project. Pass --project to keep the two apart.`),
  ];
  return { link, plan, notes, isNew: link.since !== last?.since };
}

/** Links a folder to a home, or refreshes its link. Nothing is written before the user confirms the plan. */
export async function linkFolder(home: Home, request: LinkRequest, terminal: Terminal): Promise<LinkResult> {
  const { link, plan, notes, isNew } = await newLink(home, request);
  const { input, hosts, effects, gaps } = plan.wired.get(link)!;
  const past = isNew && request.offersImport ? countPastSessions(link, plan.links) : 0;
  const result = resultOf(link, plan, [...notes, ...gaps]);
  const outcome = await carryOut(
    plan,
    {
      title: `Link ${link.folder} to ${link.home}, as the project ${link.project}`,
      effects: [
        "Sessions there start with your lessons and this project's tasks, have Kevin's tools, and are stored in the home.",
        ...effects,
        ...link.usesSandbox ? ["To link without the sandboxes, pass --no-sandbox."] : [],
      ],
      notes: [
        ...result.notes,
        ...past > 0 ? [`${counted(past, "past session")} can be imported afterwards.`] : [],
      ],
    },
    request.isDryRun,
    terminal,
  );
  if (outcome === "dry-run" || outcome === "declined") return { ...result, outcome };
  if (past > 0) {
    result.imported = await offerImport(home, link, past, terminal);
  }
  for (const host of hosts) {
    const unmet = (await LINKINGS[host].inspect(input)).filter(({ status }) => status !== "pass");
    result.next.push(...unmet.map(({ detail, fix }) => `${detail} ${fix}`));
  }
  return { ...result, outcome };
}

/** Removes a folder's link, and restores the files that linking changed. */
export async function unlinkFolder(path: string, isDryRun: boolean, terminal: Terminal): Promise<LinkResult> {
  const [folder, links] = [realPath(path), readLinks()];
  const exact = links.find((link) => link.folder === folder || link.folder === path);
  const moved = exact || !stat(folder) ? undefined : findMovedLink(checkoutHolding(folder) ?? folder, links);
  const link = exact ?? moved?.link;
  if (!link) {
    const around = linkFinder(links)(folder);
    const advice = around
      ? `It is covered by the link to ${around.folder}: run \`kevin unlink ${shellWord(around.folder)}\`.`
      : "`kevin links` lists the folders that are.";
    throw new KevinError(`${folder} is not linked. ${advice}`);
  }
  const plan = await planLinks(links.filter((other) => other !== link), { edits: moved?.edits, subject: link });
  const result = resultOf(link, plan, []);
  const title = `Unlink ${link.folder} from ${link.home}. Its sessions, tasks and lessons stay in the home.`;
  return { ...result, outcome: await carryOut(plan, { title, notes: result.notes }, isDryRun, terminal) };
}

/** Gives a new worktree of a linked repository the files that a host needs in each checkout. */
export async function wireWorktree(path: string): Promise<PlanStep[]> {
  const within = checkoutHolding(realPath(path));
  if (within === undefined) throw new KevinError(`${path} is not in a git worktree.`);
  // A host's own settings may list the linked folders.
  const folders = [within, ...MANIFESTS.map(hostFolder)];
  return (await planAndApply(() => planLinks(readLinks(), { within: folders }))).steps;
}
