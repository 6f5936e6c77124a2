/** The types with which a host declares what it needs in order to run Kevin in a linked folder. @module */
import type { JsonObject } from "../home/json.ts";
import type { CheckupFinding } from "./checkup.ts";

/** Entries that a JSON or TOML file must have. `path` is absolute. */
export interface LinkedSettings {
  path: string;
  entries: JsonObject;
  /** What is lost if the file cannot be written: all of Kevin on this host, or only the hiding of the secret store. */
  gives: "kevin" | "secrecy";
}

/** What a host's wiring for one link is made from. Paths are real and absolute. */
export interface LinkInput {
  /** The linked folder. */
  folder: string;
  /** The root of its repository's checkout. It is absent for a folder that is in no repository. */
  checkout?: string;
  /** The linked folder, and the same folder in each worktree that has it. */
  folders: string[];
  home: string;
  /** The secret stores of other homes, and the other paths of every store. Each may be gone at the next launch. */
  otherStores: string[];
  /** Whether the host's sandbox is to hide the secret stores from scripts. */
  usesSandbox: boolean;
  /** The folder of the copy of Kevin that the host will run. */
  kevin: string;
  /** Whether that copy is the user's install. */
  isInstall: boolean;
  /** Folders that decide how Kevin runs and which folders are linked. The agent must not write them. */
  protectedFolders: string[];
  /** Reads a settings file, without the entries that linking has added. */
  read(path: string): Promise<JsonObject>;
}

/** One host's wiring for one link. */
export interface LinkWiring {
  /** The files in the folder or its checkouts. Git is made to ignore them, and a tracked one is left alone. */
  files: LinkedSettings[];
  /** Sentences for the plan, which say what those files turn on. */
  effects: string[];
  /** The user's own files, which apply in every folder. What they add must do nothing in a folder with no link. */
  user?: { files: Omit<LinkedSettings, "gives">[]; effect: string };
  /** The names at which the host's sandbox puts files in the launch folder. Git is made to ignore them too. */
  placeholders?: string[];
  /** Whether each new worktree needs a file of its own. */
  isPerWorktree?: boolean;
}

/** How one host is linked. Each host's `linking.ts` exports one by default. */
export interface HostLinking {
  wiring(input: LinkInput): LinkWiring | Promise<LinkWiring>;
  /** Checks the settings and trust that can keep the wiring from working, or leave the secret store readable. */
  inspect(input: LinkInput): CheckupFinding[] | Promise<CheckupFinding[]>;
  /** A sentence for the doctor, on ways to launch the host that leave the secret store readable. */
  caveat?: string;
}
