/** What Kevin's sandbox adds to a shell command, beside the least that bubblewrap can cost. @module */
import { sandboxVariables, SHELL } from "../tests/sandbox/shell.ts";
import { scratchHome } from "../tests/support/home.ts";
import { type Bench, compare } from "./measure.ts";

const FILES = 20_000;

export default async function (bench: Bench): Promise<void> {
  if (Deno.build.os !== "linux") return console.log("  This compares with bubblewrap, which only Linux has.");
  await using home = await scratchHome();
  home.write(".env", "A=1\n");
  const isolation = ["--unshare-user", "--unshare-net", "--ro-bind", "/", "/", "--dev", "/dev"];
  const programs = {
    plain: { argv: ["bash", "-c", "true"] },
    bare: { argv: ["bwrap", ...isolation, "bash", "-c", "true"] },
    sandboxed: { argv: [SHELL, "-c", "true"], cwd: home.root, env: sandboxVariables(home.root) },
  };
  const small = await compare(home.machine, programs);
  bench.report("what the sandbox adds to a command, in a new home", small.sandboxed - small.plain, "ms");
  bench.report("  a whole command against an empty Deno start", small.sandboxed / small.empty, "times", {
    atMost: 0.65,
  });
  bench.report("  against bubblewrap with no rules", small.sandboxed / small.bare, "times");

  const growth = {
    sessions: (file: number) => `knowledge/raw/sessions/${Math.floor(file / 50)}/${file}.md`,
    "files of dependencies": (file: number) => `projects/app/node_modules/${Math.floor(file / 10)}/${file}.js`,
  };
  for (const [name, pathOf] of Object.entries(growth)) {
    for (let file = 0; file < FILES; file++) home.write(pathOf(file), "");
    const large = await compare(home.machine, programs);
    bench.report(`what it adds with ${FILES} ${name} more`, large.sandboxed - large.plain, "ms");
    bench.report("  against bubblewrap with no rules", large.sandboxed / large.bare, "times");
  }
}
