import assert from "assert";
import { parse } from "yaml";
import { reasonToDistrust } from "../../../../packs/search/claude_code/trusted_folder.ts";
import { filesHolding, KEVIN, snapshot } from "../../../support/home.ts";
import { scratchMachine } from "../../../support/machine.ts";
import { linkKevin, scratchAccount } from "../account.ts";

const [INSTALL, UNINSTALL] = ["install", "uninstall"].map((verb) => ["agents", verb, "--client", "claude"]) as [
  string[],
  string[],
];
const [SETTINGS, SKILL] = [".claude/settings.json", ".claude/skills/search/SKILL.md"];
const UNUSED = "http://127.0.0.1:9";

Deno.test("install shows its plan first, renders for this user, and uninstall leaves their files as they were", async () => {
  await using account = await scratchAccount();
  const { kevin, json, read, at } = account;
  account.write("dotfiles/claude.json", '{\n\t"hooks": {},\n\t"model": "opus"\n}', 0o640);
  Deno.mkdirSync(at(".claude"));
  Deno.symlinkSync(at("dotfiles/claude.json"), at(SETTINGS));
  const files = () => snapshot(account.machine.userHome, /^\.local/);
  const before = files();
  const unanswered = await kevin(INSTALL);
  assert.match(unanswered.stdout, /create .*SKILL\.md[^]*update .*settings\.json/);
  assert.deepEqual([unanswered.code, (await json([...INSTALL, "--dry-run"])).outcome, files()], [2, "dry-run", before]);

  assert.match((await json(INSTALL)).next.join("\n"), /No search provider is set up[^]*Restart/);
  const description = () => parse(read(SKILL).split("---")[1]!).description;
  assert.match(description(), /host's own web search is the default/);
  assert(account.taught(0, "q").startsWith(`'${account.program}' search`));
  assert.deepEqual([Deno.lstatSync(at(SETTINGS)).isSymlink, Deno.statSync(at(SETTINGS)).mode! & 0o777], [true, 0o640]);
  assert.equal((await json(INSTALL)).outcome, "unchanged");

  account.configure({ brave: UNUSED });
  await json(INSTALL, { env: { SHELL: "/usr/bin/pwsh" } });
  assert.match(account.taught(0, "q"), /^\$OutputEncoding/);
  assert.match(description(), /default for every web search/);
  await json(["agents", "prefer", "off"]);
  await json(["agents", "tier", "max"]);
  assert.match(description(), /asks for it by name/);
  assert.equal((await json(INSTALL, { env: { SHELL: "/usr/bin/pwsh" } })).outcome, "unchanged");
  assert.match((await kevin(["agents", "prefer", "status"])).stdout, /default +off[^]*tier +max[^]*providers +brave/);

  const config = snapshot(at(".config"));
  await json(UNINSTALL);
  assert.deepEqual([snapshot(account.machine.userHome, /^\.(?:local|config)/), snapshot(at(".config"))], [
    before,
    config,
  ]);
  assert.deepEqual([...Deno.readDirSync(at(".claude"))].map(({ name }) => name), ["settings.json"]);
});

Deno.test("uninstall removes a settings file that install created, in the folder that CLAUDE_CONFIG_DIR names", async () => {
  await using account = await scratchAccount();
  const env = { CLAUDE_CONFIG_DIR: account.at("other") };
  await account.json(INSTALL, { env });
  assert.match(account.read("other/settings.json"), /search-hook/);
  await account.json(UNINSTALL, { env });
  assert.deepEqual(snapshot(account.machine.userHome, /^\.local|gitconfig|profile/), {});
});

Deno.test("install writes nothing over the user's own skill, or broken or read-only settings", async () => {
  await using account = await scratchAccount();
  const cases = [
    [SETTINGS, '{\n  "a": 1\n  "b": 2\n}', 0o644, /settings\.json: line 3/],
    [SETTINGS, '{"hooks": []}', 0o644, /hooks must be an object/],
    [SETTINGS, "{}", 0o444, /read-only/],
    [SKILL, "Mine", 0o644, /you have a skill of that name/],
  ] as const;
  for (const [path, text, mode, message] of cases) {
    account.write(path, text, mode);
    const before = snapshot(account.at(".claude"));
    const ran = await account.kevin([...INSTALL, "--yes"]);
    assert.match(ran.stderr, message);
    if (path === SKILL) await account.json(UNINSTALL);
    assert.deepEqual([ran.code, snapshot(account.at(".claude"))], [1, before]);
    Deno.removeSync(account.at(path));
  }
});

Deno.test("hooks never name a program in a temporary folder, or one that others can replace", async () => {
  await using account = await scratchAccount();
  Deno.chmodSync(account.at(".local/share"), 0o777);
  const ran = await account.kevin([...INSTALL, "--yes"]);
  assert.match(ran.stderr, /every user can write to .*\.local\/share/);
  assert.throws(() => account.read(SETTINGS), Deno.errors.NotFound);

  const temporary = Deno.makeTempDirSync({ dir: Deno.realPathSync("/tmp") });
  try {
    const env = { XDG_DATA_HOME: account.at("data") };
    const { stdout } = await account.machine.run([linkKevin(temporary), ...INSTALL, "--dry-run"], { env });
    assert.match(stdout, /install .*\/data\/kevin\//);
    assert.match(reasonToDistrust(temporary)!, /temporary/);
  } finally {
    Deno.removeSync(temporary, { recursive: true });
  }
  assert.match(reasonToDistrust("/opt/ke*in")!, /has a \*/);
  assert.match(reasonToDistrust("/opt/kevin", () => ({ uid: Deno.uid()! + 1, mode: 0o755 }))!, /another user/);
});

Deno.test("setup installs the search only when told to, upgrade renders it again, and uninstall removes it", async () => {
  await using machine = await scratchMachine();
  const at = (path: string) => `${machine.userHome}/${path}`;
  const kevin = async (args: string[], cwd?: string) => {
    const ran = await machine.run([KEVIN, ...args, "--yes"], { cwd });
    assert.equal(ran.code, 0, ran.stderr);
    return ran.stdout;
  };
  const setup = ["setup", at("kevin"), "--with", "claude"];
  await kevin(setup);
  assert.deepEqual(filesHolding(machine.userHome, "search-hook", /^\.local/), []);
  assert.match(await kevin([...setup, "--search"]), /Restart any open/);
  const installed = snapshot(at(".claude"));
  assert.match(installed["settings.json"]!, /\.local\/share\/kevin\/bin\/kevin/);

  Deno.writeTextFileSync(at(SKILL), "An older text");
  Deno.writeTextFileSync(at(SETTINGS), installed["settings.json"]!.replaceAll(".local/share", "older"));
  assert.match(await kevin(["upgrade"], at("kevin")), /Restart any open/);
  assert.deepEqual(JSON.parse(Deno.readTextFileSync(at(SETTINGS))), JSON.parse(installed["settings.json"]!));
  assert.equal(snapshot(at(".claude"))["skills/search/SKILL.md"], installed["skills/search/SKILL.md"]);
  await kevin(["uninstall"]);
  assert.deepEqual(snapshot(at(".claude")), {});
});
