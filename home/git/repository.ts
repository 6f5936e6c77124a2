/** Opens a home's repository through a git library, so that a commit needs no program and no network. @module */
import { GitConfigManager } from "isomorphic-git/managers";
import { join } from "path";
import { stat, textOrEmpty } from "../disk.ts";
import { KevinError } from "../error.ts";
import { userHome } from "../places.ts";
import { gitFileSystem } from "./file_system.ts";
import { gitFolder } from "./state.ts";
import { userGitFiles } from "./user_files.ts";

/** An open repository. It caches what it reads, so open it again after another program has changed it. */
export interface Repository {
  root: string;
  gitdir: string;
  /** The arguments that each of the library's calls takes. */
  // deno-lint-ignore no-explicit-any -- the library's type for a file system has every call of Node's.
  library: { fs: any; gitdir: string; cache: object };
  /** The trees that have been read, by id. */
  trees: Map<string, Map<string, { oid: string; mode: number }>>;
  /** A setting from the repository's config, or else from the user's. Included files are not read. */
  setting(key: string): Promise<string | undefined>;
  /** The names of a section's subsections, such as each remote's. */
  subsections(section: string): Promise<string[]>;
  /** The text of the user's own `ignore` or `attributes` file, which applies to every repository. */
  userRules(kind: "ignore" | "attributes"): Promise<string>;
}

/** Whether a setting's value is one of git's ways to say true. */
export function isOn(value: string | undefined): boolean {
  return /^(?:true|yes|on|1)$/i.test(value ?? "");
}

async function unsupportedFeature({ gitdir, setting }: Repository): Promise<string | undefined> {
  if (stat(join(gitdir, "commondir"))) return "is a linked worktree";
  if (await setting("extensions.objectformat") === "sha256") return "uses SHA-256";
  if (await setting("extensions.refstorage") === "reftable") return "uses reftable";
  return isOn(await setting("core.sparsecheckout")) ? "is a sparse checkout" : undefined;
}

/** Opens the repository whose work tree is `root`. It throws if there is none, or if the library would misread it. */
export async function openRepository(root: string): Promise<Repository> {
  const gitdir = gitFolder(root);
  if (!gitdir || !stat(join(gitdir, "HEAD"))) {
    throw new KevinError(`${root} is not a git repository, so it has no history. Run \`kevin init\` in a terminal.`);
  }
  const user = userGitFiles();
  const text = [...user.configs, join(gitdir, "config")].map(textOrEmpty).join("\n");
  const config = await GitConfigManager.get({ fs: { read: () => text } as never, gitdir });
  const setting = async (key: string): Promise<string | undefined> => (await config.get(key))?.toString();
  const repository: Repository = {
    root,
    gitdir,
    library: { fs: gitFileSystem(gitdir), gitdir, cache: {} },
    trees: new Map(),
    setting,
    subsections: async (section) => [...new Set<string>(await config.getSubsections(section))].filter(Boolean),
    async userRules(kind): Promise<string> {
      const chosen = await setting(kind === "ignore" ? "core.excludesfile" : "core.attributesfile");
      return textOrEmpty(chosen?.replace(/^~(?=\/)/, userHome) ?? join(user.folder, kind));
    },
  };
  const feature = await unsupportedFeature(repository);
  if (feature) throw new KevinError(`Kevin cannot keep the history of a repository that ${feature}. Use git itself.`);
  return repository;
}
