/** The paths that a commit needs, for the flags of the process that makes it. @module */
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
