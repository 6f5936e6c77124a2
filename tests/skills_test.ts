import assert from "assert";
import { existsSync, globSync } from "node:fs";
import { basename, dirname, join } from "path";
import * as z from "zod";
import { parseMarkdown } from "../home/frontmatter.ts";
import { LAYOUT } from "../home/layout.ts";
import { ACTIONS } from "../actions.ts";
import { scratchHome } from "./support/home.ts";
import { REPOSITORY } from "./support/packages.ts";

const read = (path: string) => Deno.readTextFileSync(join(REPOSITORY, path));
const SKILLS = globSync("skills/*/SKILL.md", { cwd: REPOSITORY }).sort();
const MANUAL = globSync("setup/templates/*.md", { cwd: REPOSITORY }).sort();
const SKILL_NAMES = SKILLS.map((path) => basename(dirname(path)));

/** Tools that are not actions: the search server's own, and the hosts'. */
const OTHER_TOOLS = ["ping", "web_search", "web_fetch", "apply_patch"];

/** The names that a tool's schema has, at any depth: its fields and their choices. */
function namesIn(schema: unknown): string[] {
  if (typeof schema !== "object" || schema === null) return [];
  const { properties = {}, enum: choices = [] } = schema as { properties?: object; enum?: string[] };
  return [...Object.keys(properties), ...choices, ...Object.values(schema).flatMap(namesIn)];
}

const TOOLS = new Set([...ACTIONS.flatMap(({ tool }) => tool ?? []), ...OTHER_TOOLS]);
const FIELDS = new Set(
  ACTIONS.flatMap(({ input }) => namesIn(z.toJSONSchema(input, { io: "input", unrepresentable: "any" }))),
);
/** A field of a reply has no schema, so it must at least be a key or a value somewhere in the code. */
const SOURCE = globSync("!(tests|bench|scripts|dist)/**/*.ts", { cwd: REPOSITORY }).map(read).join("\n");

interface World {
  /** The help of a command, or of the nearest one above it. */
  help(words: string[]): Promise<string>;
  hasPath(path: string): boolean;
}

async function commandFaults(command: string, world: World): Promise<string[]> {
  const words: string[] = [];
  let help = await world.help(words);
  for (const word of command.split(/\s+/).slice(1)) {
    const isGroup = /^Usage:.*[[<]command[\]>]/.test(help);
    if (!isGroup || !/^[a-z][a-z-]*$/.test(word)) break;
    if (!new RegExp(`^  ${word}\\b(?!-)`, "m").test(help)) return [`no command: ${command}`];
    help = await world.help([...words, word]);
    words.push(word);
  }
  return (command.match(/(?<= |\[)--[a-z-]+/g) ?? []).filter((flag) =>
    flag !== "--help" && !new RegExp(`${flag}(?![\\w-])`).test(help)
  )
    .map((flag) => `no option ${flag}: ${command}`);
}

/** What a text names that does not exist. */
async function faultsIn(text: string, world: World): Promise<string[]> {
  const faults: string[] = [];
  const fenced = [...text.matchAll(/^ *```.*\n([^]*?)^ *```/gm)].flatMap(([, code]) => code!.split(/\n|&&|\|/));
  const prose = text.replace(/^ *```[^]*?^ *```/gm, "");
  for (const command of fenced.map((line) => line.trim()).filter((line) => line.startsWith("kevin "))) {
    faults.push(...await commandFaults(command, world));
  }
  for (const { 1: span, index } of prose.matchAll(/`([^`\n]+)`/g)) {
    const [code, before, after] = [span!, prose.slice(0, index), prose.slice(index + span!.length + 2)];
    if (code.startsWith("kevin ")) faults.push(...await commandFaults(code, world));
    else if (/^ skill\b/.test(after) || /^\/agent-kevin:/.test(code)) {
      if (!SKILL_NAMES.includes(code.replace(/^.*:/, ""))) faults.push(`no skill: ${code}`);
    } else if (
      /^[a-z][a-z\d_]*$/.test(code) && (/^ tool\b/.test(after) || /\bcall (?:the )?$/i.test(before.slice(-12)))
    ) {
      if (!TOOLS.has(code)) faults.push(`no tool: ${code}`);
    } else if (/^[a-z]+(?:_[a-z]+)+$/.test(code)) {
      if (!TOOLS.has(code) && !FIELDS.has(code) && !new RegExp(`\\b${code}(?:\\??:|")`).test(SOURCE)) {
        faults.push(`no tool or field: ${code}`);
      }
    } else if (/^[\w.-]+\/\S*$|^[\w-]+\.(?:md|html|json|toml)$/.test(code) && !world.hasPath(code)) {
      faults.push(`no path: ${code}`);
    }
  }
  return faults;
}

Deno.test("skills and the manual name only tools, commands, skills and paths that exist", async () => {
  await using home = await scratchHome();
  await home.tool("task_create", { project: "sample", title: "A task" });
  await home.tool("report_write", { title: "A report", body: "Text" });
  await home.tool("dashboard");
  const helps = new Map<string, Promise<string>>();
  const world: World = {
    help: (words) =>
      helps.get(`${words}`) ??
        helps.set(`${words}`, home.kevin([...words, "--help"]).then(({ stdout }) => stdout)).get(`${words}`)!,
    hasPath(path) {
      const pattern = path.replace(/<[^>]+>/g, "*").replace(/\/$/, "");
      // A bare name has its folder from the sentence around it.
      if (!pattern.includes("/") && ["`", '"', "/"].some((end) => SOURCE.includes(`/${pattern}${end}`))) return true;
      return Object.values(LAYOUT).some((known) => known === pattern) ||
        globSync(pattern, { cwd: home.root }).length > 0 ||
        existsSync(join(home.root, pattern));
    },
  };
  const faults = [];
  for (const path of [...SKILLS, ...MANUAL]) {
    faults.push(...(await faultsIn(read(path), world)).map((fault) => `${path}: ${fault}`));
  }
  assert.deepEqual(faults, []);

  const wrong = "Call `remember`, `task_delete` and the `tidy` skill. Run `kevin task remove x`, `kevin todays` and " +
    "`kevin today --weekly`. Read `knowledge/people/` and `GOALS.md`.\n```sh\nkevin nap\n```\n";
  assert.equal((await faultsIn(wrong, world)).length, 9);
});

Deno.test("each skill keeps both hosts' limits, and is a short page", () => {
  for (const name of ["sync", "morning-briefing", "evening-briefing", "weekly-review", "project"]) {
    assert.match(read(`skills/${name}/SKILL.md`), /A good result/);
  }
  for (const [index, path] of SKILLS.entries()) {
    const { fields, body } = parseMarkdown(read(path), path);
    assert.deepEqual(Object.keys(fields), ["name", "description"], `${path}: the hosts share only these keys`);
    assert.equal(fields.name, SKILL_NAMES[index], path);
    assert.match(`${fields.name}`, /^[a-z\d-]{1,64}$/, path);
    assert.match(
      `${fields.description}`,
      /^[^<>\n]{20,1024}$/,
      `${path}: Codex cuts a description at 1,024 characters`,
    );
    assert.doesNotMatch(body, /\$\{|\$ARGUMENTS|\$\d|(?:^|\s)!`/, `${path}: only Claude Code expands this`);
    assert.doesNotMatch(body, /mcp__/, `${path}: the hosts prefix tools differently`);
    assert(body.length < 6000, `${path} is over a page`);
  }
});

Deno.test("the manual leaves most of Codex's 32,768 bytes to the user, and imports nothing", () => {
  const manual = read("setup/templates/manual.md");
  assert(new TextEncoder().encode(manual).length < 32_768 / 4);
  assert.doesNotMatch(manual.replace(/`[^`]*`/g, ""), /(?:^|\s)@\S/, "Codex does not follow imports");
});
