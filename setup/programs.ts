/** Finds programs on PATH without running them. @module */
import { isAbsolute, join } from "path";
import { ifAccessible } from "../home/disk.ts";
import { HOST_NAMES, type HostName, HOSTS } from "../hosts/mod.ts";
import { WIRINGS } from "../hosts/wirings.ts";

const INSTALLERS: [program: string, command: string][] = [
  ["apt-get", "sudo apt-get install"],
  ["dnf", "sudo dnf install"],
  ["pacman", "sudo pacman -S"],
  ["zypper", "sudo zypper install"],
  ["apk", "sudo apk add"],
];

/** Whether `npx` put a folder on PATH. It adds its own, and each parent's `node_modules/.bin` even if missing. */
function isFromNpx(folder: string): boolean {
  return /\/_npx\/|node-gyp-bin$/.test(folder) ||
    (folder.endsWith("/node_modules/.bin") && !ifAccessible(() => Deno.statSync(folder)));
}

/** The folders on the user's own PATH. */
export function pathFolders(): string[] {
  const folders = (Deno.env.get("PATH") ?? "").split(":");
  return [...new Set(folders)].filter((folder) => isAbsolute(folder) && !isFromNpx(folder));
}

function isProgram(path: string): boolean {
  // A shell also skips a folder that it cannot search.
  const info = ifAccessible(() => Deno.statSync(path));
  return info?.isFile === true && (info.mode! & 0o111) !== 0;
}

/** Where a program is on PATH. */
export function findProgram(name: string): string | undefined {
  return pathFolders().map((folder) => join(folder, name)).find(isProgram);
}

/** The hosts that are on PATH or in `forced`, each with the reason to wire it. */
export function findHosts(forced: HostName[]): { host: HostName; evidence: string }[] {
  return HOST_NAMES.flatMap((host) => {
    const path = findProgram(HOSTS[host].program);
    if (path) return [{ host, evidence: `found at ${path}` }];
    return forced.includes(host) ? [{ host, evidence: "named by --with" }] : [];
  });
}

/** The command that installs some of the system's packages. */
export function installCommand(packages: string[]): string {
  const [, installer] = INSTALLERS.find(([program]) => findProgram(program)) ?? INSTALLERS[0]!;
  return `${installer} ${packages.join(" ")}`;
}

/** The command that installs what these hosts' sandboxes need and this machine lacks. */
export function sandboxInstallCommand(hosts: HostName[]): string | undefined {
  if (Deno.build.os !== "linux") return undefined;
  const needed = hosts.flatMap((host) => Object.entries(WIRINGS[host].sandboxPrograms));
  const packages = [...new Set(needed.filter(([program]) => !findProgram(program)).map(([, name]) => name))];
  return packages.length > 0 ? installCommand(packages) : undefined;
}
