import { fileURLToPath } from "node:url";
import { existsSync, globSync } from "node:fs";
import { join, resolve } from "path";

/** The root of this repository. */
export const REPOSITORY: string = resolve(fileURLToPath(import.meta.url), "../../..");

/** The git-ignored folder that holds what tests and benchmarks download. */
export const CACHE: string = join(REPOSITORY, ".cache");

/** The npm packages that `deno task test` installs before it leaves the network. */
export const PINNED = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@openai/codex": "0.177.4",
  "@google/gemini-cli": "0.72.0",
  "opencode-ai": "1.19.5",
  "@octokit/openapi": "24.0.0",
  "@playwright/mcp": "0.0.88",
} as const;

/** An npm cache in which `deno task test` has run `npx deno`, so that the README's set-up command works offline. */
export const NPX_CACHE: string = join(CACHE, "npx");

/** The hosts, by the name of their command. */
export type HostName = "claude" | "codex" | "opencode" | "gemini";

function prefixOf(name: string, version: string): string {
  return join(CACHE, "npm", `${name.replace("/", "+")}@${version}`);
}

/**
 * Installs a package into the cache unless it is there, and gives its folder. Its commands are in the `.bin` of the
 * enclosing `node_modules`. Install scripts do not run. The first call needs the network.
 */
export async function npmPackage(name: string, version: string): Promise<string> {
  const prefix = prefixOf(name, version);
  if (!existsSync(prefix)) await install(`${name}@${version}`, prefix);
  return join(prefix, "node_modules", name);
}

// The folder appears by one rename, so a concurrent or killed run never leaves half a package.
async function install(spec: string, prefix: string): Promise<void> {
  await Deno.mkdir(join(CACHE, "npm"), { recursive: true });
  const staging = await Deno.makeTempDir({ dir: join(CACHE, "npm"), prefix: ".installing-" });
  try {
    console.error(`Installing ${spec}`);
    const args = ["install", "--prefix", staging, "--ignore-scripts", "--no-audit", "--no-fund", spec];
    const { success, stderr } = await new Deno.Command("npm", { args, cwd: staging }).output();
    if (!success) throw new Error(`Cannot install ${spec}. npm said:\n${new TextDecoder().decode(stderr)}`);
    await Deno.rename(staging, prefix).catch((error) => {
      if (!existsSync(prefix)) throw error;
    });
  } finally {
    if (existsSync(staging)) await Deno.remove(staging, { recursive: true });
  }
}

/** The folder of a package from {@link PINNED}. */
export function pinnedPackage(name: keyof typeof PINNED): string {
  const folder = join(prefixOf(name, PINNED[name]), "node_modules", name);
  if (!existsSync(folder)) throw new Error(`${name} is not installed. Run \`deno task test\`, which installs it.`);
  return folder;
}

/** The program of a pinned host. npm puts a native one in a sibling package for this platform. */
export function hostProgram(host: HostName): string {
  if (host === "gemini") return join(pinnedPackage("@google/gemini-cli"), "bundle/gemini.js");
  const [name, pattern] = host === "claude"
    ? ["@anthropic-ai/claude-code", "claude-code-*/claude"] as const
    : host === "opencode"
    ? ["opencode-ai", "opencode-*-{x64,arm64}/bin/opencode"] as const
    : ["@openai/codex", "codex-*/vendor/*/bin/codex"] as const;
  const scope = resolve(pinnedPackage(name), "..");
  const [program] = globSync(pattern, { cwd: scope }).sort();
  if (!program) throw new Error(`npm installed no ${host} program for ${Deno.build.target} under ${scope}.`);
  return join(scope, program);
}
