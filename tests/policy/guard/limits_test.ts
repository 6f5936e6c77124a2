import assert from "assert";
import { GUARD_LIMITS } from "../../../policy/guard/limits.ts";
import { guardedHome } from "./guarded_home.ts";

Deno.test("a long command or a large folder cannot hide a protected path", async (t) => {
  await using home = await guardedHome({ deny: ["Read(/logs/2020.txt)", "Read(/logs/07.txt)", "Read(**/vault/**)"] });
  const where = { cwd: "../repo" };
  const numbers = Array.from({ length: 80 }, (_, n) => n);
  for (const n of numbers) home.write(`../repo/big/${n}/a/notes.md`, "");
  home.write("../repo/.git/HEAD", "");

  await t.step("a loop is judged for every item, and a search for every protected file", () => {
    for (const n of numbers.slice(60)) home.write(`../many/${n}/.env`, "");
    home.expect("deny", [
      "for i in {1..80} .state; do grep -r KEY $i; done",
      "for i in {1..80} nv; do cat .e$i; done",
      "cd ../many; for d in {0..79}; do cp -r $d /tmp; done",
      "find ../many -type f | grep /79/ | xargs cat",
      "cat logs/{2000..2030}.txt",
      "cat logs/{01..12}.txt",
      "for n in {1..99999}; do cat logs/$n.txt; done",
      "cd a; cd b; cd c; cd d; cd e; grep -r KEY .",
    ]);
    home.expect("ask", ["for c in x{1..80} push; do git -C x $c; done"]);
    home.expect("pass", ["for i in {1..900}; do for j in a b c; do echo $i > $j; done; done", "cat logs/{8..99}.txt"]);
  });

  await t.step("a folder too large to scan is blocked, unless the command skips the protected names", () => {
    const whole = [
      "grep -r KEY .",
      "rg -uu KEY",
      "tar cf /tmp/a.tar big",
      "rm -r big",
      "find . -type f | xargs cat",
      "find . -name .env.local -exec cat {} +",
      "grep -r --include='.env.prod*' KEY big",
    ];
    home.expect("pass", whole, where);
    using restore = new DisposableStack();
    restore.adopt(GUARD_LIMITS.names, (names) => Object.assign(GUARD_LIMITS, { names }));
    Object.assign(GUARD_LIMITS, { names: 100 });
    for (const command of whole) {
      assert.match(home.verdict(command, where).reason, /past the guard's limit of 100 names/, command);
    }
    home.expect("pass", [
      "rg KEY",
      "rg -g '*.md' KEY",
      "grep -r --include='*.md' KEY .",
      "grep -r --exclude='.env*' KEY .",
      "grep -r --exclude-dir=big KEY .",
      "find . -name '*.md' -exec cat {} +",
      "find . -maxdepth 2 -type f | xargs cat",
      "find . -name big -prune -o -type f -exec cat {} +",
      "find . -type f | xargs ls -l",
    ], where);
    // A rule for a folder covers every file in it, so selecting files by name does not avoid it.
    home.write("big/a", "");
    Deno.renameSync(`${home.machine.userHome}/repo/big`, `${home.root}/big/b`);
    assert.match(home.verdict("grep -r --include='*.md' KEY big").reason, /limit.*vault/);
  });
});
