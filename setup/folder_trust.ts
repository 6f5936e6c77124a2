/** Records a home's trust in the user's own config, for a host that confines the agent only in a trusted folder. @module */
import { join } from "path";
import { readJson } from "../home/derived_files.ts";
import { ifPresent, isFileError, readFile, realPath, replaceFile } from "../home/disk.ts";
import { KevinError, messageOf } from "../home/error.ts";
import { bareHome } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { type HostName, HOSTS } from "../hosts/mod.ts";
import { WIRINGS } from "../hosts/wirings.ts";
import { planUserSettings } from "./user_settings.ts";

const RECORD = `${LAYOUT.local}/trust.json`;

/** Text that Kevin added to a host's file, so that it trusts the folder `root`. */
interface Addition {
  host: HostName;
  file: string;
  root: string;
  text: string;
  isNewFile: boolean;
}

/** Changes to the hosts' own files. `lines` describe them, and `apply` returns what the user must do instead. */
export interface TrustPlan {
  lines: string[];
  /** Why a host's trust will not be recorded. */
  notes: string[];
  apply(): Promise<string[]>;
}

function readAdditions(root: string): Addition[] {
  const additions = readJson<Addition[]>(bareHome(root), RECORD);
  return Array.isArray(additions) ? additions.filter(({ host }) => WIRINGS[host]?.folderTrust) : [];
}

/** Runs a step on a file that is the user's, and returns the reason if it cannot be read, parsed or written. */
async function problemsOf(host: HostName, advice: string, step: () => unknown): Promise<string[]> {
  try {
    await step();
    return [];
  } catch (error) {
    if (!(error instanceof KevinError || isFileError(error))) throw error;
    const { purpose } = WIRINGS[host].folderTrust!;
    if (purpose) return [`${HOSTS[host].title}'s setting ${purpose.what} is left as it is. ${messageOf(error)}`];
    return [`${HOSTS[host].title}'s trust of this folder is left as it is. ${messageOf(error)} ${advice}`];
  }
}

function addTrust(root: string, host: HostName): void {
  const trust = WIRINGS[host].folderTrust!;
  const file = realPath(trust.file());
  const before = readFile(file);
  const text = trust.addition(before ?? "", root);
  if (text === undefined) return;
  replaceFile(file, (before ?? "") + text, before === undefined ? 0o600 : undefined);
  const additions = [...readAdditions(root), { host, file, root, text, isNewFile: before === undefined }];
  replaceFile(join(root, RECORD), `${JSON.stringify(additions, null, 2)}\n`);
}

/** Plans to record the home's trust with each of these hosts that needs it and lacks it. */
async function planAdditions(root: string, hosts: HostName[]): Promise<TrustPlan> {
  const advice = "Until you trust the folder there, the agent can read your secrets.";
  const due: HostName[] = [];
  const notes: string[] = [];
  for (const host of hosts) {
    const trust = WIRINGS[host].folderTrust;
    const check = (): unknown => trust?.addition(readFile(trust.file()) ?? "", root) && due.push(host);
    notes.push(...await problemsOf(host, advice, check));
  }
  return {
    lines: due.map((host) => {
      const { file, purpose } = WIRINGS[host].folderTrust!;
      return purpose
        ? `  add     ${purpose.what} to ${file()}, ${purpose.why}`
        : `  trust   this folder in ${file()}, so that ${HOSTS[host].title} hides your secrets`;
    }),
    notes,
    apply: async () =>
      (await Promise.all(due.map((host) => problemsOf(host, advice, () => addTrust(root, host))))).flat(),
  };
}

async function removeTrust({ host, file, root, text, isNewFile }: Addition): Promise<void> {
  const before = readFile(file);
  if (before === undefined) return;
  const after = await WIRINGS[host].folderTrust!.without(before, root, text);
  if (after === "" && isNewFile) Deno.removeSync(file);
  else if (after !== before) replaceFile(realPath(file), after);
}

/** Plans to take back the trust that Kevin recorded. Trust that the user gave stays, and so does another home's. */
function planRemovals(root: string): TrustPlan {
  // In a copy of a home, the record also names the original.
  const additions = readAdditions(root).filter((addition) =>
    addition.root === root || readFile(join(addition.root, RECORD)) === undefined
  );
  return {
    lines: additions.map(({ host, file, root }) =>
      `  remove  ${WIRINGS[host].folderTrust!.purpose?.what ?? `the trust of ${root}`} from ${file}`
    ),
    notes: [],
    async apply(): Promise<string[]> {
      const problems: string[] = [];
      for (const addition of additions.toReversed()) {
        problems.push(...await problemsOf(addition.host, "Remove it there yourself.", () => removeTrust(addition)));
      }
      ifPresent(() => Deno.removeSync(join(root, RECORD)));
      return problems;
    },
  };
}

function joined(first: TrustPlan, second: TrustPlan): TrustPlan {
  return {
    lines: [...first.lines, ...second.lines],
    notes: [...first.notes, ...second.notes],
    apply: async () => [...await first.apply(), ...await second.apply()],
  };
}

/** Plans all that these hosts need for a home in the user's own files. */
export async function planTrust(root: string, hosts: HostName[]): Promise<TrustPlan> {
  return joined(await planAdditions(root, hosts), planUserSettings(root, hosts));
}

/** Plans to take all of that back. */
export function planUntrust(root: string): TrustPlan {
  return joined(planRemovals(root), planUserSettings(root, []));
}
