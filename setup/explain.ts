/** What set-up tells the user: its plan, and what to do afterwards. @module */
import { join } from "path";
import { userHome } from "../home/places.ts";
import { listInWords, shellWord } from "../home/text.ts";
import { HOST_NAMES, type HostName, HOSTS } from "../hosts/mod.ts";
import { WIRINGS } from "../hosts/wirings.ts";
import type { InstallPlan } from "./install.ts";
import { findProgram, pathFolders, sandboxInstallCommand } from "./programs.ts";
import { describeSteps, isRecord, type PlanStep } from "./reconciler/steps.ts";
import { sandboxProblem } from "./sandbox_problem.ts";

/** A plan with more steps than this is summed up. */
const MAX_LISTED = 4;

/** Says in a few lines what these steps do to a home. Each file that exists and will change is still named. */
export function summariseSteps(steps: PlanStep[], hosts: HostName[], isNew: boolean): string[] {
  const visible = steps.filter((step) => !isRecord(step));
  if (visible.length <= MAX_LISTED) return describeSteps(steps);
  const summedUp = [
    ...isNew ? [] : hosts.flatMap((host) => HOSTS[host].wiringFolders.map((folder) => `${folder}/`)),
    ...visible.filter(({ action }) => action === "create").map(({ path }) => path).filter((path) => path.endsWith("/")),
  ];
  const isSummedUp = ({ path }: PlanStep): boolean => summedUp.some((folder) => path.startsWith(folder));
  const named = (action: PlanStep["action"]): string[] => {
    const paths = visible.filter((step) => step.action === action && !isSummedUp(step)).map(({ path }) => path);
    return paths.length > 0 ? [`  ${action}  ${paths.join(", ")}`] : [];
  };
  const titles = listInWords(hosts.map((host) => HOSTS[host].title), "and");
  return [
    ...isNew ? ["  create  the agent's manual, identity, memory and tasks, in git (--dry-run lists the files)"] : [],
    ...hosts.length > 0 ? [`  wire    ${titles} to it, with rules that hide your secrets from the agent`] : [],
    ...named("update"),
    ...named("remove"),
  ];
}

/** Says so if Kevin's own sandbox is needed and cannot start. `nextSteps` names the packages that are missing. */
export async function sandboxWarnings(hosts: HostName[]): Promise<string[]> {
  const titles = hosts.filter((host) => HOSTS[host].kevinSandbox).map((host) => HOSTS[host].title);
  const problem = titles.length > 0 && !sandboxInstallCommand(hosts) && await sandboxProblem(findProgram("bwrap"));
  return problem ? [`Shell commands will be refused in ${listInWords(titles, "and")}. ${problem}`] : [];
}

/** What the user should know once a home is made. The last item is the one thing to do next. */
export function nextSteps(root: string, hosts: HostName[], install: InstallPlan | undefined): string[] {
  const [first, ...others] = hosts;
  const packages = sandboxInstallCommand(hosts);
  const isOffPath = install && !pathFolders().includes(join(userHome(), ".local/bin"));
  const programs = listInWords(HOST_NAMES.map((host) => `\`${HOSTS[host].program}\``), "or");
  const start = first && `cd ${shellWord(root)} && ${HOSTS[first].program}\n  ${WIRINGS[first].trustAdvice}`;
  return [
    ...isOffPath
      ? [
        'To have `kevin` and `agent` on PATH, add this to your shell\'s profile:\n  export PATH="$HOME/.local/bin:$PATH"',
      ]
      : [],
    ...others.map((host) => `${HOSTS[host].title} works there too. ${WIRINGS[host].trustAdvice}`),
    !first
      ? `No host is wired, as none is on PATH. Next, install ${programs}, and run:\n  kevin init ${shellWord(root)}`
      : packages
      ? `Next, install what the sandbox needs, and start ${HOSTS[first].title}:\n  ${packages}\n  ${start}`
      : `Next, start ${HOSTS[first].title} and say hello:\n  ${start}`,
  ];
}
