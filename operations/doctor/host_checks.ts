/** The doctor's checks of each host on this machine. @module */
import { runProgram } from "../../home/run_program.ts";
import { compareVersions } from "../../home/version.ts";
import { type CheckupFinding, finding } from "../../hosts/checkup.ts";
import { CHECKUPS } from "../../hosts/checkups.ts";
import { type HostName, HOSTS } from "../../hosts/mod.ts";
import { WIRINGS } from "../../hosts/wirings.ts";
import { findProgram, sandboxInstallCommand } from "../../setup/programs.ts";
import type { Check } from "./check.ts";
import { liveFindings } from "./live_checks.ts";

/** The name of the check that runs a host's hooks, server and sandbox against a canary. */
export const TRIALS = "hooks and server";

async function checkVersion(host: HostName, program: string): Promise<CheckupFinding> {
  const { minimumVersion } = CHECKUPS[host];
  const [found] = /\d+\.\d+\.\d+/.exec((await runProgram([program, "--version"])).stdout) ?? [];
  if (found && compareVersions(found, minimumVersion) >= 0) return { name: "version", status: "pass", detail: found };
  return finding(
    "version",
    `${program} is ${found ?? "of no known version"}; Kevin needs ${minimumVersion} or newer.`,
    "Update it.",
  );
}

/** The checks of a wired host. Its wiring is run even when the host itself is not installed. */
export function hostChecks(root: string, host: HostName): Check[] {
  const [{ program }, { sandboxPrograms }] = [HOSTS[host], WIRINGS[host]];
  const path = findProgram(program);
  const checkInstallation = async (): Promise<CheckupFinding[]> => {
    if (!path) return [finding("version", `\`${program}\` is not on PATH.`, "Install it, if you use it here.", "warn")];
    const install = sandboxInstallCommand([host]);
    const needsPrograms = Object.keys(sandboxPrograms).length > 0;
    return [
      await checkVersion(host, path),
      ...needsPrograms
        ? [finding("sandbox programs", install && "The sandbox cannot start.", `Run \`${install}\`.`)]
        : [],
      ...await CHECKUPS[host].inspect(root),
    ];
  };
  return [{ name: "set-up", run: checkInstallation }, {
    name: TRIALS,
    run: () => liveFindings(root, host, path !== undefined),
  }];
}
