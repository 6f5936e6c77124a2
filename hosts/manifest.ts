/** The data about a host that the guard, the role flags, the ignore list, seeds and the doctor all use. @module */
import { join } from "path";
import { userHome } from "../home/places.ts";
import type { HostAdvice } from "../policy/guard/call.ts";

/** A host's manifest. It is data only, because every hook loads it. Paths are relative to the home. */
export interface HostManifest {
  /** The host's name in messages. */
  title: string;
  /** The program that starts the host. */
  program: string;
  user: UserFolder;
  /** The folders that hold the host's wiring. Kevin's server may write them, and the agent may not. */
  wiringFolders: string[];
  /** The host's settings files. Each may be a symlink, as people keep these with their dotfiles. */
  settingsFiles: string[];
  /** The wiring that belongs to one machine, which git ignores. */
  machinePaths: string[];
  /** The wiring files that can hold a key. The doctor fails when git tracks one. */
  mayHoldKeys: string[];
  /** The folder in which the host looks for a home's own skills. */
  skillFolder: string;
  /** What a user types before the name of one of Kevin's skills. */
  skillPrefix: string;
  /** The names of the files that the host loads as instructions, in any folder. The main one is first. */
  instructionFiles: string[];
  /** The files that the host does not load by itself, most important first. Session start sends them instead. */
  unloadedFiles: { atRoot: readonly string[]; inSubfolder: readonly string[] };
  /**
   * Set if the host skips the instruction files above the launch folder once linking has put `text` in `file`. Session
   * start then sends them: for each folder, the last of `instructionFiles` that it has.
   */
  skipsParentInstructions?: { file: string; text: string };
  /** The most characters of context that reach the model from session start. */
  contextLimit: number;
  /** The commands that change the host's settings: one of `programs`, then one of `groups`. The guard refuses them. */
  settingsCommands: { programs: string[]; groups: string[] };
  /** The variable in which the host passes its launch folder to hooks and the shell, if it has one. */
  launchVariable?: string;
  /** Other variables that the memory hooks read under this host. */
  hookVariables?: string[];
  /** For a host that reloads its settings while it runs, how long that can take. The guard holds calls meanwhile. */
  reloadMs?: number;
  /** Whether a hook can make the host ask the user. */
  canAsk: boolean;
  /** For a host that cannot, what the model must do to be asked about. Session start passes on how to get the network. */
  advice?: HostAdvice;
  /** Set if the host has no sandbox that can hold the policy, so that its shell commands run in Kevin's own. */
  kevinSandbox?: {
    /** Shell patterns for the variables that hold the host's own keys. They are removed in a linked folder too. */
    keyVariables: string[];
    /** The names from which the host loads settings or code, in the launch folder or a folder above it. */
    launchFiles: string[];
    /** Those that can make it run code, as `bin/set-aside` takes them. It renames one that a script makes in a subfolder. */
    watchedNames: string[];
    /** Those into which it installs packages when it starts, unless it cannot write there. */
    installsInto?: string[];
  };
  /** Set if the host loads no instruction file in a home, or none of these names, so that session start sends them. */
  skipsInstructions?: true | string[];
  /** Whether the host shows Kevin's notices by itself, so that the banner can leave them out. */
  showsNotices?: true;
}

/** Where a folder of a host's is. */
interface FolderPlace {
  /** The environment variable that overrides the folder's path. */
  variable: string;
  /** The folder's name, if the variable gives the path of its parent. */
  subfolder?: string;
  /** The folder's default path, relative to the user's home directory. */
  standard: string;
}

/** A host's own folder, outside every home. Paths are relative to that folder. */
interface UserFolder extends FolderPlace {
  /** The folder that has the `settings`, for a host that keeps them apart. */
  settingsFolder?: FolderPlace;
  /** The files and folders that configure the host. The agent may not write them. */
  settings: string[];
  /** The entries of `settings` that the wiring depends on, which Kevin's server may therefore read. */
  readByWiring?: string[];
  /** The entries of `settings` whose deny rules the wiring repeats. It is tightened when one of them changes. */
  restrictions?: string[];
  /** The files that hold the user's sign-in to the host, and to its MCP servers, which the agent may not read. A `*` is wild. */
  signIns: string[];
  /** The files and folders that hold the host's transcripts. */
  transcripts: string[];
  /** The file that holds the names of sessions, if the transcripts do not. */
  sessionNames?: string;
}

function pathOf({ variable, subfolder, standard }: FolderPlace): string {
  const given = Deno.env.get(variable)?.replace(/\/+$/, "");
  return !given ? `${userHome()}/${standard}` : subfolder ? `${given}/${subfolder}` : given;
}

/** The path of a host's own folder, under the current environment. */
export function hostFolder({ user }: HostManifest): string {
  return pathOf(user);
}

/** The path of the folder that has a host's settings, under the current environment. */
export function settingsFolder({ user }: HostManifest): string {
  return pathOf(user.settingsFolder ?? user);
}

/** The paths of some of a host's own files. The standard folder counts too, as the host uses it without its variable. */
export function userFiles({ user }: HostManifest, paths: string[]): string[] {
  const placeOf = (path: string): FolderPlace => user.settings.includes(path) && user.settingsFolder || user;
  const current = paths.map((path) => join(pathOf(placeOf(path)), path));
  return [...new Set([...current, ...paths.map((path) => join(userHome(), placeOf(path).standard, path))])];
}

/** The paths of a host's transcript folders, under the current environment. */
export function transcriptFolders(host: HostManifest): string[] {
  return host.user.transcripts.map((name) => `${hostFolder(host)}/${name}`);
}
