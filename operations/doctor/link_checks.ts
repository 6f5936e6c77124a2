/** The doctor's checks of a home's linked folders. @module */
import { type Link, readLinks } from "../../home/links.ts";
import { type CheckupFinding, finding } from "../../hosts/checkup.ts";
import { LINKINGS } from "../../hosts/linkings.ts";
import { HOSTS } from "../../hosts/mod.ts";
import { linkProblem } from "../../setup/links/list.ts";
import { applyLinkPlan, planLinks } from "../../setup/links/plan.ts";
import type { WiredLink } from "../../setup/links/wiring.ts";
import { findProgram } from "../../setup/programs.ts";
import { type Check, type RepairableFinding, RUN_FIX } from "./check.ts";

async function folderFindings(link: Link, wired: WiredLink | undefined): Promise<CheckupFinding[]> {
  const problem = linkProblem(link);
  if (problem) return [{ name: link.folder, status: "warn", ...problem }];
  if (!wired) return [];
  const found = wired.gaps.map((detail): CheckupFinding => ({ name: link.folder, status: "warn", detail }));
  const installed = wired.hosts.filter((host) => findProgram(HOSTS[host].program));
  for (const host of installed) {
    const unmet = (await LINKINGS[host].inspect(wired.input)).filter(({ status }) => status !== "pass");
    found.push(...unmet.map((one) => ({ ...one, name: `${link.folder}, ${one.name}` })));
  }
  const detail = [`project ${link.project}.`, ...wired.hosts.flatMap((host) => LINKINGS[host].caveat ?? [])].join(" ");
  return [{ name: link.folder, status: "pass", detail }, ...found];
}

/** The check of the folders that are linked to the home at `root`, or to a home that is gone. It is empty with none. */
export function linkCheck(root: string): Check {
  const run = async (): Promise<RepairableFinding[]> => {
    const links = readLinks();
    const shown = links.filter((link) => link.home === root || linkProblem(link)?.isHomeGone);
    if (shown.length === 0) return [];
    const plan = await planLinks(links);
    const stale = plan.steps.length > 0 && `Out of date: ${plan.steps.map(({ path }) => path).join(", ")}.`;
    const found: RepairableFinding[] = [
      {
        ...finding("wiring", stale && `${stale} Kevin may be missing there, or the secret store readable.`, RUN_FIX),
        repair: () => applyLinkPlan(plan),
      },
      ...plan.problems.map((problem) => finding("files", problem, "Put that right, then run `kevin doctor --fix`.")),
    ];
    for (const link of shown) found.push(...await folderFindings(link, plan.wired.get(link)));
    return found;
  };
  return { name: "links", run };
}
