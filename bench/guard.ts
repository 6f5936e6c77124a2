/** The guard's time beside cc-safety-net's, and how many ordinary commands it refuses. The commands are never run. @module */
import { join } from "path";
import { KEVIN } from "../tests/support/home.ts";
import { npmPackage } from "../tests/support/packages.ts";
import { type GuardedHome, guardedHome } from "../tests/policy/guard/guarded_home.ts";
import { judge } from "../policy/guard/judge.ts";
import { type Bench, compare, type Program } from "./measure.ts";

const COMMANDS = {
  "a pass": "git status --short && rg -n TODO knowledge | head -20",
  "a refusal": "cd projects/app && cat .env",
};

/** Whether a command names what a default rule does, so that to refuse it is right. */
function isNamedByARule(command: string): boolean {
  return /git push|gh pr create|(^|[\s/'"=])\.env(rc)?\b|\.state\/secrets/.test(command);
}

/** Whether a rule is one for the user's credentials or the home's `.git`, under which the sandbox fails the command too. */
function isProtectedOnPurpose(rule: string): boolean {
  return rule.startsWith("Read(~/") || rule === "Edit(/.git)" || rule === "the home's repository";
}

async function times(bench: Bench, home: GuardedHome): Promise<void> {
  const rival = await npmPackage("cc-safety-net", "2.4.5");
  const { bin } = JSON.parse(Deno.readTextFileSync(join(rival, "package.json")));
  const node = new TextDecoder().decode(
    new Deno.Command("node", { args: ["-p", "process.execPath"] }).outputSync().stdout,
  );
  for (const [name, command] of Object.entries(COMMANDS)) {
    const payload = { hook_event_name: "PreToolUse", cwd: home.root, tool_name: "Bash", tool_input: { command } };
    const program = (...argv: string[]): Program => ({ argv, cwd: home.root, stdin: JSON.stringify(payload) });
    const ms = await compare(home.machine, {
      guard: program(KEVIN, "guard", "--hook-protocol=claude"),
      rival: program(node.trim(), join(rival, bin["cc-safety-net"]), "hook", "--coding-cli"),
    });
    bench.report(`a whole guard call, ${name}`, ms.guard, "ms");
    bench.report("  against an empty Deno start", ms.guard / ms.empty, "times", { atMost: 1.5 });
    bench.report("  against cc-safety-net 2.4.5", ms.guard / ms.rival, "times", { atMost: 0.4 });
  }
}

function falseRefusals(bench: Bench, home: GuardedHome, data: string): void {
  const lines = Deno.readTextFileSync(join(data, "commands.jsonl")).split("\n").filter(Boolean);
  const commands: string[] = lines.map((line) => JSON.parse(line));
  const setting = home.setting();
  const places: [name: string, cwd: string, atMost: number][] = [
    ["in a project of the home with no secrets", join(home.root, "projects/site"), 0.2],
    ["in a project outside the home", join(home.machine.userHome, "repo"), 0.2],
    ["at the root of a home with secrets", home.root, 1],
  ];
  for (const [name, cwd, atMost] of places) {
    let onPurpose = 0;
    const refused = commands.filter((command) => {
      const verdict = judge({ kind: "shell", command, cwd, leavesSandbox: false }, setting);
      if (verdict.decision === "pass" || isNamedByARule(command)) return false;
      if (isProtectedOnPurpose(verdict.rule)) onPurpose++;
      return !isProtectedOnPurpose(verdict.rule);
    });
    const share = 100 * refused.length / commands.length;
    bench.report(`refused ${name} (${refused.length} of ${commands.length})`, share, "%", { atMost });
    bench.report("  besides, for using a credential or writing the home's .git", onPurpose, "commands");
  }
}

export default async function (bench: Bench): Promise<void> {
  await using home = await guardedHome();
  await times(bench, home);
  if (bench.data) falseRefusals(bench, home, bench.data);
  else console.log("  False refusals need --data=DIR, with commands.jsonl in it.");
}
