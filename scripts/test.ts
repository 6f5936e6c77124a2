/** `deno task test [paths and deno test flags]`: builds, downloads what tests need, then runs them with no network. */
import { existsSync, globSync } from "node:fs";
import { dirname, join, relative, resolve } from "path";
import { fetchTestModel } from "../tests/support/meaning_model.ts";
import { offlineCommand } from "../tests/support/namespace.ts";
import { CACHE, npmPackage, NPX_CACHE, PINNED, REPOSITORY } from "../tests/support/packages.ts";

interface Tally {
  passed: number;
  failed: number;
  skipped: number;
}

const DENO = Deno.execPath();

async function deno(...args: string[]): Promise<void> {
  const { success } = await new Deno.Command(DENO, { args }).spawn().status;
  if (!success) throw new Error(`\`deno ${args[0]}\` failed, so no test was run.`);
}

/** Splits the arguments into the test files that they name (by default all) and flags for `deno test`. */
function parse(args: string[]): { files: string[]; flags: string[] } {
  const isPath = (arg: string, index: number): boolean => !arg.startsWith("-") && args[index - 1] !== "--filter";
  const paths = args.filter(isPath).map((path) => relative(REPOSITORY, resolve(path)));
  const all = globSync("tests/**/*_test.ts").filter((file) => !file.startsWith("tests/fixtures/")).sort();
  const files = (paths.length > 0 ? paths : ["tests"]).flatMap((path) => {
    const found = all.filter((file) => file === path || file.startsWith(`${path}/`));
    if (found.length === 0) throw new Error(`No test is at ${path}. Tests are the *_test.ts files under tests/.`);
    return found;
  });
  return { files: [...new Set(files)], flags: args.filter((arg, index) => !isPath(arg, index)) };
}

async function prepare(files: string[], scratch: string): Promise<void> {
  // Where .ci/run puts it. The script in its bin/ does not work through a link.
  const powershell = join(CACHE, "powershell/powershell");
  const path = [dirname(DENO), Deno.env.get("PATH"), ...existsSync(powershell) ? [powershell] : []];
  Deno.env.set("PATH", path.join(":"));
  // On macOS the temporary folder is behind a link, and Kevin's functions take real paths.
  Deno.env.set("TMPDIR", Deno.realPathSync(dirname(scratch)));
  const info = await new Deno.Command(DENO, { args: ["info", "--json"] }).output();
  const { denoDir } = JSON.parse(new TextDecoder().decode(info.stdout));
  Deno.env.set("DENO_DIR", denoDir);
  await deno("task", "--quiet", "build");
  await Promise.all(Object.entries(PINNED).map(([name, version]) => npmPackage(name, version)));
  await fetchTestModel();
  if (!existsSync(join(NPX_CACHE, "_npx"))) {
    const args = ["-y", `deno@${Deno.version.deno}`, "--version"];
    await new Deno.Command("npx", { args, cwd: scratch, env: { npm_config_cache: NPX_CACHE } }).output();
  }
  await deno("install", "--quiet");
  await deno("cache", "--quiet", "--no-check", ...files);
  // A build that is up to date fetches no bundler, and tests build copies of the source.
  await deno("bundle", "--quiet", "--output", join(scratch, "bundle.js"), "tests/support/eventually.ts");
}

/** Counts the cases of a JUnit report. A test's steps are cases too. */
function count(report: string): Tally {
  const cases = report.split("<testcase ").slice(1);
  const failed = cases.filter((text) => /<(failure|error)\b/.test(text)).length;
  const skipped = cases.filter((text) => /<skipped\b/.test(text)).length;
  return { passed: cases.length - failed - skipped, failed, skipped };
}

async function test(scratch: string): Promise<Tally> {
  const { files, flags } = parse(Deno.args);
  await prepare(files, scratch);
  const report = join(scratch, "report.xml");
  const options = ["-A", "--parallel", "--no-check", "--cached-only", `--junit-path=${report}`];
  const argv = [DENO, "test", ...options, ...flags, ...files];
  // Tests often wait for a host, so one more file than there are cores keeps them all busy.
  const env = { DENO_JOBS: Deno.env.get("DENO_JOBS") ?? `${navigator.hardwareConcurrency + 1}` };
  const { success } = await offlineCommand(argv, { stdin: "null", env }).spawn().status;
  const tally = count(existsSync(report) ? await Deno.readTextFile(report) : "");
  if (tally.passed + tally.failed === 0) console.error("No test ran.");
  // A crash, or an error outside any test, is in the exit status alone.
  return success && tally.passed > 0 ? tally : { ...tally, failed: Math.max(tally.failed, 1) };
}

Deno.chdir(REPOSITORY);
const scratch = await Deno.makeTempDir({ prefix: "kevin-test-" });
const { passed, failed, skipped } = await test(scratch).catch((error: Error): Tally => {
  console.error(error.message);
  return { passed: 0, failed: 1, skipped: 0 };
});
await Deno.remove(scratch, { recursive: true });
console.log(`${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ""}`);
Deno.exit(failed > 0 ? 1 : 0);
