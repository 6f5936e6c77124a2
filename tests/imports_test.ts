import assert from "assert";
import { globSync } from "node:fs";
import { dirname, join } from "path";
import { ENTRY_POINTS } from "../scripts/entry_points.ts";
import { REPOSITORY } from "./support/packages.ts";

/** The source's top-level names, from the front doors down. A file may import from its own row and those below. */
const ORDER = [
  ["mod.ts", "cli", "mcp", "hooks"],
  ["actions.ts"],
  ["operations"],
  ["dashboard"],
  ["sandbox"],
  ["setup"],
  ["packs"],
  ["knowledge"],
  ["recall"],
  ["tasks"],
  ["sessions"],
  ["servers"],
  ["hosts"],
  ["policy"],
  ["home"],
  ["deno.json"],
];
const NOT_SOURCE = /^(tests|bench|scripts|dist)\//;

const glob = (pattern) => globSync(pattern, { cwd: REPOSITORY }).sort();
const read = (file) => Deno.readTextFileSync(join(REPOSITORY, file));
const top = (path) => path.split("/")[0];
const row = (path) => ORDER.findIndex((names) => names.includes(top(path)));

/** The relative imports in a file's text, static and dynamic. A `${…}` in a dynamic one stands for every match. */
function importsIn(file, text) {
  const pattern =
    /(?:\b(?:import|export)( type )?[^;"`]*?\bfrom |^import |(typeof )?\bimport\(\s*)["`](\.[^"`]+)["`]/gm;
  return [...text.matchAll(pattern)].flatMap(([, type, typeOf, path]) => {
    const target = join(dirname(file), path);
    const targets = path.includes("${") ? glob(target.replace(/\$\{.*?\}/g, "*")) : [target];
    return targets.map((target) => ({ file, target, isType: Boolean(type || typeOf) }));
  });
}

/** One chain of files for each cycle that a depth-first walk meets. */
function cyclesIn(imports) {
  const edges = Map.groupBy(imports.filter(({ isType }) => !isType), ({ file }) => file);
  const [cycles, finished] = [[], new Set()];
  const visit = (file, chain) => {
    if (chain.includes(file)) return cycles.push([...chain.slice(chain.indexOf(file)), file].join(" > "));
    if (finished.has(file)) return;
    for (const { target } of edges.get(file) ?? []) visit(target, [...chain, file]);
    finished.add(file);
  };
  for (const file of edges.keys()) visit(file, []);
  return cycles;
}

const files = glob("**/*.{ts,tsx,js}").filter((file) => !NOT_SOURCE.test(file));
const imports = files.flatMap((file) => importsIn(file, read(file)));
const named = (found) => found.map(({ file, target }) => `${file} > ${target}`);

Deno.test("imports point one way, from the front doors down to the home", () => {
  assert(imports.length > 1000, "the imports were not found");
  assert.deepEqual(files.filter((file) => row(file) < 0), [], "each folder needs a place in the order");
  assert.deepEqual(
    named(imports.filter(({ file, target }) => top(file) !== top(target) && row(target) <= row(file))),
    [],
  );
});

Deno.test("no files import each other in a cycle at run time", () => {
  assert.deepEqual(cyclesIn(imports), []);
});

Deno.test("a cycle counts when a dynamic import closes it, and not when a type does", () => {
  const first = importsIn("x/a.ts", 'import {\n  b,\n} from "./b.ts";');
  const cycles = (text) => cyclesIn([...first, ...importsIn("x/b.ts", text)]);
  for (
    const text of ['await import("./a.ts");', 'import(\n"./a.ts"\n);', 'export * from "./a.ts";', 'import "./a.ts";']
  ) {
    assert.deepEqual(cycles(text), ["x/a.ts > x/b.ts > x/a.ts"], text);
  }
  for (const text of ['import type { A } from "./a.ts";', 'type A = typeof import("./a.ts");']) {
    assert.deepEqual(cycles(text), [], text);
  }
});

Deno.test("the servers load each module that awaits at its top level before they do two things at once", () => {
  const isAwaiting = (file) => /^(?:(?:export )?(?:const|let) .*= |for )?await /m.test(read(file));
  const awaiting = files.filter((file) => !Object.values(ENTRY_POINTS).includes(file) && isAwaiting(file));
  const loaded = imports.filter(({ file }) => file === "hosts/load_parts.ts").map(({ target }) => target);
  // That one comes with `actions.ts`, which the MCP server loads next and the dashboard never.
  assert.deepEqual(awaiting, [...loaded.sort(), "packs/actions.ts"]);
});

Deno.test("no host or pack imports another, and the mod imports nothing outside its own folder", () => {
  const part = (path) => /^(?:hosts(?!\/common)|packs)\/\w+(?=\/)/.exec(path)?.[0];
  const crossing = imports.filter(({ file, target }) =>
    (part(file) && part(target) && top(file) === top(target) && part(file) !== part(target)) ||
    (file.startsWith("hooks/mod/") && !target.startsWith("hooks/mod/"))
  );
  assert.deepEqual(named(crossing), []);
});

Deno.test("no top-level folder holds much more than a fifth of the source", () => {
  const size = (files) => files.reduce((sum, file) => sum + read(file).length, 0);
  const large = [...Map.groupBy(files, top)].filter(([, own]) => size(own) > 0.22 * size(files));
  assert.deepEqual(large.map(([folder]) => folder), []);
});

Deno.test("shared code knows no host's hook events, replies, folders or transcript files", () => {
  const isOwnToAHost = (file) => /^(hosts\/\w+\/|hooks\/mod\/|packs\/search\/claude_code\/)/.test(file);
  const shared = files.filter((file) => !isOwnToAHost(file));
  const hostWords =
    /PreToolUse|SessionStart|SessionEnd|hook_event_name|hookSpecificOutput|transcript_path|"\.jsonl"|\.codex\b|"\.agents/;
  assert.deepEqual(shared.filter((file) => hostWords.test(read(file))), []);
  assert.deepEqual(
    named(imports.filter(({ file, target }) => !isOwnToAHost(file) && target.startsWith("hosts/common/"))),
    [],
  );
});

Deno.test("code outside a pack's folder never picks a pack by its name", () => {
  const names = glob("packs/*/manifest.ts").map((file) => file.split("/")[1]);
  assert(names.includes("http"));
  const comparison = new RegExp(`(?:name|pack) [!=]== "(?:${names.join("|")})"`);
  assert.deepEqual(files.filter((file) => !/^packs\/\w+\//.test(file) && comparison.test(read(file))), []);
});
