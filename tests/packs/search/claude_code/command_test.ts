import assert from "assert";
import * as fc from "fast-check";
import { classifyCommand, withTicket } from "../../../../packs/search/claude_code/command.ts";
import { type CommandForm, commandForms } from "../../../../packs/search/claude_code/command_forms.ts";
import { scratchMachine } from "../../../support/machine.ts";
import { testNeeding } from "../../../support/needs.ts";

const TICKET = "ab".repeat(16);
const PROGRAM = "/home/ada/kevin/bin/kevin";
const fill = ({ before, after }: CommandForm, query: string) => before + JSON.stringify({ version: 1, query }) + after;

// deno-fmt-ignore
const PIECES = [
  "'", '"', "\\", "$", "`", "!", "\n", "\r", " ", ";", "&", "|", "#", "{", "}", "'\\''", "‘", "’", "‚", "‛", "成语", "😀", "\x7f", "\0",
  "$(touch ran)", "`touch ran`", "'; touch ran; '", "\nJSON\ntouch ran\n", "\n'@\ntouch ran\n", "’@; touch ran", "$HOME", " > ran ",
];
const queries = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 6 }).map((pieces) => pieces.join(""));

/** A machine whose `kevin`, in a folder with an awkward name, prints all that it was given. */
async function withEcho() {
  const machine = await scratchMachine();
  const folder = `${machine.root}/it's $(a) "bin" ’成`;
  Deno.mkdirSync(folder);
  Deno.writeTextFileSync(`${folder}/kevin`, '#!/bin/sh\necho "$KEVIN_TRACE $*"\ncat\n', { mode: 0o755 });
  const cwd = `${machine.root}/tmp/empty`;
  Deno.mkdirSync(cwd);
  return { ...machine, program: `${folder}/kevin`, cwd, litter: () => [...Deno.readDirSync(cwd)] };
}

Deno.test("every command that is allowed runs the search in a real shell, and nothing else", async () => {
  await using machine = await withEcho();
  const { program, cwd } = machine;
  const { oneLine, hereDocument, powerShell } = commandForms(program);
  const tampering = fc.option(fc.tuple(fc.nat(), fc.constantFrom(...PIECES, ""), fc.nat(2)), { freq: 3 });
  const cases = fc.tuple(fc.constantFrom(oneLine, hereDocument, oneLine, hereDocument, powerShell), queries, tampering);
  let allowed = 0;
  for (const [form, query, edit] of await fc.sample(cases, { seed: 8, numRuns: 900 })) {
    const taught = fill(form, query);
    const at = edit ? taught.length - edit[0] % taught.length : 0;
    const command = (edit ? taught.slice(0, at) + edit[1] + taught.slice(at + edit[2]) : taught).toWellFormed();
    const isAllowed = classifyCommand("Bash", command, program) === "exact";
    if (!edit) assert.equal(isAllowed, form === hereDocument || (form === oneLine && !query.includes("'")), command);
    if (!isAllowed) continue;
    allowed++;
    // Tracing lists each command that the shell runs, and each assignment before it.
    const ran = await machine.run(["bash", "-xc", withTicket("Bash", command, TICKET)], { cwd });
    const request = command.slice(form.before.length, command.lastIndexOf(form.after));
    assert.equal(ran.stdout, `${TICKET} search --user --stdin\n${request}\n`, command);
    assert.match(ran.stderr, /^\+ KEVIN_TRACE=\w+\n\+ .*kevin' search --user --stdin\n$/, command);
  }
  assert(allowed > 200, `Only ${allowed} commands were allowed.`);
  assert.deepEqual(machine.litter(), []);
});

Deno.test("only the rendered spelling is allowed, whatever else leads to the same program", () => {
  const { oneLine, hereDocument } = commandForms(PROGRAM);
  const command = fill(oneLine, "basil");
  assert.equal(classifyCommand("Bash", `${command}\n`, PROGRAM), "exact");
  for (
    const path of [
      "/proc/self/exe",
      "kevin",
      "./kevin",
      "/home/ada/kevin/bin/../bin/kevin",
      "/home/ada//kevin/bin/kevin",
    ]
  ) {
    assert.equal(classifyCommand("Bash", command.replace(PROGRAM, path), PROGRAM), "unrelated", path);
  }
  const others = [
    `${command}; echo x`,
    `${command} | head`,
    ` ${command}`,
    command.replace(" <<<", "  <<<"),
    command.replace(`'${PROGRAM}'`, PROGRAM),
    command.replace(`'${PROGRAM}'`, `"${PROGRAM}"`),
    command.replace("--stdin", "--stdin --home=/elsewhere"),
    command.replace('"version":1', '"version":2'),
    command.replace("}'", "} {}'"),
    fill(hereDocument, "$(id)").replace("'JSON'", "JSON"),
  ];
  for (const other of others) assert.equal(classifyCommand("Bash", other, PROGRAM), "leading", other);
});

Deno.test("only a search that comes first is prefixed, and a command that mentions one is left alone", () => {
  const command = fill(commandForms(PROGRAM).oneLine, "basil");
  for (
    const other of [
      `cd x && ${command}`,
      `for q in a; do ${command}; done`,
      `timeout 5 ${command}`,
      `echo $(${command})`,
    ]
  ) {
    assert.equal(classifyCommand("Bash", other, PROGRAM), "inside", other);
  }
  for (
    const other of [
      `echo ${command}`,
      `cat <<'END'\n${command}\nEND`,
      `# ${command}`,
      "git hash-object --stdin",
      "if ('",
    ]
  ) {
    assert.equal(classifyCommand("Bash", other, PROGRAM), "unrelated", other);
  }
});

Deno.test("a prefix that is not the hook's own is never stripped, so its quoted text stays text", () => {
  const command = fill(commandForms(PROGRAM).oneLine, "basil");
  for (const prefix of ["KEVIN_TRACE='a touch ran; b'", `KEVIN_TRACE=${TICKET}`]) {
    assert.equal(classifyCommand("Bash", `${prefix} ${command}`, PROGRAM), "inside");
  }
});

Deno.test("one shell's form is not allowed in the other", () => {
  const { oneLine, hereDocument, powerShell } = commandForms(PROGRAM);
  assert.equal(classifyCommand("Bash", fill(powerShell, "'; touch ran; '"), PROGRAM), "unrelated");
  assert.equal(classifyCommand("PowerShell", fill(powerShell, "basil"), PROGRAM), "leading");
  for (const form of [oneLine, hereDocument]) {
    assert.equal(classifyCommand("PowerShell", fill(form, "a"), PROGRAM), "unrelated");
  }
});

testNeeding(
  ["pwsh"],
  "in PowerShell its own form runs only the search, and the allowed forms run nothing",
  async () => {
    await using machine = await withEcho();
    const { oneLine, hereDocument, powerShell } = commandForms(machine.program);
    const sample = [...PIECES, ...await fc.sample(queries, { seed: 8, numRuns: 20 })];
    const own = sample.map((query) => withTicket("PowerShell", fill(powerShell, query), TICKET));
    const foreign = sample.flatMap((query) => [fill(oneLine, query), fill(hereDocument, query)])
      .filter((command) => classifyCommand("Bash", command, machine.program) === "exact")
      .map((command) => withTicket("Bash", command, TICKET));
    Deno.writeTextFileSync(`${machine.root}/commands.json`, JSON.stringify([...own, ...foreign]));
    const script = `foreach ($c in Get-Content -Raw ${machine.root}/commands.json | ConvertFrom-Json) ` +
      '{ try { Invoke-Expression $c } catch {} }; "left:$env:KEVIN_TRACE"';
    const env = {
      POWERSHELL_TELEMETRY_OPTOUT: "1",
      POWERSHELL_UPDATECHECK: "Off",
      DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
    };
    const ran = await machine.run(["pwsh", "-NoProfile", "-Command", script], { cwd: machine.cwd, env });
    const expected = sample.map((query) =>
      `${TICKET} search --user --stdin\n${JSON.stringify({ version: 1, query })}\n`
    );
    assert.equal(ran.stdout, `${expected.join("")}left:\n`, ran.stderr);
    assert.deepEqual(machine.litter(), []);
  },
);
