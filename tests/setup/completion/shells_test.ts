import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "path";
import * as z from "zod";
import { ACTIONS } from "../../../actions.ts";
import { completionTable } from "../../../scripts/completions.ts";
import { eventually } from "../../support/eventually.ts";
import { KEVIN } from "../../support/home.ts";
import { scratchMachine } from "../../support/machine.ts";
import { testNeeding } from "../../support/needs.ts";
import { REPOSITORY } from "../../support/packages.ts";

/** What is typed, and the arguments that `kevin` then gets. */
const CASES = [
  ["ta\tcre\t", "task|create"],
  ["pack http unb\t", "pack|http|unbind"],
  ["--json --home notes hist\tsy\t--keep\t", "--json|--home|notes|history|sync|--keep-mine"],
  ["task update a-1 --title 'two words' --stat\tact\t", "task|update|a-1|--title|two words|--status|active"],
  ["task list --status=bl\t", "task|list|--status=blocked"],
  ["init --with claude,cod\t", "init|--with|claude,codex"],
  ["pack enable git\t", "pack|enable|github"],
  ["search --tier bal\thttps://a.test --rec\twe\t", "search|--tier|balanced|https://a.test|--recency|week"],
  ["completion z\t", "completion|zsh"],
  ["seed import my\t", "seed|import|my seed.zip"],
  ["capture --file=my\t", "capture|--file=my seed.zip"],
  ["link no\t", "link|notes"],
  ["today --home=no\t", "today|--home=notes"],
  ["recall my\t", "recall|my"],
  ["recall -- --js\t", "recall|--|--js"],
  ["nothing cre\t", "nothing|cre"],
];

/** Bash 3.2 offers files where a folder or nothing is wanted. */
const NEED_COMPOPT = /^link|--home=|^recall my/;

const DESCRIPTION = "a: $(touch ran) `touch ran` [x] 'y' \"z\" \\n 100%F";

const LOG = `printf '%s|' "$@" >>~/typed; echo >>~/typed`;
const SHELLS = [
  { name: "bash", shell: "bash", rc: ".bashrc", start: `kevin() { ${LOG}; }` },
  { name: "bash without compopt", shell: "bash", rc: ".bashrc", start: `enable -n compopt; kevin() { ${LOG}; }` },
  { name: "zsh", shell: "zsh", rc: ".zshrc", start: `kevin() { ${LOG}; }` },
  {
    name: "fish",
    shell: "fish",
    rc: ".config/fish/config.fish",
    start: `function kevin; ${LOG.replace('"$@"', "$argv")}; end`,
  },
];

for (const { name, shell, rc, start } of SHELLS) {
  testNeeding([shell, "tmux"], `${name} completes with no Deno, and follows an upgrade`, async () => {
    await using machine = await scratchMachine();
    const write = (path, text) => {
      Deno.mkdirSync(join(machine.userHome, path, ".."), { recursive: true });
      Deno.writeTextFileSync(join(machine.userHome, path), text, { mode: 0o755 });
    };
    const install = "it's $data/kevin";
    for (const path of ["bin/complete", "dist/completions.tsv"]) {
      write(`${install}/${path}`, Deno.readTextFileSync(join(REPOSITORY, path)));
    }
    for (const path of [`${install}/dist/state-folder`, "my seed.zip", "notes/a.md", "notes.txt"]) write(path, "");
    // Without this folder, fish starts to read every manual page.
    write(".local/share/fish/generated_completions/none", "");
    const env = { XDG_DATA_HOME: join(machine.userHome, install, "..") };
    write(rc, `${start}\n${(await machine.run([KEVIN, "completion", shell], { env })).stdout}`);

    const tmux = (...args) => machine.run(["tmux", "-u", "-f", "/dev/null", "-S", join(machine.root, "tmux"), ...args]);
    await tmux("new-session", "-d", "-x", "200", shell, "-i");
    await using _ = { [Symbol.asyncDispose]: () => tmux("kill-server") };
    const log = join(machine.userHome, "typed");
    const received = () => existsSync(log) ? Deno.readTextFileSync(log).split("|\n").slice(0, -1) : [];
    const canChoose = name !== "bash without compopt" &&
      (await machine.run(["bash", "-c", shell === "bash" ? "type compopt" : ":"])).code === 0;
    const cases = CASES.filter(([typed]) => canChoose || !NEED_COMPOPT.test(typed));
    for (const [at, [typed]] of cases.entries()) {
      await tmux("send-keys", "-l", `kevin ${typed}\r`);
      await eventually(() => received().length > at, () => `Nothing ran for: ${typed}`);
    }
    assert.deepEqual(received().map((line) => line.replace(/\/$/, "")), cases.map(([, expected]) => expected));

    const added = ["newer one", "newer two"].map((command) => ({
      command,
      description: DESCRIPTION,
      input: z.object(),
    }));
    write(`${install}/dist/completions.tsv`, completionTable([...ACTIONS, ...added]));
    await tmux("send-keys", "-l", "kevin newe\t\t\t");
    let screen = "";
    const shown = shell === "bash" ? "one  two" : DESCRIPTION;
    await eventually(async () => (screen = (await tmux("capture-pane", "-p")).stdout).includes(shown), () => screen);
    assert(!existsSync(join(machine.userHome, "ran")));
  });
}

Deno.test("every option or argument that is named like a path completes paths", () => {
  const missed = ACTIONS.flatMap(({ command, input, completes }) =>
    Object.keys(input.shape).filter((key) => command && /^(dir|folder|cwd|file|paths?)$/.test(key) && !completes?.[key])
      .map((key) => `${command}: ${key}`)
  );
  assert.deepEqual(missed, []);
});
