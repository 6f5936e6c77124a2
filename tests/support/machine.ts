import { existsSync } from "node:fs";
import { dirname, join } from "path";
import type { ProgramResult } from "../../home/run_program.ts";
import { MANIFESTS } from "../../hosts/mod.ts";
import { requireNamespace } from "./namespace.ts";
import { type HostName, hostProgram } from "./packages.ts";
import { ignoreBrokenPipe } from "./process.ts";
import { SYSTEM_FOLDERS, which } from "./which.ts";

export type { ProgramResult };

/** `cwd` defaults to the user's home, and `env` is added to the machine's. */
export interface RunOptions {
  cwd?: string;
  env?: Record<string, string>;
  stdin?: string | Uint8Array;
}

/** A throwaway user account: nothing run in it sees this machine's settings or credentials. */
export interface Machine extends AsyncDisposable {
  /** Holds `user/` (HOME), `tmp/` (TMPDIR) and `bin/` (first on PATH). Removed on disposal. */
  root: string;
  userHome: string;
  /** The whole environment of what the machine runs. */
  env: Record<string, string>;
  run(argv: string[], options?: RunOptions): Promise<ProgramResult>;
}

/** What a scratch machine starts with. */
export interface MachineOptions {
  /** The hosts to put on PATH. A driver brings its own host, so this is for programs that look for one. */
  hosts?: HostName[];
  /** Start with no Deno cache, as a new user does. By default the test runner's is shared. */
  emptyDenoCache?: boolean;
  /** The folder to make the machine in. */
  parent?: string;
}

// The hosts' sandboxes can write to /tmp, so a home there would not be confined as a real one is.
const PARENT = "/var/tmp";

/** The folder, under a user's home directory, that holds Deno's cache. */
export const CACHE_FOLDER: string = Deno.build.os === "darwin" ? "Library/Caches" : ".cache";

const GIT_CONFIG = "[user]\n\tname = Ada\n\temail = ada@example.com\n[init]\n\tdefaultBranch = main\n";

/** Makes a scratch machine: `await using machine = await scratchMachine()`. */
export async function scratchMachine(options: MachineOptions = {}): Promise<Machine> {
  if (options.hosts?.length) requireNamespace();
  const root = await Deno.realPath(await Deno.makeTempDir({ dir: options.parent ?? PARENT, prefix: "kevin-" }));
  const userHome = join(root, "user");
  for (const folder of ["user", "tmp", "bin"]) await Deno.mkdir(join(root, folder));
  await Deno.writeTextFile(join(userHome, ".gitconfig"), GIT_CONFIG);
  // Codex runs commands in a login shell, where the system's profile resets PATH.
  await Deno.writeTextFile(join(userHome, ".profile"), `PATH="${root}/bin:$PATH"\n`);
  await linkPrograms(join(root, "bin"), options.hosts ?? []);
  if (!options.emptyDenoCache) await shareDenoCache(userHome);
  const env = {
    HOME: userHome,
    TMPDIR: join(root, "tmp"),
    PATH: [join(root, "bin"), ...SYSTEM_FOLDERS.map((folder) => withoutOwnAgents(folder, root))].join(":"),
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
    GIT_CONFIG_NOSYSTEM: "1",
    DENO_NO_UPDATE_CHECK: "1",
  };
  return {
    root,
    userHome,
    env,
    run: (argv, given = {}) => run(argv, { ...given, cwd: given.cwd ?? userHome, env: { ...env, ...given.env } }),
    [Symbol.asyncDispose]: () => remove(root),
  };
}

// Links, because the folders of these programs often hold the developer's own hosts too.
async function linkPrograms(bin: string, hosts: HostName[]): Promise<void> {
  await Deno.symlink(Deno.execPath(), join(bin, "deno"));
  for (const host of hosts) await Deno.symlink(hostProgram(host), join(bin, host));
  for (const name of ["git", "node", "npm", "npx", "pwsh", "tmux"]) {
    const path = which(name);
    if (path && !SYSTEM_FOLDERS.includes(dirname(path))) await Deno.symlink(path, join(bin, name));
  }
}

/** A system folder, or a mirror of it where `npm install -g` put the developer's own host or Kevin there. */
function withoutOwnAgents(folder: string, root: string): string {
  const own = [...MANIFESTS.map(({ program }) => program), "kevin", "agent"];
  if (!own.some((name) => existsSync(join(folder, name)))) return folder;
  const mirror = join(root, "system", folder);
  Deno.mkdirSync(mirror, { recursive: true });
  for (const { name } of Deno.readDirSync(folder)) {
    if (!own.includes(name)) Deno.symlinkSync(join(folder, name), join(mirror, name));
  }
  return mirror;
}

let denoCache: string | undefined;

// A link at the default place, because Codex does not pass DENO_DIR to an MCP server.
async function shareDenoCache(userHome: string): Promise<void> {
  denoCache ??= Deno.env.get("DENO_DIR") ??
    JSON.parse((await run([Deno.execPath(), "info", "--json"], { env: Deno.env.toObject() })).stdout).denoDir;
  const caches = join(userHome, CACHE_FOLDER);
  await Deno.mkdir(caches, { recursive: true });
  await Deno.symlink(denoCache!, join(caches, "deno"));
}

async function run([program, ...args]: string[], { cwd, env, stdin }: RunOptions): Promise<ProgramResult> {
  const child = new Deno.Command(program!, {
    args,
    cwd,
    env,
    clearEnv: true,
    stdin: stdin === undefined ? "null" : "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const [output] = await Promise.all([child.output(), stdin === undefined ? undefined : feed(child, stdin)]);
  const decoder = new TextDecoder();
  return { code: output.code, stdout: decoder.decode(output.stdout), stderr: decoder.decode(output.stderr) };
}

function feed(child: Deno.ChildProcess, input: string | Uint8Array): Promise<void> {
  return new Blob([input as BlobPart]).stream().pipeTo(child.stdin).catch(ignoreBrokenPipe);
}

// A hook's detached child may still be writing, which makes a removal fail with "not empty".
async function remove(root: string): Promise<void> {
  for (let triesLeft = 50;; triesLeft--) {
    try {
      return await Deno.remove(root, { recursive: true });
    } catch (error) {
      if (triesLeft === 0) throw error;
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  }
}
