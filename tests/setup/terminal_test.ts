import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "path";
import { eventually } from "../support/eventually.ts";
import { homeAt, KEVIN } from "../support/home.ts";
import { scratchMachine } from "../support/machine.ts";
import { testNeeding } from "../support/needs.ts";
import { quote } from "../support/process.ts";

/** Runs set-up at a terminal, pressing each answer's keys once its question is on the screen. Gives the last screen. */
async function setUp(machine, answers) {
  const socket = join(machine.root, `tmux-${crypto.randomUUID().slice(0, 8)}`);
  const tmux = async (...args) => (await machine.run(["tmux", "-u", "-f", "/dev/null", "-S", socket, ...args])).stdout;
  let screen = "";
  const waitFor = (pattern) =>
    eventually(async () => pattern.test(screen = await tmux("capture-pane", "-p")), () => screen);
  await tmux("new-session", "-d", "-x", "160", "-y", "160", `${quote(KEVIN)} setup --with claude; echo "exit $?"; cat`);
  try {
    for (const [question, ...keys] of answers) {
      await waitFor(question);
      await tmux("send-keys", ...keys);
    }
    await waitFor(/^exit \d/m);
    return screen;
  } finally {
    await tmux("kill-server");
  }
}

testNeeding(["tmux"], "set-up at a terminal asks its questions, and writes only after one yes", async () => {
  await using machine = await scratchMachine();
  const written = () => ["kevin", ".local", ".claude"].filter((name) => existsSync(join(machine.userHome, name)));
  const answers = [
    [/agent's name/, "Zoë", "Enter"],
    [/emoji/, "Enter"],
    [/your name/, "Ada", "Enter"],
    [/time zone/, "Lisbon", "Enter"],
    [/not a time zone/, "C-u", "Europe/Lisbon", "Enter"],
    [/search.*every folder/, "yes", "Enter"],
  ];

  assert.match(await setUp(machine, [answers[0], [/emoji/, "C-c"]]), /Cancelled[^]*exit 1/);
  assert.match(await setUp(machine, [...answers, [/Go ahead/, "n"]]), /Nothing was written[^]*exit 0/);
  assert.deepEqual(written(), []);

  const screen = await setUp(machine, [...answers, [/Go ahead/, "Enter"], [/by its meaning/, "n"]]);
  assert.match(screen, /kevin pack enable meaning/);
  assert(!existsSync(join(machine.userHome, ".local/state/kevin/models")));
  assert.match(screen, /create +\S+settings\.json[^]*create +the agent's manual[^]*Go ahead[^]*&& claude[^]*exit 0/);
  const home = homeAt(machine, join(machine.userHome, "kevin"));
  assert.match(home.read("IDENTITY.md") + home.read("USER.md"), /Zoë[^]*🍌[^]*Ada[^]*Europe\/Lisbon/);
  assert.match(home.read("../.claude/settings.json"), /share\/kevin\/bin\/kevin/);
});
