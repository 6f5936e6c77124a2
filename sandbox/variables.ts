/** The environment of a command in the sandbox, as lines of a shell script. @module */
import { join } from "path";
import { dotenvEntries } from "../home/dotenv.ts";
import { LAYOUT } from "../home/layout.ts";
import { isCredential } from "../home/redaction/credential.ts";
import { shellWord } from "../home/text.ts";
import { MANIFESTS } from "../hosts/mod.ts";
import type { Policy } from "../policy/policy.ts";
import { type Survey, withParents } from "./survey.ts";

const NAME = /^[A-Za-z_]\w*$/;

/** The variables that a shell needs, which stay even if a `.env` file names them too. */
const KEPT = /^(PATH|HOME|USER|LOGNAME|SHELL|PWD|TERM|TMPDIR|TZ|LANG|LC_\w+|SSH_AUTH_SOCK|XDG_\w+|kevin_\w+)$/;

/** Shell patterns for the names of the variables that may hold a key. */
const KEY_NAMES = ["KEY", "SECRET", "TOKEN", "PASSWORD", "PASSWD", "CREDENTIAL"]
  .flatMap((word) => [`*${word}*`, `*_${word.toLowerCase()}`]);

/** The files that a host, or its runtime, may load into its own environment from a folder. */
const ENV_FILES = [
  ...["", ".local", ".development", ".production", ".test"].map((ending) => `.env${ending}`),
  ...MANIFESTS.filter(({ kevinSandbox }) => kevinSandbox).flatMap(({ wiringFolders }) => wiringFolders)
    .map((folder) => `${folder}/.env`),
];

/**
 * The variables that move each package manager's cache. The user's own caches are read-only, because what is planted in
 * one would later run outside the sandbox.
 */
const CACHES = {
  npm_config_cache: "npm",
  YARN_CACHE_FOLDER: "yarn",
  BUN_INSTALL_CACHE_DIR: "bun",
  PIP_CACHE_DIR: "pip",
  UV_CACHE_DIR: "uv",
  GOCACHE: "go",
  CCACHE_DIR: "ccache",
};

function exportLines(variables: [name: string, value: string][]): string[] {
  return variables.map(([name, value]) => `export ${name}=${shellWord(value)}`);
}

/** Points the package managers at the sandbox's own `folder` of caches. */
export function cacheLines(folder: string): string[] {
  return exportLines(Object.entries(CACHES).map(([name, cache]) => [name, join(folder, cache)]));
}

/** Removes the keys and what `.env` files define, and sets the policy's variables. A linked folder keeps the user's keys. */
export function variableLines(survey: Survey, policy: Policy, launch: string, isLinked: boolean): string[] {
  const folders = [...new Set([...withParents(launch), policy.userHome])];
  const files = folders.flatMap((folder) =>
    [...ENV_FILES, ...isLinked ? [] : [".envrc"]].map((name) => join(folder, name))
  );
  const defined = survey.read([...files, ...isLinked ? [] : [join(policy.home, LAYOUT.keys)]])
    .flatMap(dotenvEntries).flatMap(({ name = "" }) => NAME.test(name) && !KEPT.test(name) ? [name] : []);
  const patterns = [
    ...MANIFESTS.flatMap(({ kevinSandbox }) => kevinSandbox?.keyVariables ?? []),
    ...isLinked ? [] : KEY_NAMES,
    ...defined,
  ];
  const own = Object.entries(policy.env).filter(([name, value]) => NAME.test(name) && !isCredential(name, value));
  return [
    // The words of the values are tried too, which does no harm. Git fails without a key that its count promises.
    "set -f",
    "for kevin_name in $(export -p); do",
    "  case ${kevin_name%%=*} in",
    "    '' | [0-9]* | *[!A-Za-z0-9_]* | GIT_CONFIG_KEY_*) ;;",
    ...patterns.length > 0 ? [`    ${[...new Set(patterns)].join(" | ")}) unset "\${kevin_name%%=*}" ;;`] : [],
    "  esac",
    "done",
    ...isLinked ? [] : exportLines(own),
  ];
}
