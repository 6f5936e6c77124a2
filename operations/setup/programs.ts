/** Finds programs on PATH without running them. @module */
import { isAbsolute, join } from "path";
import { HOST_NAMES, type HostName } from "../../hosts/names.ts";
import { WIRINGS } from "../../hosts/wirings.ts";

const INSTALLERS: [program: string, command: string][] = [
  ["apt-get", "sudo apt-get install"],
  ["dnf", "sudo dnf install"],
  ["pacman", "sudo pacman -S"],
  ["zypper", "sudo zypper install"],
  ["apk", "sudo apk add"],
];

/** The folders on PATH, less those that `npx` and `deno task` add for one run. */
export function searchFolders(): string[] {
  const folders = (Deno.env.get("PATH") ?? "").split(":");
  return [...new Set(folders)].filter((folder) => isAbsolute(folder) && !/\/_npx\/|node-gyp-bin$/.test(folder));
}

function isProgram(path: string): boolean {
  try {
    const info = Deno.statSync(path);
    return info.isFile && (info.mode! & 0o111) !== 0;
  } catch {
    // A shell too passes over a folder that it cannot search.
    return false;
  }
}

/** Where a program is on PATH. */
export function findProgram(name: string): string | undefined {
  return searchFolders().map((folder) => join(folder, name)).find(isProgram);
}

/** The hosts to wire, each with the reason. */
export function findHosts(forced: HostName[]): { host: HostName; evidence: string }[] {
  return HOST_NAMES.flatMap((host) => {
    const path = findProgram(WIRINGS[host].program);
    return path
      ? [{ host, evidence: `found at ${path}` }]
      : forced.includes(host)
      ? [{ host, evidence: "named by --with" }]
      : [];
  });
}

/** The command that installs what these hosts' sandboxes need and this machine lacks. */
export function sandboxInstallCommand(hosts: HostName[]): string | undefined {
  if (Deno.build.os !== "linux") return undefined;
  const needed = hosts.flatMap((host) => Object.entries(WIRINGS[host].sandboxPrograms));
  const packages = needed.filter(([program]) => !findProgram(program)).map(([, name]) => name);
  const [, installer] = INSTALLERS.find(([program]) => findProgram(program)) ?? INSTALLERS[0]!;
  return packages.length > 0 ? `${installer} ${packages.join(" ")}` : undefined;
}
