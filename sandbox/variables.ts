/** The environment of a command in the sandbox, as lines of a shell script. @module */
import { join } from "path";
import { LAYOUT } from "../home/layout.ts";
import { shellWord } from "../home/text.ts";
import { MANIFESTS } from "../hosts/mod.ts";
import type { Policy } from "../policy/policy.ts";
import { plainVariables } from "../policy/variables.ts";
import { commandLine, withParents } from "./survey.ts";

/** The variables that a shell needs, which stay even if a `.env` file names them too. */
const KEPT = "PATH HOME USER LOGNAME SHELL PWD TERM TMPDIR TZ LANG LC_* SSH_AUTH_SOCK XDG_* kevin_*".split(" ");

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

/** Removes each variable that one of these files defines. They are read afresh, so that nothing of them is in the plan. */
function unsetDefined(files: string[]): string[] {
  return [
    `for kevin_file in ${commandLine(files)}; do`,
    '  [ -f "$kevin_file" ] && [ -r "$kevin_file" ] || continue',
    '  while IFS== read -r kevin_name kevin_value || [ -n "$kevin_name" ]; do',
    // The name is the last word before the `=`, after any `export` or byte order mark.
    "    case $kevin_name in *[#:]*) continue ;; esac",
    '    kevin_name=${kevin_name%"${kevin_name##*[A-Za-z0-9_]}"} && kevin_name=${kevin_name##*[!A-Za-z0-9_]}',
    `    case $kevin_name in '' | [0-9]* | ${KEPT.join(" | ")}) ;; *) command unset "$kevin_name" 2>/dev/null ;; esac`,
    '  done <"$kevin_file"',
    "done",
  ];
}

/** Removes each variable whose name matches one of these patterns. */
function unsetMatching(patterns: string[]): string[] {
  return patterns.length === 0 ? [] : [
    // The words of the values are tried too, which does no harm. Git fails without a key that its count promises.
    "set -f",
    "for kevin_name in $(export -p); do",
    "  case ${kevin_name%%=*} in",
    "    '' | [0-9]* | *[!A-Za-z0-9_]* | GIT_CONFIG_KEY_*) ;;",
    `    ${patterns.join(" | ")}) unset "\${kevin_name%%=*}" ;;`,
    "  esac",
    "done",
  ];
}

/** Removes the keys and what `.env` files define, and sets the policy's variables. A linked folder keeps the user's keys. */
export function variableLines(policy: Policy, launch: string, isLinked: boolean): string[] {
  const names = [...ENV_FILES, ...isLinked ? [] : [".envrc"]];
  const files = [...new Set([...withParents(launch), policy.userHome])]
    .flatMap((folder) => names.map((name) => `${folder}/${name}`));
  const hostKeys = MANIFESTS.flatMap(({ kevinSandbox }) => kevinSandbox?.keyVariables ?? []);
  if (isLinked) return [...unsetDefined(files), ...unsetMatching(hostKeys)];
  const own = Object.entries(plainVariables(policy)).filter(([name]) => /^[A-Za-z_]\w*$/.test(name));
  return [
    ...unsetDefined([...files, join(policy.home, LAYOUT.keys)]),
    ...unsetMatching([...hostKeys, ...KEY_NAMES]),
    ...exportLines(own),
  ];
}
