/** The part of a plan that starts the sandbox on Linux. @module */
import { join } from "path";
import { isWithin, replaceFile } from "../home/disk.ts";
import { sha256 } from "../home/hash.ts";
import { runProgram } from "../home/run_program.ts";
import { shellWord } from "../home/text.ts";
import type { Anchors } from "../policy/path_rule.ts";
import { sandboxFolder } from "../setup/launch/launch_folder.ts";
import { pathFolders } from "../setup/programs.ts";
import { ISOLATION } from "../setup/sandbox_problem.ts";
import { planMounts } from "./bubblewrap.ts";
import type { Confinement } from "./confinement.ts";
import { placeholderSteps, takesPlaceholder } from "./placeholders.ts";
import { seccompFilter } from "./seccomp.ts";
import { commandLine, type Survey } from "./survey.ts";

/**
 * Bubblewrap passes on no signal, so this has the command told when the host ends bubblewrap alone. An interrupt goes
 * to the whole group and is the command's to handle, so bubblewrap ignores it and this restores it for the command.
 */
const END_WITH_PARENT = ["/usr/bin/setpriv", "--pdeathsig", "TERM", "/usr/bin/env", "--default-signal=INT"];

/** The first bubblewrap on PATH that is in none of the folders in which the agent works. The system's own comes first. */
export function findBubblewrap(survey: Survey, workFolders: string[]): string | undefined {
  survey.variable("PATH");
  const folders = pathFolders().sort((a, b) => Number(b === "/usr/bin") - Number(a === "/usr/bin"));
  return folders.values().map((folder) => survey.look(join(folder, "bwrap")))
    .find(({ real, kind }) => kind === "file" && !workFolders.some((folder) => isWithin(real, folder)))?.real;
}

/**
 * The lines that replace the shell with the sandbox, which runs the shell's arguments. It has no process namespace, so
 * that a later command can list and stop a background job. Its user namespace keeps it out of every other process.
 */
export async function bubblewrapLines(
  survey: Survey,
  { bwrap, planPath, home, userHome }: Anchors & { bwrap: string; planPath: string },
  confinement: Confinement,
  { hasNetwork, allowsSockets }: { hasNetwork: boolean; allowsSockets: boolean },
): Promise<string[]> {
  const restrictions = confinement.restrictions
    .filter(({ real, kind }) => kind !== "missing" || takesPlaceholder(survey, real, home));
  const mounts = planMounts(survey, { ...confinement, restrictions }, home, userHome);
  const homeId = (await sha256(home)).slice(0, 16);
  const locks = { lock: join(sandboxFolder(), `${homeId}.lock`), planLock: `${planPath}.lock`, homeId };
  const placeholders = placeholderSteps(survey, mounts.placeholders, locks);
  const filter = join(sandboxFolder(), allowsSockets ? "sockets.bpf" : "no-sockets.bpf");
  replaceFile(filter, seccompFilter(allowsSockets));
  survey.watch([filter]);
  const canEndWithParent = (await runProgram([...END_WITH_PARENT, "/bin/sh", "-c", ":"])).code === 0;
  const command = [
    ...[bwrap, ...ISOLATION, ...hasNetwork ? [] : ["--unshare-net"], ...mounts.args, ...placeholders.args],
    ...["--seccomp", "8", "--", ...canEndWithParent ? END_WITH_PARENT : []],
  ];
  return [
    ...placeholders.lines,
    ...canEndWithParent ? ["trap '' INT"] : [],
    `exec ${commandLine(command)} "$@" 8<${shellWord(filter)}`,
  ];
}
