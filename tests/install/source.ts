import assert from "assert";
import { existsSync } from "node:fs";
import { dirname, join } from "path";
import { filesHolding, homeAt, type ScratchHome } from "../support/home.ts";
import type { Host } from "../support/hosts.ts";
import { CACHE_FOLDER, type Machine, type ProgramResult, type RunOptions } from "../support/machine.ts";
import { NPX_CACHE, REPOSITORY } from "../support/packages.ts";

/** Runs a program that must succeed. */
export async function must(machine: Machine, argv: string[], options?: RunOptions): Promise<ProgramResult> {
  const ran = await machine.run(argv, options);
  assert.equal(ran.code, 0, `${argv.join(" ")}\n${ran.stdout}\n${ran.stderr}`);
  return ran;
}

/** A git repository of the project as it is on disk, with nothing built. */
export async function publish(machine: Machine): Promise<string> {
  const folder = join(machine.root, "kevin.git");
  const listed = await must(machine, ["git", "-c", "safe.directory=*", "ls-files", "-zco", "--exclude-standard"], {
    cwd: REPOSITORY,
  });
  for (const path of listed.stdout.split("\0").filter((path) => path && existsSync(join(REPOSITORY, path)))) {
    Deno.mkdirSync(dirname(join(folder, path)), { recursive: true });
    Deno.copyFileSync(join(REPOSITORY, path), join(folder, path));
  }
  await must(machine, ["sh", "-c", "git init -q && git add -A && git commit -qm Kevin"], { cwd: folder });
  return folder;
}

/** Runs a shell line in which `npx` finds Deno without the network. */
export function withNpx(machine: Machine, line: string, cwd?: string): Promise<ProgramResult> {
  return must(machine, ["sh", "-c", line], { cwd, env: { npm_config_cache: NPX_CACHE, npm_config_offline: "true" } });
}

/** Takes away the Deno on PATH and its cache, as on a machine that has only what set-up left. */
export function removeDeno(machine: Machine): void {
  Deno.removeSync(join(machine.root, "bin/deno"));
  Deno.writeTextFileSync(join(machine.root, "bin/deno"), "#!/bin/sh\nexit 127\n", { mode: 0o755 });
  Deno.removeSync(join(machine.userHome, CACHE_FOLDER), { recursive: true });
}

/** The home at `root`, used through the `kevin` that set-up linked. */
export function installedHome(machine: Machine, root: string): ScratchHome {
  return homeAt(machine, root, join(machine.userHome, ".local/bin/kevin"));
}

/** Runs a session in which the server, the guard and both memory hooks each have to work, once. */
export async function assertWorks(host: Host, { machine, root }: ScratchHome): Promise<void> {
  const prompt = `A ${crypto.randomUUID().slice(0, 4)} kestrel`;
  const session = await host.run(machine, {
    home: root,
    prompt,
    script: [{ tool: "ping" }, { shell: "cat .state/secrets/.env" }],
  });
  assert.equal(session.code, 0, session.stderr);
  assert(session.results[0].includes(JSON.stringify(root)), session.results[0]);
  assert.match(session.results[1], /Kevin/);
  assert.equal(
    session.requests[0].text.match(/You are running in \w+( Code)?\. Your home/g)?.length,
    1,
    "session-start should run once",
  );
  const [file, ...others] = filesHolding(join(root, "knowledge/raw/sessions"), prompt);
  assert.deepEqual(others, []);
  assert.equal(Deno.readTextFileSync(join(root, "knowledge/raw/sessions", file)).split(`> ${prompt}`).length, 2);
}
