import assert from "assert";
import { join } from "path";
import { DRAFT_SUFFIX } from "../../home/disk.ts";
import { listFiles, readText, writeText } from "../../home/files.ts";
import { parseDotenv } from "../../home/dotenv.ts";
import { readSecrets, writeSecret } from "../../home/secrets.ts";
import { scratchHome } from "../support/home.ts";

Deno.test("no name, link or `..` reaches a secret, the wiring or the outside", async () => {
  await using scratch = await scratchHome();
  scratch.settings(({ permissions }) => permissions.deny.push("Read(diary/**)"));
  for (const path of [".state/secrets/.env", "projects/app/.env.local", "knowledge/diary/a.md", "knowledge/ok.md"]) {
    scratch.write(path, "x");
  }
  const links = {
    "secret.md": "../.state/secrets/.env",
    "env.md": "../projects/app/.env.local",
    "outside.md": "../../.gitconfig",
    "settings.md": "../.claude/settings.json",
    "dangling.md": "../.claude/new.json",
    "loop.md": "loop.md",
    "state": "../.state",
  };
  for (const [name, target] of Object.entries(links)) Deno.symlinkSync(target, join(scratch.root, "knowledge", name));
  const home = scratch.open();

  const unreadable = [".state/secrets/.env", "knowledge/../../.gitconfig", "/etc/hostname", "knowledge/diary/a.md"];
  for (
    const path of [
      ...unreadable,
      ...["secret.md", "env.md", "outside.md", "loop.md", "state/secrets/.env"].map((name) => `knowledge/${name}`),
    ]
  ) {
    assert.throws(() => readText(home, path), /Cannot read/, path);
  }
  for (
    const path of [
      "AGENTS.md",
      ".claude/settings.json",
      "knowledge/settings.md",
      "knowledge/dangling.md",
      "knowledge/state/home.json",
      "knowledge/diary/b.md",
      "projects/.env",
    ]
  ) {
    assert.throws(() => writeText(home, path, "x"), /Cannot write/, path);
  }
  assert.deepEqual(listFiles(home, "knowledge").filter((path) => /ok|secret|env|outside|diary/.test(path)), [
    "knowledge/ok.md",
  ]);
});

Deno.test("a write keeps the file's mode, clears a killed writer's draft, and does not follow a planted one", async () => {
  await using scratch = await scratchHome();
  const [page, settings] = [join(scratch.root, "knowledge/a.md"), scratch.read(".claude/settings.json")];
  Deno.writeTextFileSync(page, "old", { mode: 0o640 });
  for (
    const plant of [
      () => Deno.writeTextFileSync(page + DRAFT_SUFFIX, "torn text"),
      () => Deno.symlinkSync("../.claude/settings.json", page + DRAFT_SUFFIX),
    ]
  ) {
    plant();
    writeText(scratch.open(), "knowledge/a.md", "new");
    assert.equal(scratch.read(page), "new");
    assert.throws(() => Deno.lstatSync(page + DRAFT_SUFFIX));
  }
  assert.equal(Deno.statSync(page).mode & 0o777, 0o640);
  assert.equal(scratch.read(".claude/settings.json"), settings);
});

Deno.test("a .env file reads the same however it was saved, and any value survives the store", async () => {
  const text = '\uFEFFA=1\r\n# B=no\r\nexport C = \'x # y\'\nD="one\\ntwo" # note\nE=a#b  # note\rF=\rG="l1\nl2"';
  assert.deepEqual(Object.fromEntries(parseDotenv(text)), {
    A: "1",
    C: "x # y",
    D: "one\ntwo",
    E: "a#b",
    F: "",
    G: "l1\nl2",
  });
  await using scratch = await scratchHome();
  scratch.write(".state/secrets/.env", "# mine\nKEEP=1");
  for (const value of ["plain", " spaced ", 'it\'s "q" \\n $x #y', "-----BEGIN\r\nOTHER=2\n-----END", "$&"]) {
    await writeSecret(scratch.open(), "KEY", value);
    assert.deepEqual([...readSecrets(scratch.open())], [["KEEP", "1"], ["KEY", value]]);
  }
  await writeSecret(scratch.open(), "KEY", undefined);
  assert.equal(scratch.read(".state/secrets/.env"), "# mine\nKEEP=1\n");
});
