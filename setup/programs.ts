/** Finds programs on PATH without running them. @module */
import { isAbsolute, join } from "path";
import { HOST_NAMES, type HostName, HOSTS } from "../hosts/mod.ts";
import { WIRINGS } from "../hosts/wirings.ts";

const INSTALLERS: [program: string, command: string][] = [
  ["apt-get", "sudo apt-get install"],
  ["dnf", "sudo dnf install"],
  ["pacman", "sudo pacman -S"],
  ["zypper", "sudo zypper install"],
  ["apk", "sudo apk add"],
];

function infoOf(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch {
    // A shell too passes over a folder that it cannot search.
    return undefined;
  }
}

/** `npx` adds its own folders to PATH for one run, and a `node_modules/.bin` for every folder above it, there or not. */
function isFromNpx(folder: string): boolean {
  return /\/_npx\/|node-gyp-bin$/.test(folder) || (folder.endsWith("/node_modules/.bin") && !infoOf(folder));
}

/** The folders on the user's own PATH. */
export function searchFolders(): string[] {
  const folders = (Deno.env.get("PATH") ?? "").split(":");
  return [...new Set(folders)].filter((folder) => isAbsolute(folder) && !isFromNpx(folder));
}

function isProgram(path: string): boolean {
  const info = infoOf(path);
  return info?.isFile === true && (info.mode! & 0o111) !== 0;
}

/** Where a program is on PATH. */
export function findProgram(name: string): string | undefined {
  return searchFolders().map((folder) => join(folder, name)).find(isProgram);
}

/** The hosts to wire, each with the reason. */
export function findHosts(forced: HostName[]): { host: HostName; evidence: string }[] {
  return HOST_NAMES.flatMap((host) => {
    const path = findProgram(HOSTS[host].program);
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
