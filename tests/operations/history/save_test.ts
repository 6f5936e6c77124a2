import assert from "assert";
import { join } from "path";
import { scratchHome } from "../../support/home.ts";
import { testNeeding } from "../../support/needs.ts";
import { assertClean, git } from "./git.ts";

testNeeding(["git"], "a save commits what git would", async (t) => {
  await using home = await scratchHome();
  await using server = await home.server();
  const save = () => server.tool("history_save");
  const tracked = async () => (await git(home, "ls-files", "-z")).split("\0");
  await save();

  await t.step("the confined server commits, and the message says what changed", async () => {
    await home.tool("task_create", { project: "garden", title: "Water the basil" });
    await home.tool("lesson", { text: "Never use tabs" });
    assert.equal((await save()).message, "Add ga-001, add 1 lesson, add project garden");
    await home.tool("task_thread", { id: "ga-001", note: "Done at noon" });
    await home.tool("task_close", { id: "ga-001" });
    await save();
    assert.equal(
      (await git(home, "log", "-1", "--format=%an %ae%n%B")).split("Edited: ")[0],
      'Ada ada@example.com\nClose ga-001\n\n- Closed task ga-001 "Water the basil": 1 note\n\n',
    );
    assert.match(await git(home, "reflog"), /commit: Close ga-001/);
    assert.equal((await save()).commit, null);
    await assertClean(home);
  });

  await t.step("the tree is the one that `git add --all` makes, after git has packed everything", async () => {
    await git(home, "gc", "--quiet");
    home.write(join(home.machine.userHome, ".config/git/ignore"), "*.swp\n");
    home.write(".git/info/exclude", "scratch/\n");
    home.write("notes/.gitignore", "*.log\n!kept.log\n/top\n");
    home.write("notes/.gitattributes", "*.txt text\nraw.txt -text\n*.csv text=auto\n");
    const names = [
      "a.swp",
      "scratch/x",
      "a.log",
      "kept.log",
      "A.LOG",
      "top",
      "b/top",
      "forced.log",
      ".env",
      "b.md",
      "b0",
    ];
    for (const name of [...names, "😀.md", "？.md", 'a "b"\n.md', "dots../x", "gone", "grows", "run"]) {
      home.write(`notes/${name}`, name);
    }
    for (const name of ["a.txt", "raw.txt", "a.csv", "crlf.md"]) home.write(`notes/${name}`, "one\r\ntwo\r\n");
    home.write("notes/binary.csv", "one\0\r\n");
    Deno.chmodSync(join(home.root, "notes/run"), 0o755);
    Deno.symlinkSync("../.state/secrets", join(home.root, "notes/link"));
    await git(home, "add", "-f", "notes/forced.log", "notes/gone", "notes/grows");
    await save();
    for (const name of ["gone", "grows"]) Deno.removeSync(join(home.root, "notes", name));
    home.write("notes/grows/inner", "now a folder");
    home.write("notes/forced.log", "Forced.log");
    await git(home, "update-index", "--index-version", "4");
    await save();
    await assertClean(home);
    const saved = await git(home, "rev-parse", "HEAD^{tree}");
    await git(home, "read-tree", "--empty");
    await git(home, "add", "--all");
    await git(home, "add", "-f", "notes/forced.log");
    assert.equal(await git(home, "write-tree"), saved);
    assert.equal(await git(home, "show", "HEAD:notes/a.txt"), "one\ntwo\n");
  });

  await t.step("a stored secret stops the save, even one that the user staged", async () => {
    home.write(".state/secrets/.env", "SHOP_TOKEN=plum-7Qx-basket-91\n");
    home.write("knowledge/concepts/shop.md", "# Shop\n\nThe token is plum-7Qx-basket-91.\n");
    const head = await git(home, "rev-parse", "HEAD");
    for (const isStaged of [false, true]) {
      if (isStaged) await git(home, "add", "--all");
      const { message } = await save().catch((error) => error);
      assert.match(message, /Nothing was saved.* knowledge\/concepts\/shop\.md, line 3\./);
      assert.doesNotMatch(message, /plum/);
    }
    assert.equal(await git(home, "rev-parse", "HEAD"), head);
    home.write("knowledge/concepts/shop.md", "# Shop\n");
    await git(home, "add", "-f", ".state/secrets/.env");
    await save();
    assert.deepEqual((await tracked()).filter((path) => /shop|secrets/.test(path)), ["knowledge/concepts/shop.md"]);
  });

  await t.step("what only git or only the user may commit is left out, and named", async () => {
    await git(home, "config", "filter.crypt.clean", "rev");
    home.write("vault/.gitattributes", "*.key filter=crypt\n");
    home.write("vault/a.key", "plain");
    home.write("diary/a.md", "Dear diary");
    home.write("vault/...", "");
    await git(home, "init", "--quiet", "inner");
    home.settings((settings) => settings.permissions.deny.push("Read(/diary/**)"));
    const paths = ({ left_out }) => left_out.map(({ path }) => path);
    assert.deepEqual(paths(await home.tool("history_save")), ["diary", "inner", "vault/...", "vault/a.key"]);
    assert.deepEqual(paths(await home.json(["history", "save"])), ["inner", "vault/...", "vault/a.key"]);
    assert.equal((await home.tool("history_save")).commit, null);
    for (const name of ["vault", "inner"]) Deno.removeSync(join(home.root, name), { recursive: true });
    await save();
    assert((await tracked()).includes("diary/a.md"));
  });

  await t.step("nothing is saved during a stopped merge or rebase, or on no branch", async () => {
    await git(home, "switch", "-qc", "other");
    home.write("notes/b0", "other");
    await save();
    await git(home, "switch", "-q", "main");
    home.write("notes/b0", "main");
    await save();
    for (const command of ["merge", "rebase"]) {
      await assert.rejects(git(home, command, "other"));
      await assert.rejects(save(), new RegExp(`git ${command} --continue`));
      await git(home, command, "--abort");
    }
    await git(home, "switch", "-q", "--detach");
    await assert.rejects(save(), /on no branch/);
    await git(home, "switch", "-q", "main");
  });

  await t.step("with no identity it commits as the agent, and a killed save is finished by the next", async () => {
    Deno.removeSync(join(home.machine.userHome, ".gitconfig"));
    const program = ["deno", "run", "-A", "--no-check", join(import.meta.dirname!, "killed.ts"), home.root];
    // A new file at the top needs a blob, a tree and a commit. Then come the index, the branch and the locks.
    for (const nth of [1, 4, 5]) {
      home.write(`killed-${nth}.md`, `${nth}`);
      const env = { KEVIN_ROOT: Deno.env.get("KEVIN_ROOT")! };
      assert.equal((await home.machine.run([...program, "history_save", `${nth}`], { env })).code, 137);
      await save();
      await assertClean(home);
    }
    assert.equal(await git(home, "log", "-1", "--format=%an %ae"), "Kevin kevin@localhost\n");
  });
});
