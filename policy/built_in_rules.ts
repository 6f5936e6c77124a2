/**
 * The rules that every home has without a line in its settings. They are kept out of the committed file, because they
 * depend on the machine, and because an older Kevin that shares the home would hold its own tools to them.
 * @module
 */
import { basename, dirname } from "path";
import { isWithin } from "../home/disk.ts";
import type { Access } from "../home/home.ts";
import { IDENTITY_STACK, LAYOUT } from "../home/layout.ts";
import { CREDENTIAL_FILES, PUBLIC_SSH_FILES } from "./credential_files.ts";
import { type Anchors, EXCEPTION_CLASS_START, type PathPattern, type PathRule } from "./path_rule.ts";

/** The `source` of a built-in rule. */
export const BUILT_IN = "built in";

/** The glob for `.env` itself. A folder of that name may be a Python environment, which stays readable. */
export const DOT_ENV = "**/.env";

/** Every file that holds a project's variables, and none of the templates for one. */
export const ENV_FILES: readonly Omit<PathPattern, "base">[] = [
  { glob: DOT_ENV },
  { glob: "**/.envrc" },
  { glob: "**/.env.*", except: ["example", "sample", "template", "dist"] },
];

/** What later sessions are given, and only Kevin's tools and the user write. */
const TOOL_WRITTEN = [dirname(LAYOUT.sessions), dirname(LAYOUT.memory), LAYOUT.catalogue, LAYOUT.taskSummary];

/** What the built-in rules need to know of the hosts. */
export interface HostFiles {
  /** The absolute paths of the hosts' own sign-ins. A `*` in a file's name is wild. */
  signIns: string[];
  /** The files at a home's root, outside the wiring's folders, from which a host loads settings or code. */
  launchFiles: string[];
  /** The names of the files that a host loads as instructions, in any folder. */
  instructionFiles: string[];
}

/** A rule that Kevin supplies. `subject` says what it protects. */
export interface BuiltInRule extends PathRule {
  subject: "credential" | "variables" | "records" | "instructions" | "git" | "launch";
}

/** Makes a built-in rule. Its text is the rule as a user would write it. */
export function builtInRule(subject: BuiltInRule["subject"], pattern: PathPattern, anchors: Anchors): BuiltInRule {
  const { base, glob, except } = pattern;
  const access: Access = subject === "credential" || subject === "variables" ? "read" : "write";
  const start = base.startsWith(`${anchors.userHome}/`) && !isWithin(base, anchors.home)
    ? `~${base.slice(anchors.userHome.length)}`
    : isWithin(base, anchors.home)
    ? base.slice(anchors.home.length)
    : `/${base === "/" ? "" : base}`;
  const exceptions = except ? ` except *${except.join(", *")}` : "";
  const text = `${access === "read" ? "Read" : "Edit"}(${start}${glob ? `/${glob}` : ""})${exceptions}`;
  const decision = subject === "instructions" ? "ask" : "deny";
  return { base, glob, except, subject, access, decision, text, source: BUILT_IN, isSandbox: false };
}

/**
 * The rules for `.env` files anywhere on the disk, which last as long as the settings deny `.env`. They are the only
 * built-in rules that bind Kevin's own tools too.
 */
export function envFileRules(policy: Anchors & { paths: PathRule[] }): BuiltInRule[] {
  const deniesEnv = policy.paths.some(({ access, decision, glob }) =>
    access === "read" && decision === "deny" && glob === DOT_ENV
  );
  return deniesEnv ? ENV_FILES.map((pattern) => builtInRule("variables", { base: "/", ...pattern }, policy)) : [];
}

/** The pattern for one of `HostFiles.signIns`. */
export function signInPattern(path: string): PathPattern {
  return basename(path).includes("*") ? { base: dirname(path), glob: basename(path) } : { base: path };
}

/** Returns the built-in rules beside the user's own. A `Read` allow that names a credential's path lifts its rule. */
export function builtInRules(policy: Anchors & { paths: PathRule[] }, hosts: HostFiles): BuiltInRule[] {
  const { home, userHome, paths } = policy;
  const reads = paths.filter(({ access }) => access === "read");
  const allowed = new Set(reads.filter(({ decision, glob }) => decision === "allow" && !glob).map(({ base }) => base));
  const rules = (subject: BuiltInRule["subject"], patterns: PathPattern[]): BuiltInRule[] =>
    patterns.map((pattern) => builtInRule(subject, pattern, policy));
  const inHome = (path: string): PathPattern => ({ base: `${home}/${path}` });
  const credentials: PathPattern[] = [
    { base: `${userHome}/.ssh`, glob: "*", except: PUBLIC_SSH_FILES },
    ...[...CREDENTIAL_FILES].map((path) => ({ base: `${userHome}/${path}` })),
    ...hosts.signIns.map(signInPattern),
  ];
  return [
    ...rules("credential", credentials.filter(({ base }) => !allowed.has(base))),
    ...envFileRules(policy),
    ...rules("git", [inHome(".git")]),
    ...rules("launch", hosts.launchFiles.map(inHome)),
    ...rules("records", TOOL_WRITTEN.map(inHome)),
    ...rules("instructions", [
      ...[...IDENTITY_STACK, ...hosts.instructionFiles].map(inHome),
      ...hosts.instructionFiles.map((name) => ({ base: home, glob: `**/${name}` })),
    ]),
  ];
}

/** The wiring puts this in each sandbox path that stands for a built-in rule. It does not change the path. */
export const WIRED_PATH_MARK = "/./";

/**
 * Whether an entry of the local settings is the wiring's copy of a built-in rule. Kevin reads the policy without these,
 * since they are meant for the agent and would also stop Kevin's own tools.
 */
export function isWiredCopy(text: string): boolean {
  if (text.startsWith("Read(~/") && CREDENTIAL_FILES.has(text.slice("Read(~/".length, -1))) return true;
  if (text.startsWith("Edit(//")) return TOOL_WRITTEN.some((path) => text.endsWith(`/${path})`));
  return text.includes(EXCEPTION_CLASS_START) || text.includes(WIRED_PATH_MARK);
}
