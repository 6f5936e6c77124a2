/** `deno task pack [folder]`: an npm tarball of the built plugin, with this platform's Deno inside. @module */
import { dirname, join, resolve } from "path";
import plugin from "../.claude-plugin/plugin.json" with { type: "json" };
import { copyPlugin } from "../setup/install.ts";
import { runProgram } from "../home/run_program.ts";

const { name, version, description } = plugin;
const root = dirname(import.meta.dirname!);
const folder = Deno.args[0] ? resolve(Deno.env.get("INIT_CWD") ?? ".", Deno.args[0]) : root;
const tarball = join(folder, `${name}-${version}.tgz`);
const cpu = Deno.build.arch === "aarch64" ? "arm64" : "x64";
const manifest = {
  name,
  version,
  description,
  type: "module",
  bin: { kevin: "bin/kevin" },
  os: [Deno.build.os],
  cpu: [cpu],
};

const staging = Deno.makeTempDirSync();
try {
  copyPlugin(root, join(staging, "package"));
  Deno.writeTextFileSync(join(staging, "package/package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  const { code, stderr } = await runProgram(["tar", "-czf", tarball, "package"], { cwd: staging, seconds: 600 });
  if (code !== 0) throw new Error(`Cannot write ${tarball}: ${stderr}`);
} finally {
  Deno.removeSync(staging, { recursive: true });
}
console.log(tarball);
