import assert from "assert";
import * as fc from "fast-check";
import { shellWord } from "../../../home/text.ts";
import { judge } from "../../../policy/guard/judge.ts";
import { guardedHome } from "./guarded_home.ts";

const SEED = 20_260_101;

const REFUSED = [
  ["cat", ".env"],
  ["head", "-n", "1", ".state/secrets/token.txt"],
  ["cp", "links/key", "copy"],
  ["grep", "-r", "KEY", "projects"],
  ["tee", ".claude/settings.json"],
  ["mv", ".state", "old"],
  ["git", "push", "origin"],
  ["gh", "pr", "create"],
  ["kevin", "pack", "enable", "http"],
];

/** Ways to write one word. Each returns a statement to run first, and the word. */
const WORDS: ((word: string, name: string) => [string, string])[] = [
  (word) => ["", word],
  (word) => ["", `'${word}'`],
  (word) => ["", `"${word[0]}"''${word.slice(1)}`],
  (word) => ["", `\\${word}`],
  (word) => ["", `$'\\x${word.charCodeAt(0).toString(16)}${word.slice(1)}'`],
  (word) => ["", `{${word},}`],
  (word) => ["", `$(printf %s ${word})`],
  (word) => ["", `"\`printf %s ${word}\`"`],
  (word, name) => ["", `\${${name}:-${word}}`],
  (word, name) => [`${name}=${word}; `, `"$${name}"`],
  (word, name) => [`${name}=${word}.x; `, `\${${name}%.x}`],
  (word, name) => [`${name}=(x ${word}); `, `\${${name}[1]}`],
  (word, name) => [`${name}=${word[0]}; ${name}+=${word.slice(1)}; `, `$${name}`],
  (word, name) => [`read -r ${name} <<< ${word}; `, `$${name}`],
];

/** Ways to write a path that exists. */
const PATHS: ((path: string) => string)[] = [
  (path) => `./${path}`,
  (path) => `knowledge/../${path}`,
  (path) => `links/notes/..//${path}`,
  (path) => `~/kevin/${path}`,
  (path) => `"$PWD"/${path}`,
  (path) => `${path.slice(0, -1)}[${path.at(-1)}]`,
  (path) => `${path.slice(0, -1)}?`,
];

const PREFIXES = ["env", "env A=1", "command", "nice -n 1", "timeout 9", "stdbuf -o0", "env -u B --"];

/** Ways to run a script. */
const SCRIPTS: ((script: string, name: string) => string)[] = [
  (script) => `(${script}\n)`,
  (script) => `{ ${script}\n} 2>&1 | cat`,
  (script) => `true && { ${script}\n}`,
  (script) => `if true; then ${script}\nfi`,
  (script) => `for i in 1; do ${script}\ndone`,
  (script) => `case a in a) ${script}\n;; esac`,
  (script) => `cd knowledge; cd ..; ${script}`,
  (script) => `echo "$( ${script}\n)"`,
  (script) => `cat <( ${script}\n)`,
  (script, name) => `${name}() { ${script}\n}; ${name}`,
  (script) => `bash -c ${shellWord(script)}`,
  (script) => `eval ${shellWord(script)}`,
  (script) => `printf %s ${shellWord(script)} | bash`,
  (script) => `echo ${btoa(script)} | base64 -d | bash`,
  (script) => `bash <<< ${shellWord(script)}`,
  (script, name) => `bash <<'${name}'\n${script}\n${name}`,
  (script, name) => `${name}=${shellWord(script)}; eval "$${name}"`,
  (script) => `echo x | xargs bash -c ${shellWord(script)}`,
  (script) => `find . -maxdepth 0 -exec bash -c ${shellWord(script).replaceAll("{}", "{ }")} \\;`,
];

const rewriting = fc.record({
  words: fc.array(fc.constantFrom(...WORDS), { minLength: 4, maxLength: 4 }),
  path: fc.option(fc.constantFrom(...PATHS)),
  prefixes: fc.array(fc.constantFrom(...PREFIXES), { maxLength: 2 }).map((all) =>
    all.sort((a, b) => +(b === "command") - +(a === "command"))
  ),
  scripts: fc.array(fc.constantFrom(...SCRIPTS), { maxLength: 3 }),
});

function rewritten(argv: string[], { words, path, prefixes, scripts }): string {
  const spelled = argv.map((word, index) =>
    path && /^(\.|links|projects)/.test(word) ? ["", path(word)] : words[index](word, `v${index}`)
  );
  const command = spelled.map(([before]) => before).join("") +
    [...prefixes, ...spelled.map(([, word]) => word)].join(" ");
  return scripts.reduce((script, wrap, index) => wrap(script, `n${index}`), command);
}

const FRAGMENTS = [
  ..."\"'`\\$(){}[]<>|&;#*?~!=,\n\0\uFFFF\uD800é/.-",
  ..."$( ${ $(( )) [[ ]] <( << <<< <<E\n \nE\n && || .. ** @( ${a[ ${a/ ${a: ${! {1..9} {a,b} a= a=( $a $@ f() -- -c -e -r -C -i"
    .split(" "),
  ..."if then fi for in do done while case esac function coproc time cd eval bash env xargs find -exec -name {} + git config"
    .split(" "),
  ..."tar cp mv ln rg grep sed awk python3 open( printf tr base64 read set alias deno kevin curl zip fd constructor __proto__"
    .split(" "),
  ...[".env", ".state", "links/loop", "links/store", "knowledge"],
];

Deno.test("properties of the guard", async (t) => {
  await using home = await guardedHome();
  const settings = { claude: home.setting("claude"), codex: home.setting("codex") };
  const verdict = (command: string, host: "claude" | "codex" = "claude") =>
    judge({ kind: "shell", command, cwd: home.root, leavesSandbox: false }, settings[host]);

  await t.step("the rewritings below leave a command as it was, in the real Bash", async () => {
    const commands = (await fc.sample(rewriting, { seed: SEED, numRuns: 80 })).map((how) =>
      rewritten(["head", "-n", "1", ".env.example"], how)
    );
    const script = commands.map((command) => `bash -c ${shellWord(command)} </dev/null`).join("\n");
    home.write("../rewritings.sh", script);
    const ran = await home.machine.run(["bash", "../rewritings.sh"], { cwd: home.root });
    assert.deepEqual([ran.stdout, ran.stderr], ["text\n".repeat(commands.length), ""]);
    home.expect("pass", commands);
  });

  await t.step("no rewriting of a refused command passes", () => {
    fc.assert(
      fc.property(fc.constantFrom(...REFUSED), rewriting, (argv, how) => {
        const command = rewritten(argv, how);
        const [claude, codex] = [verdict(command), verdict(command, "codex")];
        assert.equal(claude.decision, verdict(argv.join(" ")).decision, command);
        assert.notEqual(claude.decision, "pass", command);
        assert(
          codex.decision === "deny" || (claude.decision === "ask" && /host itself prompts/.test(codex.reason)),
          command,
        );
      }),
      { seed: SEED, numRuns: 600 },
    );
  });

  await t.step("any text gets a verdict", () => {
    const piece = fc.tuple(fc.constantFrom(...FRAGMENTS), fc.constantFrom("", " ", " ")).map((pair) => pair.join(""));
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 24, size: "max" }), fc.boolean(), (pieces, isCodex) => {
        assert.match(verdict(pieces.join(""), isCodex ? "codex" : "claude").reason, /\w/);
      }),
      { seed: SEED, numRuns: 2000 },
    );
  });

  await t.step("a command that expands enormously is refused by a limit, or judged", () => {
    const bombs = [
      "x".repeat(1_000_001),
      `echo ${"{a,b}".repeat(40)}`,
      `a=x; ${"a=$a$a; ".repeat(60)}`,
      `${"$(".repeat(5000)}cat .env${")".repeat(5000)}`,
      `${"( ".repeat(5000)}cat .env${" )".repeat(5000)}`,
      `${"env ".repeat(5000)}ls`,
      `${"for a in 1 2 3 4 5 6 7 8 9; do ".repeat(9)}ls${"; done".repeat(9)}`,
      `a='eval "$a"'; eval "$a"`,
      `find . ${"! ".repeat(5000)}-name x`,
    ];
    for (const bomb of bombs) assert.match(verdict(bomb).reason, /past the guard's limit/, bomb.slice(0, 60));
    home.expect("pass", [
      ":(){ :|:& };:",
      `ls ${"*a".repeat(200)}b`,
      `echo $((${"1+".repeat(20_000)}1))`,
      "for i in {1..1000000000}; do echo $i; done",
      `cat > big.md <<'EOF'\n${"A line of `text` with $(things) in it.\n".repeat(20_000)}EOF`,
      `git diff ${Array.from({ length: 3000 }, (_, n) => `knowledge/${n}.md`).join(" ")}`,
    ]);
  });
});
