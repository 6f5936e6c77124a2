/**
 * `deno run -A tests/released/record.ts <built checkout of a release>`: uses a home through that release's own
 * commands, and saves it as the fixture for the format that the release writes.
 * @module
 */
import assert from "assert";
import { join, resolve } from "path";
import { page } from "../knowledge/material.ts";
import { claudeRows, codexMeta, codexRows, hook, put, started } from "../sessions/samples.ts";
import { homeAt, snapshot } from "../support/home.ts";
import { scratchMachine } from "../support/machine.ts";
import { ARCHIVES, pack } from "./archive.ts";

const kevin = resolve(Deno.args[0]!);
await using machine = await scratchMachine();
const { userHome } = machine;
const home = homeAt(machine, join(userHome, "kevin"), join(kevin, "bin/kevin"));
const json = (...args: string[]) => home.json([...args, "--yes"]);
const piped = (stdin: string, ...args: string[]) => home.json([...args, "--yes"], { stdin });

async function talk(host: string, id: string, texts: string[]): Promise<void> {
  const rows = host === "claude"
    ? claudeRows(texts, { cwd: home.root, sessionId: id })
    : [codexMeta(id, home.root), ...codexRows(texts)];
  const folder = host === "claude" ? ".claude/projects/kevin" : ".codex/sessions";
  const transcript_path = put(join(userHome, folder, `${id}.jsonl`), rows);
  assert.equal((await hook(home, "session-capture", host, { session_id: id, transcript_path })).stderr, "");
}

/** Compiles all that is pending. The item that shows `word` is answered with `pages`. */
async function compile(word: string, pages: object[]): Promise<void> {
  await using server = await home.server();
  for (let next; (next = await server.tool("compile_next")).item;) {
    const answer = next.material.includes(word) ? { pages } : { skip: "Nothing lasting." };
    await server.tool("compile_write", { item: next.item, ...answer });
  }
}

Deno.mkdirSync(home.root);
await json("init", "--with", "claude,codex", "--user", "Ada", "--time-zone", "Europe/Lisbon");
home.write("AGENTS.md", home.read("AGENTS.md").replace("## Work", "## Work\n\n- Answer in British English."));
home.write("USER.md", `${home.read("USER.md")}- Allergies: walnuts\n`);
home.settings((settings) => {
  settings.model = "opus";
  settings.permissions.deny.push("Read(/knowledge/diary/**)", "Bash(terraform destroy *)");
  settings.permissions.ask = settings.permissions.ask.filter((rule) => rule !== "Bash(gh pr create *)");
});
await json("pack", "enable", "http");
await json("pack", "http", "bind", "WEATHER_KEY", "https://weather.example.com");
await piped("marigold-7741-lantern", "secret", "set", "WEATHER_KEY");
home.write("knowledge/diary/march.md", "The combination is tamarind.\n");

await talk("claude", "launch-march", ["The launch is on 1 March. Our contact is Quillon Vex.", "Noted: 1 March."]);
await json("lesson", "Never book me before 10");
const retired = await json("lesson", "Indent with tabs");
await json("lessons", "retire", retired.path.split("/").at(-1), "The team uses spaces");
await json("capture", "The ferry to Hydra leaves at 07:40", "--title", "Ferry");
await compile("1 March", [
  page("launch", "- The launch is on 1 March.\n- The venue is the boathouse."),
  { path: "knowledge/memory/index.md", edits: [{ old: "## Decisions", new: "## Decisions\n- See [[launch]]" }] },
]);
await talk("codex", "launch-april", ["We moved the launch to 14 April.", "The launch is now on 14 April."]);
await compile("14 April", [page("launch", "- The launch is on 14 April.\n- The venue is the boathouse.")]);
await talk("claude", "regretted", ["My salary is in the gooseberry file.", "Understood."]);
await talk("claude", "boiler", ["The boiler is serviced in October.", "I will remember the boiler."]);

const task = (...args: string[]) => json("task", "create", "--project", "garden", ...args);
const basil = await task(
  "--title",
  "Water the basil",
  "--due",
  "2026-05-04",
  "--labels",
  "herbs",
  "--checklist",
  "Fill the can",
);
await json("task", "thread", basil.id, "The leaves are yellow");
await task("--title", "Make pesto", "--depends-on", basil.id, "--priority", "P1");
await json("task", "close", (await task("--title", "Buy compost")).id);
await json("report", "write", "--title", "Spring plan", "--body", "Sow the runner beans.", "--day", "2026-03-02");

await piped("Quillon Vex", "forget");
await json("forget", "regretted");
await started(home);

// The recall index is a binary file, and any release builds its own.
const paths = Object.keys(snapshot(userHome, /^\.(?:cache|local|gitconfig|profile)|\/cache\/recall|\/locks/)).sort();
const archive = join(ARCHIVES, `format-${JSON.parse(home.read(".state/home.json")).format}.txt`);
const files = paths.map((path): [string, string] => [path, Deno.readTextFileSync(join(userHome, path))]);
Deno.writeTextFileSync(archive, pack(files, { userHome, kevin }).replaceAll(`${machine.root}/bin:`, ""));
console.log(archive);
