/** `deno task build`: bundles each entry point into `dist/`, unless nothing has changed. @module */
import config from "../deno.json" with { type: "json" };
import { basename, dirname, join } from "path";
import { entries, ifPresent, readFile } from "../home/disk.ts";
import { sha256 } from "../home/hash.ts";
import type { KevinCommands } from "../policy/guard/call.ts";
import { shareStaticChunks } from "./merge_chunks.ts";

/** Each command that `bin/kevin` starts by itself, each worker and plugin, and each script of the dashboard, with its source. */
const ENTRY_POINTS: Record<string, string> = {
  "cli": "cli/main.ts",
  "flags": "cli/flags.ts",
  "sandbox": "cli/sandbox.ts",
  "search": "cli/search.ts",
  "mcp": "mcp/main.ts",
  "guard": "hooks/guard.ts",
  "statusline": "hooks/statusline.ts",
  "session-start": "hooks/session_start.ts",
  "session-capture": "hooks/session_capture.ts",
  "prompt-context": "hooks/prompt_context.ts",
  "search-hook": "hooks/search_hook.ts",
  "search-trace": "hooks/search_trace.ts",
  "opencode": "hosts/opencode/plugin/main.ts",
  "meaning": "packs/meaning/worker.ts",
  "dashboard": "cli/dashboard.ts",
  "browser-served": "dashboard/browser/served.ts",
  "browser-saved": "dashboard/browser/saved.ts",
};
/** Files of npm packages that a bundle reads at run time, by their place in `dist/`. */
const ASSETS: Record<string, string> = { "meaning/runtime.wasm": "onnxruntime-web/ort-wasm-simd-threaded.wasm" };
const HIDE_LAZY_IMPORTS = ["cli", "mcp", "search", "search-hook", "prompt-context", "session-start", "session-capture"];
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

async function runBundler(source: string, folder: string): Promise<void> {
  // The browser builds of libraries start faster, because they load no Node modules.
  const options = ["--quiet", "--minify", "--platform=browser", "--code-splitting", "--outdir", folder];
  const { success, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["bundle", ...options, source],
    cwd: root,
  }).output();
  if (!success) throw new Error(`Cannot bundle ${source}:\n${new TextDecoder().decode(stderr)}`);
  Deno.renameSync(join(folder, basename(source).replace(/\.ts$/, ".js")), join(folder, "main.js"));
}

async function bundle(source: string, folder: string): Promise<void> {
  const name = basename(folder);
  if (name === "session-start") {
    const draft = `${folder}-draft`;
    await runBundler(source, draft);
    shareStaticChunks(draft);
    await runBundler(join(draft, "main.js"), folder);
    Deno.removeSync(draft, { recursive: true });
  } else await runBundler(source, folder);
  if (HIDE_LAZY_IMPORTS.includes(name)) hideLazyImports(folder);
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

/** Each tool's entry in the server's `tools/list`, by its name. */
async function toolListing(): Promise<object> {
  const [{ ACTIONS }, { describeTool }] = [await import("../actions.ts"), await import("../mcp/tools.ts")];
  return Object.fromEntries(ACTIONS.flatMap((action) => action.tool ? [[action.tool, describeTool(action)]] : []));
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
  Deno.writeTextFileSync(join(dist, "mcp/tools.json"), JSON.stringify(await toolListing()));
  Deno.writeTextFileSync(join(dist, "mcp/chunks.js"), chunkList(join(dist, "mcp")));
  Deno.writeTextFileSync(join(dist, "build-id"), id);
}
if (ifPresent(() => Deno.realPathSync(join(dist, "deno"))) !== Deno.realPathSync(Deno.execPath())) {
  ifPresent(() => Deno.removeSync(join(dist, "deno")));
  Deno.symlinkSync(Deno.realPathSync(Deno.execPath()), join(dist, "deno"));
}
