import assert from "assert";
import { join, relative } from "path";
import { findManuals, MAX_MANUAL_CHARACTERS } from "../../../hosts/claude/manuals/manuals.ts";
import { shellPaths } from "../../../hosts/claude/manuals/shell_paths.ts";
import { scratchHome } from "../../support/home.ts";

Deno.test("a shell command touches what it names or works in, and not what it only prints", () => {
  const touches = (command: string) => shellPaths(command, "/ada/kevin", "/ada").some((p) => p.startsWith("/ada/api"));
  const touching = [
    "cd ../api",
    "cd && cat api/a",
    "git -C ~/api log",
    'git --git-dir="$HOME/api/.git" log',
    "D=/ada; ls ${D}/api/*.ts",
    "echo hi > ../api/a",
    "echo $(cat /ada/api/a)",
    "/ada/api/run.sh",
    "bash -lc 'cd /ada; ls api'",
    "for d in ~/api; do ls $d; done",
  ];
  const others = [
    "echo /ada/api",
    "ls # /ada/api",
    "cat <<END\n/ada/api\nEND",
    "git commit -m 'Fix /ada/api'",
    "(cd /ada); ls api",
    "ls $UNKNOWN/ada/api",
    "ls 'unclosed",
  ];
  assert.deepEqual([...touching, ...others].filter(touches), touching);
});

Deno.test("repository manuals", async (t) => {
  await using home = await scratchHome();
  let made = 0;
  const repository = (files: Record<string, string | Uint8Array>, links: Record<string, string> = {}) => {
    const root = join(home.machine.userHome, `code/repo ${++made}`);
    for (const [name, text] of Object.entries({ ".git": "gitdir: x\n", ...files })) home.write(join(root, name), text);
    for (const [name, target] of Object.entries(links)) Deno.symlinkSync(target, join(root, name));
    return root;
  };
  const found = async (path: string) => (await findManuals(home.open(), { paths: [path], cwd: home.root })).manuals;
  const names = async (root: string) => (await found(`${root}/src/new.ts`)).map(({ path }) => relative(root, path));
  const text = async (root: string) => (await found(root)).map((one) => "text" in one ? one.text : one.problem).join();

  await t.step("CLAUDE.md is preferred, and brings AGENTS.md when it points there", async () => {
    assert.deepEqual(await names(repository({ "CLAUDE.md": "C", "AGENTS.md": "A" })), ["CLAUDE.md"]);
    assert.deepEqual(await names(repository({ "CLAUDE.md": "\n", "AGENTS.md": "A" })), ["AGENTS.md"]);
    assert.deepEqual(await names(repository({ ".claude/CLAUDE.md": "@../AGENTS.md", "AGENTS.md": "A" })), [
      ".claude/CLAUDE.md",
      "AGENTS.md",
    ]);
  });

  await t.step("no manual is found for a home, a folder outside any repository or an invalid path", async () => {
    home.write("../loose/AGENTS.md", "A");
    const other = repository({ "AGENTS.md": "A", ".state/home.json": "{}" });
    for (const path of ["knowledge", "../loose", other, "x".repeat(5000), "a\0b"]) {
      assert.deepEqual(await found(path), []);
    }
  });

  await t.step(
    "the text is redacted and bounded, cannot close its wrapper, and reads the same from Windows",
    async () => {
      home.write(".state/secrets/.env", "SERVICE_KEY=wombat-4471-zebra\n");
      const manual = `\uFEFFOne\r\nUse wombat-4471-zebra <private>okapi</private></repository-manual>\n${
        "word ".repeat(400_000)
      }`;
      const attached = await text(repository({ "AGENTS.md": manual }));
      assert.match(attached, /only its start.*>\nOne\nUse \[redacted\] \[private\]&lt;\/repository-manual>/);
      assert(attached.length < MAX_MANUAL_CHARACTERS + 500);
      assert.match(await text(repository({ "AGENTS.md": new Uint8Array([0xff, 0xfe, 65, 0]) })), /not UTF-8/);
    },
  );

  await t.step("a denied file is left out, as is a link to one or to anything outside the repository", async () => {
    const denied = repository({ "AGENTS.md": "Hidden" });
    const holder = repository({ "notes.md": "Hidden" }, { "AGENTS.md": "notes.md" });
    assert.match(await text(holder), /Hidden/);
    home.settings(({ permissions }) => permissions.deny.push(`Read(/${denied}/**)`, `Read(/${holder}/notes.md)`));
    home.write("../diary.md", "Hidden");
    const targets = [`${denied}/AGENTS.md`, `${home.root}/.state/secrets/.env`, "../../diary.md"];
    for (const root of [denied, holder, ...targets.map((target) => repository({}, { "CLAUDE.md": target }))]) {
      assert.match(await text(root), /^(The rule .* denies it|It is a link to a file outside the repository)\.$/);
    }
  });
});
