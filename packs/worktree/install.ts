/** Installs a worktree's dependencies. This runs outside the sandbox, so it must run no repository code. @module */
import { isAbsolute, join } from "path";
import { ifPresent, readFile } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { isObject, parseObject } from "../../home/json.ts";
import { untrustedIssuerAdvice } from "../../home/network.ts";
import { npmNetworkEnvironment } from "./npm_network.ts";
import { runWithCleanEnv } from "./program.ts";

/** These tools load plugins or build scripts from the repository, so they are left to the sandboxed shell. */
const OTHER_TOOLS: Record<string, string> = {
  "pnpm-lock.yaml": "pnpm install",
  "yarn.lock": "yarn install",
  "bun.lock": "bun install",
  "bun.lockb": "bun install",
  "deno.lock": "deno install",
  "uv.lock": "uv sync",
  "poetry.lock": "poetry install",
};

/** The keys of a project's `.npmrc` that name neither a program nor a place on the disk. */
const HARMLESS_KEY =
  /^(?:(?:@[\w.-]+:)?registry|\/\/\S+:(?:_authToken|_auth|username|_password)|always-auth|save(?:-exact|-prefix)?|(?:legacy|strict)-peer-deps|engine-strict|package-lock|lockfile-version|ignore-scripts|audit(?:-level)?|fund|progress|loglevel|prefer-offline|update-notifier|min-release-age)$/;

// A git dependency is built by its own scripts whatever `--ignore-scripts` says, so npm gets no git and no shell.
const SAFE_NPM_FLAGS = [
  "--ignore-scripts",
  "--git=/dev/null",
  "--script-shell=/dev/null",
  "--install-links=false",
  "--no-audit",
  "--no-fund",
  "--no-update-notifier",
];

const UNTRUSTED_ISSUER = /^npm (?:error|ERR!) code (?:UNABLE_TO_(?:GET_ISSUER|VERIFY_LEAF)|\w*SELF_SIGNED_CERT)/m;

export interface InstallResult {
  installed: boolean;
  message: string;
}

function lstatIn(folder: string, name: string): Deno.FileInfo | undefined {
  return ifPresent(() => Deno.lstatSync(join(folder, name)));
}

function leadsOutside(folder: string, lock: string): boolean {
  const { packages } = parseObject(readFile(join(folder, lock), lock) ?? "", lock);
  const isOutside = (path: string): boolean => isAbsolute(path) || path.split(/[\\/]/).includes("..");
  return Object.keys(isObject(packages) ? packages : {}).some(isOutside);
}

function reasonNotToInstall(folder: string, lock: string | undefined): string | undefined {
  const other = Object.keys(OTHER_TOOLS).find((name) => lstatIn(folder, name));
  if (!lock && other) return `only npm is run outside the sandbox. Run \`${OTHER_TOOLS[other]}\` in the shell`;
  if (!lstatIn(folder, "package.json")) return "there is no package.json";
  const inShell = "Run npm in the shell";
  const link = ["package.json", ".npmrc", lock ?? []].flat().find((name) => lstatIn(folder, name)?.isFile === false);
  if (link) return `${link} is not a plain file. ${inShell}`;
  if (lstatIn(folder, "node_modules")) return `the branch has its own node_modules. ${inShell}`;
  if (lock && leadsOutside(folder, lock)) return `${lock} names a folder outside the worktree. ${inShell}`;
  const lines = (readFile(join(folder, ".npmrc"), ".npmrc") ?? "").split(/[\r\n]+/).map((line) => line.trim());
  const isHarmless = (line: string): boolean =>
    /^(?:[#;]|$)/.test(line) || HARMLESS_KEY.test(line.split("=")[0]!.trim());
  if (!lines.every(isHarmless)) return `.npmrc has a setting that may name a program or a folder. ${inShell}`;
  // npm expands variables there, so the repository could have the proxy's password sent to a registry of its choice.
  if (lines.some((line) => /\$\{[^}]*proxy/i.test(line))) return `.npmrc reads a proxy variable. ${inShell}`;
}

/** Runs npm in a new worktree. Failure is returned, not thrown, because the worktree is usable anyway. */
export async function installDependencies(folder: string, signal: AbortSignal): Promise<InstallResult> {
  try {
    const lock = ["npm-shrinkwrap.json", "package-lock.json"].find((name) => lstatIn(folder, name));
    const reason = reasonNotToInstall(folder, lock);
    if (reason) return { installed: false, message: `Nothing was installed: ${reason}.` };
    const command = lock ? ["ci"] : ["install", "--no-package-lock"];
    const { code, stderr } = await runWithCleanEnv(
      "npm",
      [...command, ...SAFE_NPM_FLAGS, `--prefix=${folder}`],
      folder,
      npmNetworkEnvironment(),
      signal,
    );
    // Report only the error code. npm quotes a package.json that it cannot parse, which may be a link to a secret.
    const reasonCode = /^(?:npm (?:error|ERR!) code E[A-Z\d_]{1,30}|Stopped after \d+ s)\b/m.exec(stderr)?.[0] ??
      `exit ${code}`;
    if (code !== 0 && UNTRUSTED_ISSUER.test(stderr)) {
      return {
        installed: false,
        message: `\`npm ${command[0]}\` cannot reach its registry: ${untrustedIssuerAdvice()}.`,
      };
    }
    return code === 0
      ? {
        installed: true,
        message: `\`npm ${command[0]}\` ran with scripts off. \`npm rebuild\` in the shell runs them.`,
      }
      : { installed: false, message: `\`npm ${command[0]}\` failed (${reasonCode}). Run it in the shell to see why.` };
  } catch (error) {
    if (!(error instanceof KevinError || error instanceof Deno.errors.NotCapable)) throw error;
    const message = error instanceof KevinError
      ? error.message
      : "Nothing was installed: the server may not run npm or read its files.";
    return { installed: false, message };
  }
}
