/**
 * The paths that the guard protects: those in the policy's rules, and built-in ones that no setting can remove.
 * @module
 */
import { isWithin } from "../../../home/disk.ts";
import type { Access } from "../../../home/home.ts";
import { LAYOUT } from "../../../home/layout.ts";
import { type BuiltInRule, DOT_ENV } from "../../built_in_rules.ts";
import { appliesTo, covers, type PathPattern, type PathRule } from "../../path_rule.ts";
import type { GuardConfig } from "../call.ts";
import { childPath, DiskView } from "./disk_view.ts";

/** A protected path or pattern, with the rule that protects it. */
export interface Protection extends PathPattern {
  decision: "deny" | "ask";
  /** The user's rule as written, or the name of one that is built in. */
  rule: string;
  kind: "secret" | "policy" | "rule" | BuiltInRule["subject"];
  /** `read` stops both reading and writing, and `write` stops only writing. */
  access: Access;
}

const USER_GIT_FILES = [".gitconfig", ".config/git/config"];

/** The protections for one call, and the view of the disk that resolves their links. */
export class Protections {
  readonly disk: DiskView;
  readonly home: string;
  readonly store: string;
  readonly #config: GuardConfig;
  readonly #lists: Partial<Record<Access, { protection: Protection; lowerCased: PathPattern }[]>> = {};
  #builtIn?: BuiltInRule[];

  constructor(config: GuardConfig) {
    const { home, paths } = config.policy;
    this.#config = config;
    this.home = home;
    this.store = childPath(home, LAYOUT.secrets);
    const denied = paths.filter((rule) => rule.decision === "deny" && rule.access === "read" && !rule.glob);
    const unreadable = [this.store, ...denied.map(({ base }) => base).filter((base) => !isWithin(home, base))];
    this.disk = new DiskView(unreadable, [home, config.policy.userHome]);
  }

  /**
   * Returns the protection that covers an absolute, normalised path, a deny before an ask. Case is ignored, because
   * some disks ignore it.
   */
  find(path: string, access: Access): Protection | undefined {
    const lower = path.toLowerCase();
    return this.#list(access).find(({ lowerCased }) =>
      lower.startsWith(lowerCased.base) && covers(lowerCased, lower) &&
      !(lowerCased.glob === DOT_ENV && this.#isInPythonEnvironment(path))
    )?.protection;
  }

  /** Whether the one `.env` in a path is a folder that holds a Python environment. */
  #isInPythonEnvironment(path: string): boolean {
    const [parent, ...rest] = path.split(/\/\.env(?=\/|$)/i);
    const folder = `${parent}/.env`;
    return rest.length === 1 && this.disk.kind(folder) === "folder" &&
      ["pyvenv.cfg", "bin/activate"].some((name) => this.disk.kind(`${folder}/${name}`));
  }

  /** Returns the protection for the user's own git config, which can name a program. It may be removed, but not written. */
  findGitFile(path: string): Protection | undefined {
    const bases = USER_GIT_FILES.map((name) => childPath(this.#config.policy.userHome, name));
    const base = bases.find((base) => isWithin(path.toLowerCase(), base.toLowerCase()));
    return base === undefined
      ? undefined
      : { base, decision: "deny", rule: "git hooks and config", kind: "policy", access: "write" };
  }

  /** Returns every protection against this kind of access. */
  all(access: Access): Protection[] {
    return this.#list(access).map(({ protection }) => protection);
  }

  #list(access: Access): { protection: Protection; lowerCased: PathPattern }[] {
    if (this.#lists[access]) return this.#lists[access];
    // Duplicates are dropped, since the local settings repeat most rules. A base is also protected under its real path.
    const reals = new Map<string, string>();
    const distinct = new Map<string, { protection: Protection; lowerCased: PathPattern }>();
    const { userHome } = this.#config.policy;
    const realUserHome = this.disk.real(userHome);
    for (const protection of this.#gather(access)) {
      // There are too many credentials to look up at each call. The wiring denies the targets of those that are links.
      if (protection.kind === "credential" && protection.base.startsWith(`${userHome}/`)) {
        reals.set(protection.base, realUserHome + protection.base.slice(userHome.length));
      }
      if (!reals.has(protection.base)) reals.set(protection.base, this.disk.real(protection.base));
      for (const base of [protection.base, reals.get(protection.base)!]) {
        const key = `${base}\0${protection.glob}`;
        if (distinct.has(key)) continue;
        const lowerCased = { base: base.toLowerCase(), glob: protection.glob, except: protection.except };
        distinct.set(key, { protection: { ...protection, base }, lowerCased });
      }
    }
    return this.#lists[access] = [...distinct.values()];
  }

  #gather(access: Access): Protection[] {
    const { policy, policyPaths, launchFiles, machinePaths, machineSecrets } = this.#config;
    const builtIn = (kind: Protection["kind"], rule: string, bases: string[]): Protection[] =>
      bases.map((base) => ({ base, decision: "deny", rule, kind, access: kind === "secret" ? "read" : "write" }));
    this.#builtIn ??= this.#config.builtInRules();
    // The first match gives the reason. For `.env` files, that should name the rule in the user's own settings.
    const rules: (PathRule & Partial<BuiltInRule>)[] = [
      ...this.#builtIn.filter(({ subject }) => subject !== "variables"),
      ...policy.paths,
      ...this.#builtIn.filter(({ subject }) => subject === "variables"),
    ];
    const fromRules = (decision: Protection["decision"]): Protection[] =>
      rules.filter((rule) => rule.decision === decision && appliesTo(rule, access))
        .map(({ base, glob, except, text, access, subject }) => ({
          base,
          glob,
          except,
          access,
          decision,
          rule: text,
          kind: subject ?? "rule",
        }));
    const own = access === "read" ? [] : [
      ...builtIn("policy", "policy files", policyPaths.map((path) => childPath(this.home, path))),
      ...builtIn("policy", "policy files", [this.home])
        .flatMap((home) => launchFiles.map((name) => ({ ...home, glob: `**/${name}` }))),
      ...builtIn("policy", "install and host settings", machinePaths),
    ];
    const secrets = builtIn("secret", "secret store", [this.store, ...machineSecrets]);
    return [...secrets, ...own, ...fromRules("deny"), ...fromRules("ask")];
  }
}
