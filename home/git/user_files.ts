/** The paths and variables that git needs, for the flags of a process that commits or syncs. @module */
import { userHome } from "../places.ts";

/** What a commit writes in a home. The config and the hooks are not among them. */
export const COMMIT_PATHS: readonly string[] = ["objects", "refs/heads", "logs", "index", "index.lock"]
  .map((name) => `.git/${name}`);

/** The user's git folder, their config files in the order that git reads them, and the usual names of an ignore file. */
export function userGitFiles(): { folder: string; configs: string[]; all: string[] } {
  const folder = `${Deno.env.get("XDG_CONFIG_HOME") || `${userHome()}/.config`}/git`;
  const configs = [`${folder}/config`, `${userHome()}/.gitconfig`];
  const rules = [".gitignore", ".gitignore_global", ".gitattributes"].map((name) => `${userHome()}/${name}`);
  return { folder, configs, all: [...configs, `${folder}/ignore`, `${folder}/attributes`, ...rules] };
}

/** The variables by which git, ssh and the usual credential helpers sign in to a remote. None holds a key. */
export const GIT_SIGN_IN_VARIABLES: readonly string[] = [
  "SSH_AUTH_SOCK",
  "SSH_ASKPASS",
  "GIT_SSH",
  "GIT_SSH_COMMAND",
  "GIT_ASKPASS",
  "XDG_RUNTIME_DIR",
  "DBUS_SESSION_BUS_ADDRESS",
];
