/** What the policy, a link and a command's grants say that the sandbox must do, before a look at the files. @module */
import { dirname, join } from "path";
import { entries, isWithin } from "../home/disk.ts";
import { userGitFiles } from "../home/git/user_files.ts";
import { LAYOUT } from "../home/layout.ts";
import { checkoutOf, foldersOf, type Link } from "../home/links.ts";
import { configFolder } from "../home/places.ts";
import { HOST_SETTINGS_FILES, hostFiles, LAUNCH_NAMES, machinePaths, POLICY_PATHS } from "../hosts/mod.ts";
import { builtInRules, signInPattern } from "../policy/built_in_rules.ts";
import type { Grant } from "../policy/guard/call.ts";
import { type PathPattern, withinKnownFolders } from "../policy/path_rule.ts";
import type { Policy } from "../policy/policy.ts";
import { findPaths, foundRules } from "../setup/reconciler/found_paths.ts";
import { otherStores } from "../setup/reconciler/other_stores.ts";
import { withParents } from "./survey.ts";

/** One command's place and approvals. */
export interface SandboxRequest {
  home: string;
  /** The folder that the host was launched in. */
  launch: string;
  grants: Grant[];
}

/** The paths that a sandbox opens and closes. All else can be read and not written. A restriction beats a grant. */
export interface PathRules {
  writable: string[];
  readOnly: PathPattern[];
  hidden: PathPattern[];
}

/** The user's files that name a program for a later, unconfined shell or git to run. */
const START_FILES = [".profile", ".bashrc", ".bash_profile", ".zshenv", ".zprofile", ".zshrc", ".config/fish"];

const literal = (base: string): PathPattern => ({ base });

/** The top-level folders that hold the system's programs and settings. */
const SYSTEM_FOLDERS = /^(s?bin|lib\w*|boot|dev|etc|nix|proc|run|snap|sys|usr|var)$/;

/** All that the user can write. For root that leaves out the system, whose programs start the next sandbox. */
function userFolders(userHome: string): string[] {
  if (Deno.uid() !== 0) return ["/"];
  const others = entries("/").filter(({ name, isDirectory }) => isDirectory && !SYSTEM_FOLDERS.test(name));
  return [userHome, "/var/tmp", ...others.map(({ name }) => `/${name}`)];
}

/** What decides how Kevin, the hosts, the shell and git run on this machine. */
function startPaths(userHome: string): string[] {
  return [
    ...machinePaths(),
    Deno.execPath(),
    ...START_FILES.map((name) => join(userHome, name)),
    ...userGitFiles().configs,
  ];
}

/** The places from which a host that is launched in `launch` loads settings or code, up to the folder `top`. */
function launchPaths(launch: string, top: string): string[] {
  return [top, ...withParents(launch).filter((folder) => isWithin(folder, top))]
    .flatMap((folder) => LAUNCH_NAMES.map((name) => join(folder, name)));
}

/** The rules in a home. `scratch` are the folders for temporary files and caches. */
export function homeRules(policy: Policy, { launch, grants }: SandboxRequest, scratch: string[]): PathRules {
  const { home, userHome, extraDirectories } = policy;
  const builtIn = builtInRules(policy, hostFiles());
  const found = findPaths(policy, builtIn, userGitFiles().configs);
  const rules = [...policy.paths, ...builtIn, ...foundRules(found, policy)];
  // A project's own instruction files must stay free for its git to check out, so they are left to the guard.
  const instructionGlobs = builtIn.filter(({ subject }) => subject === "instructions").map(({ glob }) => glob);
  const restrictions = (access: string): PathPattern[] =>
    rules.filter((rule) => rule.access === access && rule.decision !== "allow")
      .filter(({ decision }) => decision === "deny" || !grants.includes("write"))
      .filter(({ decision, glob }) => decision === "deny" || !glob || !instructionGlobs.includes(glob))
      .flatMap((rule) => withinKnownFolders(rule, [home, ...extraDirectories]));
  const wiring = [...POLICY_PATHS, ...HOST_SETTINGS_FILES].map((path) => join(home, path))
    .concat(launchPaths(launch, home));
  const allowed = rules.filter(({ decision, isSandbox, glob }) => decision === "allow" && isSandbox && !glob);
  return {
    writable: [
      ...grants.includes("write") || grants.includes("git") ? userFolders(userHome) : [],
      ...[home, ...extraDirectories, ...allowed.map(({ base }) => base), ...scratch],
      ...found.mounts?.filter((mount) => isWithin(launch, mount)) ?? [],
    ],
    readOnly: [
      ...startPaths(userHome).map(literal),
      // A pull that cannot write every file of the home would be left half applied.
      ...grants.includes("git") ? [] : [...wiring.map(literal), ...restrictions("write")],
    ],
    hidden: [
      ...[join(home, LAYOUT.secrets), join(configFolder(), ".env"), ...found.stores ?? []].map(literal),
      ...restrictions("read").filter(({ base, glob }) => glob !== undefined || !isWithin(home, base)),
    ],
  };
}

/** The rules in a linked folder, where the sandbox is there only to protect Kevin and the hosts' sign-ins. */
export function linkedRules(link: Link, launch: string, userHome: string): PathRules {
  const { home, folder, repository } = link;
  const stores = [join(home, LAYOUT.secrets), ...otherStores(home)];
  const top = isWithin(launch, folder) ? folder : launch;
  const settings = HOST_SETTINGS_FILES.flatMap((path) => [join(top, path), join(home, path)]);
  const homes = stores.filter((store) => store.endsWith(`/${LAYOUT.secrets}`)).map((store) => dirname(dirname(store)));
  return {
    writable: [
      ...userFolders(userHome),
      ...Deno.uid() === 0 ? [...foldersOf(link), ...repository ? [checkoutOf(link)!, repository.gitFolder] : []] : [],
    ],
    readOnly: [...homes, ...startPaths(userHome), ...settings].map(literal),
    hidden: [...[...stores, join(configFolder(), ".env")].map(literal), ...hostFiles().signIns.map(signInPattern)],
  };
}
