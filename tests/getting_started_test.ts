/**
 * Types the commands that the README and the first page show, and compares what they print with the page.
 * In a page's output, `…` stands for any text, and dates may differ.
 */
import assert from "assert";
import { join } from "path";
import { hostSession } from "./sessions/samples.ts";
import { homeAt, KEVIN } from "./support/home.ts";
import { scratchMachine } from "./support/machine.ts";
import { REPOSITORY } from "./support/packages.ts";

/** The sample repository's sessions from before Kevin, oldest first. */
const PAST_SESSIONS = [
  ["claude", "5f0c2a1e-7d0a-4a53-9f0e-3c1d2b4a5e67", ["The staging database is on port 5432.", "Noted."]],
  ["codex", "019a7c3e-41b2-7c60-8d15-6e2f9b0a4c38", [
    "Why do the integration tests time out?",
    "The staging database moved to port 6543, so I updated the test config.",
  ]],
];

/** A page's commands in order. One from a `console` block comes with its output. */
function commandsIn(page) {
  const blocks = Deno.readTextFileSync(join(REPOSITORY, page)).matchAll(/^```(sh|console)\n([^]*?)^```/gm);
  return [...blocks].flatMap(([, language, text]) =>
    language === "sh"
      ? text.trim().split("\n").map((line) => ({ command: line.replace(/ +#.*/, "") }))
      : text.split(/^\$ /m).slice(1).map((part) => {
        const [command, ...output] = part.trimEnd().split("\n");
        return { command, shown: output.join("\n") };
      })
  );
}

const withoutDates = (text) => text.replace(/(?:\w+day )?\d{4}-\d\d-\d\d/g, "DATE");

function assertShown(command, printed, shown) {
  const parts = withoutDates(shown).split(/\n?…\n?/).map(RegExp.escape);
  const fits = new RegExp(`^${parts.join("[^]*")}$`).test(withoutDates(printed));
  assert(fits, `\`${command}\` printed:\n${printed}\n\nThe page shows:\n${shown}`);
}

for (const page of ["README.md", "docs/getting-started.md"]) {
  Deno.test(`the commands in ${page} print what it shows`, async () => {
    await using machine = await scratchMachine();
    const { userHome } = machine;
    const repository = join(userHome, "code/api");
    await machine.run(["git", "init", repository]);
    const home = homeAt(machine, join(userHome, "kevin"));
    for (const [host, id, turns] of PAST_SESSIONS) hostSession(home, host, id, turns, repository);
    const env = { PATH: `${userHome}/.local/bin:${machine.env.PATH}` };
    const commands = commandsIn(page);
    assert(commands.filter(({ shown }) => shown).length >= 3);

    let cwd = userHome;
    for (const { command, shown } of commands) {
      // That command is this suite.
      if (command.endsWith(" task test")) continue;
      // There is no terminal to confirm at. install/clone_test.ts runs the set-up through npx, which builds again.
      const typed = command
        .replace(/^npx -y deno@\S+ task setup (.*)/, '"$0" setup $1 --with claude,codex --yes')
        .replace(/^kevin link .*/, "$& --yes")
        .replace(/^cd .*/, "$& && pwd");
      const { code, stdout } = await machine.run(["bash", "-c", `exec 2>&1; ${typed}`, KEVIN], { cwd, env });
      assert.equal(code, 0, `${command}: ${stdout}`);
      if (command.startsWith("cd ")) cwd = stdout.trim();
      else if (shown !== undefined) assertShown(command, stdout.trimEnd().replaceAll(userHome, "/home/you"), shown);
    }
  });
}
