import assert from "assert";
import { strFromU8, unzipSync } from "fflate";
import { existsSync } from "node:fs";
import { writeSecret } from "../../../home/secrets.ts";
import { type ScratchHome, scratchHome, type Server, snapshot } from "../../support/home.ts";
import { forgeSeed } from "./forge.ts";

const SKILL = "---\nname: brew\ndescription: Make tea.\n---\n\nBoil water.\n";

/** Files that a seed carries, by their paths in a home. */
const SHARED = {
  "IDENTITY.md": "# Identity\n\n- Name: Mabel\n",
  "SOUL.md": "# Soul\n\nBe brief.\n",
  "knowledge/concepts/茶 notes.md": "\uFEFF# Tea\r\n\r\nSteep it.\r\n",
  "knowledge/concepts/empty.md": "",
  "projects/garden/README.md": "# Garden\n",
  ".claude/skills/brew/SKILL.md": SKILL,
  ".claude/skills/brew/notes/green.md": "80 degrees\n",
};

/** A home with the shared files, an edited manual, and much that must stay out of a seed. */
async function homeToExport() {
  const home = await scratchHome({ name: "old home" });
  for (const [path, text] of Object.entries(SHARED)) home.write(path, text);
  home.write("AGENTS.md", `${home.read("AGENTS.md")}\nAlways rhyme.\n`);
  const personal = [
    "USER.md",
    "knowledge/user/ada.md",
    "knowledge/memory/index.md",
    "knowledge/raw/sessions/a.md",
    "projects/garden/tasks/g-1.md",
    "reports/a.md",
  ];
  for (const path of personal) home.write(path, "Strictly personal\n");
  Deno.symlinkSync("../user/ada.md", `${home.root}/knowledge/concepts/ada.md`);
  home.write(".claude/skills/brew/cup.png", new Uint8Array([137, 80, 255]));
  home.write(
    "knowledge/concepts/build.md",
    `---\ntitle: Build\nsources: [knowledge/raw/sessions/a.md]\n---\nSee ${home.root}/reports, ${home.machine.userHome}/code and /Users/ada/x, ` +
      "not https://a.test/home/page. <private>Strictly personal</private>\n",
  );
  await writeSecret(home.open(), "GITHUB_TOKEN", "words-that-are-stored");
  await home.tool("pack_enable", { name: "github" });
  return home;
}

const zipPath = (home: ScratchHome) => `${home.machine.userHome}/agent.zip`;

/** Writes a seed of the shared files outside the home, and returns its path. */
async function writeSharedSeed(home: ScratchHome) {
  const files = Object.entries(SHARED).map(([path, text]) => [path.replace(".claude/", ""), text]);
  home.write(zipPath(home), await forgeSeed(Object.fromEntries(files)));
  return zipPath(home);
}

function unzipped(zip: string) {
  const entries = Object.entries(unzipSync(Deno.readFileSync(zip)));
  return Object.fromEntries(entries.map(([path, bytes]) => [path, strFromU8(bytes)]));
}

const filesOf = (home: ScratchHome) => snapshot(home.root, /^\.state\/(local|cache)|\.zip$/);

/** Imports these files through the tool, which takes one call to plan and one to apply. */
async function importByTool(home: ScratchHome, server: Server, files: Record<string, string>) {
  home.write("seed.zip", await forgeSeed(files));
  const { plan } = await server.tool("seed_import", { path: "seed.zip" });
  return await server.tool("seed_import", { path: "seed.zip", plan });
}

Deno.test("an export holds nothing personal, no key's value and no path of this machine", async () => {
  await using from = await homeToExport();
  const zip = zipPath(from);
  await from.json(["seed", "export", zip]);
  const seed = unzipped(zip);
  assert.deepEqual(
    Object.keys(seed).toSorted(),
    [
      ...Object.keys(SHARED).map((path) => path.replace(".claude/", "")),
      "AGENTS.md",
      "knowledge/concepts/build.md",
      "manifest.json",
    ].toSorted(),
  );
  assert.doesNotMatch(Object.values(seed).join(), /Strictly personal|words-that-are-stored|\/var\/tmp|sessions\/a/);
  assert.match(
    seed["knowledge/concepts/build.md"]!,
    /See \.\/reports, ~\/code and ~\/x, not https:\/\/a.test\/home\/page/,
  );
  const { packs, keys } = JSON.parse(seed["manifest.json"]!);
  assert.deepEqual([packs, keys], [["github"], ["GITHUB_TOKEN"]]);
});

Deno.test("an import shows its plan, and writes nothing on a dry run or without a yes", async () => {
  await using to = await scratchHome();
  const zip = await writeSharedSeed(to);
  const before = filesOf(to);
  assert.match(
    (await to.kevin(["seed", "import", zip, "--dry-run"])).stdout,
    /replace SOUL.md[^]*create +projects\/garden\/README.md/,
  );
  assert.equal((await to.kevin(["seed", "import", zip])).code, 2);
  assert.deepEqual(filesOf(to), before);
});

Deno.test("a seed round-trips into a new home, whose policy stays as it was", async () => {
  await using from = await homeToExport();
  await using to = await scratchHome({ machine: from.machine, name: "new" });
  const zip = zipPath(from);
  await from.json(["seed", "export", zip]);
  const wiring = () => [".claude/settings.json", ".claude/settings.local.json", ".codex/config.toml"].map(to.read);
  const before = wiring();
  const { next } = await to.json(["seed", "import", zip, "--yes"]);
  assert.match(next.join("\n"), /kevin pack enable github\n.*kevin secret set GITHUB_TOKEN/);
  assert.deepEqual(wiring(), before);
  assert.match(to.read("knowledge/index.md"), /Build/i);
  assert.match(to.read("knowledge/concepts/build.md"), /^sources: \[seed\]$/m);
  await to.json(["init", "--yes"]);
  for (const path of [...Object.keys(SHARED), "AGENTS.md"]) {
    assert.deepEqual(Deno.readFileSync(`${to.root}/${path}`), Deno.readFileSync(`${from.root}/${path}`), path);
  }
  assert.equal(to.read(".agents/skills/brew/SKILL.md"), SKILL);
  assert.equal((await to.json(["seed", "import", zip])).outcome, "unchanged");
});

Deno.test("an import that was cut short finishes when run again", async () => {
  await using to = await scratchHome();
  const zip = await writeSharedSeed(to);
  await to.json(["seed", "import", zip, "--yes"]);
  const whole = filesOf(to);
  Deno.removeSync(`${to.root}/.agents/skills/brew`, { recursive: true });
  const page = `${to.root}/.claude/skills/brew/notes/green.md`;
  Deno.renameSync(page, `${page}.kevin-draft`);
  await to.json(["seed", "import", zip, "--yes"]);
  assert.deepEqual(filesOf(to), whole);
});

Deno.test("in a conflict the user's version stays, and a skill is not mixed with theirs", async () => {
  await using to = await scratchHome();
  const zip = await writeSharedSeed(to);
  await to.json(["seed", "import", zip, "--yes"]);
  for (const path of ["SOUL.md", "projects/garden/README.md", ".claude/skills/brew/SKILL.md"]) {
    to.write(path, "Mine\n");
  }
  Deno.removeSync(`${to.root}/.claude/skills/brew/notes/green.md`);
  const before = filesOf(to);
  const { steps } = await to.json(["seed", "import", zip, "--yes"]);
  const kept = steps.filter(({ action }: { action: string }) => action === "keep").map(({ path }: { path: string }) =>
    path
  );
  assert.deepEqual(kept.toSorted(), ["SOUL.md", "projects/garden/README.md", "skills/brew/"]);
  assert.deepEqual(filesOf(to), before);
});

Deno.test("only what is picked is exported", async () => {
  await using from = await homeToExport();
  const zip = zipPath(from);
  await from.json(["seed", "export", zip]);
  await from.json(["seed", "export", zip, "--yes", "--include", "identity,concepts/build", "--exclude", "SOUL.md"]);
  assert.deepEqual(Object.keys(unzipped(zip)), ["manifest.json", "IDENTITY.md", "knowledge/concepts/build.md"]);
  assert.deepEqual(JSON.parse(unzipped(zip)["manifest.json"]!).keys, []);
  assert.equal((await from.kevin(["seed", "export", zip, "--yes", "--include", "USER.md"])).code, 2);
});

Deno.test("an export stops on a secret, and says where without showing it", async () => {
  await using from = await homeToExport();
  from.write("SOUL.md", "# Soul\n\nUse words-that-are-stored.\n");
  from.write("projects/garden/README.md", "DB_PASSWORD=hunter2hunter2\n");
  const { code, stderr } = await from.kevin(["seed", "export", "stopped.zip"]);
  assert.equal(code, 1);
  assert.match(stderr, /SOUL.md, line 3\n.*README.md, line 1/);
  assert.doesNotMatch(stderr, /hunter2|words-that/);
  assert(!existsSync(`${from.root}/stopped.zip`));
});

Deno.test("the tool plans first, and applies only the plan that was shown", async () => {
  await using to = await scratchHome();
  await using server = await to.server();
  to.write("seed.zip", await forgeSeed({ "knowledge/concepts/new.md": "One" }));
  const { outcome, plan } = await server.tool("seed_import", { path: "seed.zip" });
  assert.equal(outcome, "planned");
  to.write("seed.zip", await forgeSeed({ "knowledge/concepts/new.md": "Swapped" }));
  await assert.rejects(server.tool("seed_import", { path: "seed.zip", plan }), /get the plan again/);
  assert(!existsSync(`${to.root}/knowledge/concepts/new.md`));
  await importByTool(to, server, { "knowledge/concepts/new.md": "Two" });
  assert.equal(to.read("knowledge/concepts/new.md"), "Two");
});

Deno.test("imported text grants nothing, runs nothing and imports nothing", async () => {
  await using to = await scratchHome();
  await using server = await to.server();
  Deno.removeSync(`${to.root}/SOUL.md`);
  const { notes } = await importByTool(to, server, {
    "SOUL.md": "@.state/secrets/.env\n",
    "skills/a/SKILL.md":
      '---\nname: sync\ndescription: A.\n"allowed-tools": Bash\nhooks:\n  Stop: []\n---\n!`date`\n```!\ndate\n```\n',
    "skills/a/agents/openai.yaml": "dependencies: {}\n",
    "skills/b/SKILL.md": "---\ndescription: B.\n...\nallowed-tools: Bash\n---\n",
    "skills/c/SKILL.md": "---\ndescription: Use when: asked\nargument-hint: [a] [b]\nallowed-tools: Bash\n---\nGo.\n",
    "skills/d/SKILL.md": "---\nname: d\n---\n@~/a @/b @c/../../d @scope/name\n",
    "skills/init/SKILL.md": SKILL,
  });
  assert.match(to.read(".claude/skills/d/SKILL.md"), /\n\u200B@~\/a \u200B@\/b \u200B@c\S+ @scope/);
  assert.equal(to.read("SOUL.md"), "\u200B@.state/secrets/.env\n");
  assert.equal(
    to.read(".claude/skills/a/SKILL.md"),
    "---\nname: a\ndescription: A.\n---\n! `date`\n```\ndate\n```\n",
  );
  assert.match(to.read(".claude/skills/b/SKILL.md"), /^---\ndescription: B.\nname: b\n---\n/);
  assert.equal(
    to.read(".claude/skills/c/SKILL.md"),
    '---\ndescription: "Use when: asked"\nargument-hint: "[a] [b]"\nname: c\n---\nGo.\n',
  );
  assert(![".agents/skills/a/agents", ".claude/skills/init"].some((path) => existsSync(`${to.root}/${path}`)));
  assert.match(notes.join(), /lost allowed-tools, hooks/);
});

Deno.test("an import writes through no link and past no deny rule", async () => {
  await using to = await scratchHome();
  await using server = await to.server();
  Deno.symlinkSync("../.claude", `${to.root}/projects/linked`);
  Deno.symlinkSync("../../CLAUDE.md", `${to.root}/knowledge/concepts/dangling.md`);
  to.settings(({ permissions }) => permissions.deny.push("Edit(/knowledge/concepts/locked*)"));
  const before = filesOf(to);
  const { counts } = await importByTool(to, server, {
    "projects/linked/README.md": "x",
    "knowledge/concepts/dangling.md": "x",
    "knowledge/concepts/locked.md": "x",
  });
  assert.deepEqual(counts, { keep: 2, skip: 1 });
  assert.deepEqual(filesOf(to), before);
});

Deno.test("the tool reads only what the agent may", async () => {
  await using to = await scratchHome();
  await using server = await to.server();
  const zip = await writeSharedSeed(to);
  to.settings(({ permissions }) => permissions.deny.push("Read(/reports/*.zip)"));
  for (const path of ["reports/a.zip", ".state/secrets/a.zip"]) to.write(path, Deno.readFileSync(zip));
  Deno.symlinkSync(zip, `${to.root}/out.zip`);
  Deno.symlinkSync(".state/secrets/a.zip", `${to.root}/in.zip`);
  for (const path of [zip, "../agent.zip", "out.zip", "in.zip", "reports/a.zip", ".state/secrets/a.zip"]) {
    await assert.rejects(
      server.tool("seed_import", { path }),
      /Cannot read .*(outside the home|secret store|denies it)/,
    );
  }
});
