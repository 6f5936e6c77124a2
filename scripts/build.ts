/** `deno task build`: bundles each entry point into `dist/`, unless nothing has changed. @module */
import config from "../deno.json" with { type: "json" };
import { fileURLToPath } from "node:url";
import { basename, dirname, join, resolve } from "path";
import { entries, ifPresent, readFile, stat } from "../home/disk.ts";
import { sha256 } from "../home/hash.ts";
import type { KevinCommands } from "../policy/guard/call.ts";
import { ASSETS, ENTRY_POINTS } from "./entry_points.ts";
import { shareStaticChunks } from "./merge_chunks.ts";

/** The bundles that load parts on demand, and that someone waits for. */
const SPLIT_BUNDLES = ["cli", "mcp", "search", "search-hook", "prompt-context", "session-start", "session-capture"];
/** The top-level folders that no bundle is made from. */
const NOT_SOURCE = ["bench", "bin", "dist", "docs", "node_modules", "skills", "tests"];

const root = dirname(import.meta.dirname!);
const dist = join(root, "dist");

function filesUnder(folder: string): string[] {
  return entries(folder).flatMap(({ name, isDirectory }) =>
    isDirectory ? filesUnder(join(folder, name)) : [join(folder, name)]
  );
}

/**
 * Deno reads every module that an `import("…")` names before it runs any. A command needs few of them, so here the
 * names are made expressions.
 */
function hideLazyImports(folder: string): void {
  for (const file of filesUnder(folder)) {
    Deno.writeTextFileSync(
      file,
      Deno.readTextFileSync(file).replace(/\bimport\(("\.\/[\w-]+\.js")\)/g, "import((0,$1))"),
    );
  }
}

async function runBundler(sources: string[], folder: string, ...more: string[]): Promise<void> {
  // The browser builds of libraries start faster, because they load no Node modules.
  const options = ["--quiet", "--platform=browser", "--code-splitting", "--outdir", folder, ...more];
  const { success, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["bundle", ...options, ...sources],
    cwd: root,
  }).output();
  if (!success) throw new Error(`Cannot bundle ${sources.join(", ")}:\n${new TextDecoder().decode(stderr)}`);
}

async function minify(source: string, folder: string): Promise<void> {
  await runBundler([source], folder, "--minify");
  Deno.renameSync(join(folder, basename(source).replace(/\.ts$/, ".js")), join(folder, "main.js"));
}

async function bundle(source: string, folder: string): Promise<void> {
  if (!SPLIT_BUNDLES.includes(basename(folder))) return await minify(source, folder);
  const draft = `${folder}-draft`;
  await minify(source, draft);
  shareStaticChunks(draft);
  await minify(join(draft, "main.js"), folder);
  Deno.removeSync(draft, { recursive: true });
  hideLazyImports(folder);
}

/** The libraries' files that are in `dist/`. A bundle that is not minified names each source in a comment. */
async function libraryFiles(): Promise<string[]> {
  const folder = join(dist, "readable");
  await runBundler(Object.values(ENTRY_POINTS), folder);
  const named = filesUnder(folder).flatMap((file) =>
    Deno.readTextFileSync(file).match(/(?<=^\/\/ ).*\bnpm\/.+$/gm) ?? []
  );
  Deno.removeSync(folder, { recursive: true });
  const assets = Object.values(ASSETS).map((specifier) => fileURLToPath(import.meta.resolve(specifier)));
  return [...named.map((path) => resolve(root, path)).filter((path) => stat(path)?.isFile), ...assets];
}

/** What the guard needs to know of the commands, and of the tasks that run one. */
async function kevinCommands(): Promise<KevinCommands> {
  const { ACTIONS } = await import("../actions.ts");
  const commands = ACTIONS.flatMap(({ command, changesPolicy: when }) =>
    command
      ? [{
        words: command.split(" "),
        changesPolicy: typeof when === "string" ? `--${when.replaceAll("_", "-")}` : when,
      }]
      : []
  );
  const tasks = Object.entries(config.tasks).flatMap(([name, script]) => {
    const words = /bin\/kevin"? (.+)$/.exec(script)?.[1];
    return words ? [[name, words.split(" ")]] : [];
  });
  return { commands, tasks: Object.fromEntries(tasks) };
}

/** A module that names each chunk of a bundle. Importing it makes Deno read them all, and run none. */
function chunkList(folder: string): string {
  const chunks = entries(folder).filter(({ name }) => name.endsWith(".js"));
  return `export default () => [${chunks.map(({ name }) => `import("./${name}")`).join(",")}];\n`;
}

const inputs = entries(root).filter(({ name }) => !name.startsWith(".") && !NOT_SOURCE.includes(name))
  .flatMap(({ name, isDirectory }) => isDirectory ? filesUnder(join(root, name)) : [join(root, name)])
  .filter((file) => /\.(tsx?|js|css|json|lock)$/.test(file));
const id = await sha256(Deno.version.deno + inputs.map((file) => Deno.readTextFileSync(file)).join("\0"));

if (readFile(join(dist, "build-id")) !== id) {
  ifPresent(() => Deno.removeSync(dist, { recursive: true }));
  const [first, ...rest] = Object.entries(ENTRY_POINTS).map((
    [name, source],
  ) =>
  (): Promise<void> => bundle(source, join(dist, name)));
  // The first one fetches the bundler and the dependencies for the others.
  await first!();
  await Promise.all(rest.map((build) => build()));
  for (const [path, specifier] of Object.entries(ASSETS)) {
    Deno.copyFileSync(new URL(import.meta.resolve(specifier)), join(dist, path));
  }
  // `deno task` fetches the imports of its config before it runs, so the server's task has a config with none.
  Deno.writeTextFileSync(join(dist, "deno.json"), `${JSON.stringify({ tasks: { mcp: "sh ../bin/kevin mcp" } })}\n`);
  Deno.writeTextFileSync(join(dist, "commands.json"), JSON.stringify(await kevinCommands()));
  Deno.writeTextFileSync(join(dist, "mcp/tools.json"), JSON.stringify((await import("../mcp/tools.ts")).listTools()));
  Deno.writeTextFileSync(join(dist, "mcp/chunks.js"), chunkList(join(dist, "mcp")));
  const [{ ACTIONS }, { completionTable }] = [await import("../actions.ts"), await import("./completions.ts")];
  Deno.writeTextFileSync(join(dist, "completions.tsv"), completionTable(ACTIONS));
  const { licenceNotices } = await import("./licences.ts");
  Deno.writeTextFileSync(join(dist, "THIRD_PARTY_NOTICES.txt"), licenceNotices(await libraryFiles()));
  Deno.writeTextFileSync(join(dist, "build-id"), id);
}
if (ifPresent(() => Deno.realPathSync(join(dist, "deno"))) !== Deno.realPathSync(Deno.execPath())) {
  ifPresent(() => Deno.removeSync(join(dist, "deno")));
  Deno.symlinkSync(Deno.realPathSync(Deno.execPath()), join(dist, "deno"));
}
