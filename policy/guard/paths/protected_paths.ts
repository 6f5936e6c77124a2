/** The paths that the guard protects: the policy's, and those that hold whatever the policy says. @module */
import { isWithin } from "../../../home/disk.ts";
import type { Access } from "../../../home/home.ts";
import { LAYOUT } from "../../../home/layout.ts";
import { covers, governs, type PathPattern } from "../../path_rule.ts";
import type { Setting } from "../call.ts";
import { child, DiskView } from "./disk_view.ts";

/** A protected place. */
export interface Fence extends PathPattern {
  decision: "deny" | "ask";
  /** The user's rule as written, or the name of one that is built in. */
  rule: string;
  kind: "secret" | "policy" | "rule";
  /** The least access that it stops. */
  access: Access;
}

/** What in `.git`, besides `hooks` and `config`, names a program or a place to take those two from. */
const GIT_FILES = ["commondir", "config.worktree", "modules", "worktrees", "rebase-merge"];
const USER_GIT_FILES = [".gitconfig", ".config/git/config"];

/** The protected places for one call, with the view of the disk on which they are found. */
export class Fences {
  readonly disk: DiskView;
  readonly home: string;
  readonly store: string;
  readonly #setting: Setting;
  readonly #lists: Partial<Record<Access, { fence: Fence; folded: PathPattern }[]>> = {};

  constructor(setting: Setting) {
    const { home, paths } = setting.policy;
    this.#setting = setting;
    this.home = home;
    this.store = child(home, LAYOUT.secrets);
    const denied = paths.filter((rule) => rule.decision === "deny" && rule.access === "read" && !rule.glob);
    this.disk = new DiskView([this.store, ...denied.map(({ base }) => base).filter((base) => !isWithin(home, base))]);
  }

  /** The fence around an absolute, normalised path: a deny before an ask. Case is ignored, as some disks ignore it. */
  at(path: string, access: Access): Fence | undefined {
    const lower = path.toLowerCase();
    return this.#list(access).find(({ folded }) => lower.startsWith(folded.base) && covers(folded, lower))?.fence;
  }

  /** The fence around a file through which git can be made to run a program. Such a file may still be removed. */
  ofGit(path: string): Fence | undefined {
    const { userHome } = this.#setting.policy;
    const bases = [
      ...GIT_FILES.map((name) => `${this.home}/.git/${name}`),
      ...USER_GIT_FILES.map((name) => child(userHome, name)),
    ];
    const base = bases.find((base) => isWithin(path.toLowerCase(), base.toLowerCase()));
    return base === undefined
      ? undefined
      : { base, decision: "deny", rule: "git hooks and config", kind: "policy", access: "write" };
  }

  /** Every fence against this access. */
  all(access: Access): Fence[] {
    return this.#list(access).map(({ fence }) => fence);
  }

  #list(access: Access): { fence: Fence; folded: PathPattern }[] {
    if (this.#lists[access]) return this.#lists[access];
    // The local settings repeat most rules, and a base may have a second name behind a link.
    const reals = new Map<string, string>();
    const distinct = new Map<string, { fence: Fence; folded: PathPattern }>();
    for (const fence of this.#gather(access)) {
      if (!reals.has(fence.base)) reals.set(fence.base, this.disk.real(fence.base));
      for (const base of [fence.base, reals.get(fence.base)!]) {
        const key = `${base}\0${fence.glob}`;
        if (distinct.has(key)) continue;
        distinct.set(key, { fence: { ...fence, base }, folded: { base: base.toLowerCase(), glob: fence.glob } });
      }
    }
    return this.#lists[access] = [...distinct.values()];
  }

  #gather(access: Access): Fence[] {
    const { policy, policyPaths, machinePaths, machineSecrets } = this.#setting;
    const builtIn = (kind: Fence["kind"], rule: string, bases: string[]): Fence[] =>
      bases.map((base) => ({ base, decision: "deny", rule, kind, access: kind === "secret" ? "read" : "write" }));
    const ruled = (decision: Fence["decision"]): Fence[] =>
      policy.paths.filter((rule) => rule.decision === decision && governs(rule, access))
        .map(({ base, glob, text, access }) => ({ base, glob, access, decision, rule: text, kind: "rule" }));
    const own = access === "read" ? [] : [
      ...builtIn("policy", "policy files", policyPaths.map((path) => child(this.home, path))),
      ...builtIn("policy", "install and host settings", machinePaths),
    ];
    return [
      ...builtIn("secret", "secret store", [this.store, ...machineSecrets]),
      ...own,
      ...ruled("deny"),
      ...ruled("ask"),
    ];
  }
}
