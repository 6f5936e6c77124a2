/** `kevin hooks compile`: one binary for each hook, with its role's flags baked in. @module */
import { join } from "path";
import { ifPresent } from "../../home/disk.ts";
import { LAYOUT } from "../../home/layout.ts";
import { kevinRoot } from "../../home/places.ts";
import { runProgram } from "../../home/run_program.ts";
import type { Policy } from "../../policy/policy.ts";
import type { Role } from "../../policy/roles.ts";
import { compiledFolder, launchFolder } from "./launch_folder.ts";
import { deriveFlags } from "./role_flags.ts";

const HOOKS: [Role, commands: string[]][] = [
  ["guard", ["guard"]],
  ["statusline", ["statusline"]],
  ["memory", ["session-start", "session-capture"]],
];

const PROBES = [
  ...["read", "write"].flatMap((name) =>
    [LAYOUT.keys, LAYOUT.settings, LAYOUT.sessions, LAYOUT.logs, "/"].map((path) => ({ name, path }))
  ),
  ...["net", "run", "ffi", "env"].map((name) => ({ name })),
];

/** The result of compiling one hook. A binary with a `fault` stays at `path` for inspection, and is never used. */
interface CompiledHook {
  command: string;
  path?: string;
  fault?: string;
}

/** The source of a binary. It runs the hook, or with `--self-test` prints the permissions that the process has. */
function entryPoint(command: string): string {
  return `if (Deno.args[0] !== "--self-test") await import("./${command}/main.js");
else console.log(${JSON.stringify(PROBES)}.map((probe) => Deno.permissions.querySync(probe).state).join());\n`;
}

async function compileOne(root: string, command: string, flags: string[], work: string): Promise<CompiledHook> {
  const [entry, path] = [join(work, `${command}.js`), join(work, `${command}.bin`)];
  Deno.writeTextFileSync(entry, entryPoint(command));
  Deno.mkdirSync(join(work, command));
  for (const { name } of Deno.readDirSync(join(kevinRoot(), "dist", command))) {
    // The build hides the names of lazy imports, and `deno compile` has to see them.
    const source = Deno.readTextFileSync(join(kevinRoot(), "dist", command, name));
    Deno.writeTextFileSync(join(work, command, name), source.replace(/\bimport\(\(0,("[^"]+")\)\)/g, "import($1)"));
  }
  const built = await runProgram([Deno.execPath(), "compile", "--no-check", ...flags, "--output", path, entry], {
    cwd: root,
    seconds: 600,
  });
  if (built.code !== 0) {
    const reason = /^error: (.*)/m.exec(built.stderr)?.[1] ?? built.stderr;
    return { command, fault: `\`deno compile\` failed (${reason}). It downloads denort, or takes it from DENORT_BIN.` };
  }
  const expected = await runProgram([Deno.execPath(), "run", ...flags, entry, "--self-test"], { cwd: root });
  const actual = await runProgram([path, "--self-test"], { cwd: root });
  const passes = expected.code === 0 && actual.code === 0 && actual.stdout === expected.stdout;
  return passes ? { command, path } : { command, path, fault: `${path} failed its self-test.` };
}

/** Compiles every hook of a home, and puts the binaries that pass where `bin/kevin` will find them. */
export async function compileHooks(policy: Policy): Promise<CompiledHook[]> {
  const results: CompiledHook[] = [];
  for (const [role, commands] of HOOKS) {
    const { flags } = deriveFlags(role, policy);
    const folder = await compiledFolder(policy.home, role, flags);
    const work = join(folder, "../work");
    ifPresent(() => Deno.removeSync(join(folder, ".."), { recursive: true }));
    for (const made of [folder, work]) Deno.mkdirSync(made, { recursive: true });
    for (const command of commands) {
      const result = await compileOne(policy.home, command, flags, work);
      if (!result.fault) Deno.renameSync(result.path!, result.path = join(folder, command));
      results.push(result);
    }
    // The flag file names the binaries, so the next launch has to derive it again.
    ifPresent(() => Deno.removeSync(join(launchFolder(policy.home), `${role}.flags`)));
  }
  return results;
}
