/** The facts about a host that the guard, the role flags, the ignore list, seeds and the doctor work from. @module */
import { userHome } from "../home/places.ts";

/** A host's manifest. It is data only, because every hook loads it. Paths are relative to the home. */
export interface HostManifest {
  /** What people call it. */
  title: string;
  /** The program that starts it. */
  program: string;
  user: UserFolder;
  /** The folders that hold its wiring. The agent may not write them, and Kevin's server may. */
  wiringFolders: string[];
  /** Its settings files, which people may keep with their dotfiles, behind a link. */
  settingsFiles: string[];
  /** The wiring that belongs to one machine, which git ignores. */
  machinePaths: string[];
  /** The wiring files that can hold a key. The doctor fails when git tracks one. */
  mayHoldKeys: string[];
  /** Where it looks for a home's own skills. */
  skillFolder: string;
  /** What a user types before the name of one of Kevin's skills. */
  skillPrefix: string;
  /** The names of the files that it loads as instructions, from whichever folder holds them. The main one is first. */
  instructionFiles: string[];
  /** The home's files that it does not load by itself, most important first. Session start gives them instead. */
  unloadedFiles: { atRoot: readonly string[]; inSubfolder: readonly string[] };
  /** The most characters of context that reach the model from session start. */
  contextLimit: number;
  /** Its commands that change its settings: one of `programs`, then one of `groups`. The guard refuses them. */
  settingsCommands: { programs: string[]; groups: string[] };
  /** The variable in which it gives hooks and the shell its launch folder, if it has one. */
  launchVariable?: string;
  /** Other variables that the memory hooks read under this host. */
  hookVariables?: string[];
  /** Whether a hook can make it ask the user. */
  canAsk: boolean;
  /** Whether it shows Kevin's notices by itself, so that the banner need not. */
  showsNotices?: true;
}

/** A host's own folder, outside every home. Paths are relative to that folder. */
export interface UserFolder {
  /** The variable that moves the folder. */
  variable: string;
  /** Where it is otherwise, relative to the user's home directory. */
  standard: string;
  /** The files and folders that configure the host. The agent may not write them. */
  settings: string[];
  /** Those of the settings that the wiring depends on, which Kevin's server may therefore read. */
  readByWiring?: string[];
  /** The files and folders that hold its transcripts. */
  transcripts: string[];
}

/** A host's own folder, for this launch. */
export function hostFolder({ user }: HostManifest): string {
  return Deno.env.get(user.variable)?.replace(/\/+$/, "") || `${userHome()}/${user.standard}`;
}

/** Where a host keeps its transcripts, for this launch. */
export function transcriptFolders(host: HostManifest): string[] {
  return host.user.transcripts.map((name) => `${hostFolder(host)}/${name}`);
}
