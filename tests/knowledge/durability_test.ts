import assert from "assert";
import { compileNext } from "../../knowledge/compile/next.ts";
import { compileUndo } from "../../knowledge/compile/undo.ts";
import { homeAt, KEVIN, type ScratchHome, scratchHome } from "../support/home.ts";
import { testNeeding } from "../support/needs.ts";
import { atStart, committedFiles, compile, page, storeSession } from "./material.ts";

const INDEX = "knowledge/memory/index.md";
const append = (path: string, line: string) => ({ path, edits: [{ old: "", new: line }] });
const PAGES = [page("basil", "- Thai."), append(INDEX, "- Grow [[basil]].")];

async function killedWrite(home: ScratchHome, nth: number): Promise<boolean> {
  const answer = JSON.stringify({ item: (await compileNext(home.open(), false)).item, pages: PAGES });
  const args = ["run", "-A", `${import.meta.dirname}/killed_write.ts`, home.root, answer, String(nth)];
  const { success, signal, stderr } = await new Deno.Command(Deno.execPath(), { args }).output();
  assert(success || signal === "SIGKILL", new TextDecoder().decode(stderr));
  Deno.removeSync(`${home.root}/.state/local/leases`, { recursive: true });
  return !success;
}

Deno.test("a write killed at any step is fully applied or fully rolled back by the next run", async () => {
  await using home = await scratchHome();
  storeSession(home, "one", "2026-05-04", ["Basil."]);
  const before = committedFiles(home);
  const outcomes: number[] = [];
  for (let nth = 0; await killedWrite(home, nth); nth++) {
    const { pending } = await home.tool("compile_status");
    outcomes.push(pending.total);
    if (pending.total === 0) {
      assert(home.read("knowledge/concepts/basil.md").includes("Thai") && home.read(INDEX).includes("Grow"));
      await compileUndo(home.open());
    }
    assert.deepEqual(committedFiles(home), before);
  }
  assert.match(outcomes.join(""), /^1{4,}0{4,}$/);

  // An edit made between the crash and the recovery is kept, and so is the compiled text.
  await compileUndo(home.open());
  await killedWrite(home, outcomes.indexOf(0));
  home.write(INDEX, "# Mine\n");
  await home.tool("compile_status");
  assert.equal(home.read(INDEX), "# Mine\n");
  assert(
    Object.entries(committedFiles(home)).some(([path, text]) => /index-recovered/.test(path) && text.includes("Grow")),
  );
});

testNeeding(
  ["bwrap"],
  "a write to a full disk changes nothing, and the same write works once there is room",
  async () => {
    await using home = await scratchHome();
    storeSession(home, "one", "2026-05-04", ["Basil."]);
    const { item } = await home.json(["compile", "next"]);
    const disk = `${home.machine.userHome}/disk`;
    Deno.mkdirSync(disk);
    // Frees one block more each time, so that the disk fills at each step of the write in turn.
    const script = `cp -a "$1" "$2/home" && cd "$2/home" && cat /dev/zero >../filler 2>/dev/null
    state() { find knowledge .state/records -type f ! -path knowledge/index.md -exec cksum {} + 2>/dev/null | sort; }
    before=$(state)
    until "$3" compile write "$4" --pages "$5"; do
      [ "$(state)" = "$before" ] && truncate -s -4096 ../filler || exit 9
    done
    cat knowledge/concepts/basil.md knowledge/memory/index.md`;
    const { code, stdout, stderr } = await home.machine.run([
      ...["bwrap", "--dev-bind", "/", "/", "--size", "2000000", "--tmpfs", disk],
      ...["sh", "-c", script, "sh", home.root, disk, KEVIN, item, JSON.stringify(PAGES)],
    ]);
    assert.equal(code, 0, stderr);
    assert(stderr.match(/Nothing was changed: No space left/g)!.length >= 4, stderr);
    assert.match(stdout, /0 sources left[^]*- Thai[^]*- Grow/);
  },
);

testNeeding(["git"], "two clones that both compile merge with no conflict, and nothing is compiled twice", async () => {
  await using a = await scratchHome();
  const git = async (home: { root: string }, ...args: string[]) => {
    const ran = await a.machine.run(["git", "-c", "user.name=Ada", "-c", "user.email=ada@example.com", ...args], {
      cwd: home.root,
    });
    assert.equal(ran.code, 0, ran.stdout + ran.stderr);
  };
  const commit = async (home: ScratchHome) => (await git(home, "add", "-A"), await git(home, "commit", "-m", "Work"));
  const shared = (await a.tool("lesson", { text: "No tabs" })).id;
  await compile(a);
  storeSession(a, "base", "2026-05-01", ["Basil."]);
  await compile(a, { pages: [page("basil", "- Thai.")] });
  await commit(a);
  const b = homeAt(a.machine, `${a.machine.userHome}/second`);
  await git(a, "clone", a.root, b.root);
  await b.json(["init", "--yes", "--with", "claude"]);

  for (const [home, name, day] of [[a, "one", "2026-05-04"], [b, "two", "2026-05-05"]] as const) {
    const { id } = await home.tool("lesson", { text: `No tabs on ${name}` });
    await compile(home, { lessons: [{ text: `No tabs, above all on ${name}`, replaces: [id, shared] }] });
    storeSession(home, name, day, [`Basil and mint, said on ${name}.`]);
    const mint = {
      ...page("mint", ""),
      content: `---\ntitle: Mint ${name}\nsummary: By ${name}\n---\n- Mint of ${name}.`,
    };
    await compile(home, {
      pages: [
        append("knowledge/concepts/basil.md", `- Of ${name}, like [[mint]].`),
        mint,
        append(INDEX, `- [[basil]] ${name}`),
      ],
    });
    await commit(home);
  }
  await git(b, "pull", "--no-rebase", "--no-edit");

  assert.equal((await b.tool("compile_status")).pending.total, 0);
  assert.match((await atStart(b)).context!, /\n\n- No tabs, above all on two .*\n- No tabs, above all on one .*$/);
  assert.match(b.read("knowledge/index.md"), /Mint two: By two \(2026-05-05\)/);
  assert.equal((await b.tool("knowledge_lint")).errors, 0);
  assert.deepEqual((await b.tool("knowledge_lint", { fix: true })).problems, []);
  assert.match(b.read(INDEX), /one\n- \[\[basil\]\] two/);
  assert.match(
    b.read("knowledge/concepts/basil.md"),
    /^---\n.*\n.*\nupdated: 2026-05-05\nsources:\n(?: {2}- .*\n){3}---\n[^]*Of one.*\n- Of two/,
  );
  assert.match(
    b.read("knowledge/concepts/mint.md"),
    /sources:\n(?: {2}- .*\n){2}---\n(?![^]*---)[^]*Mint of one[^]*Mint of two/,
  );
});
