import assert from "assert";
import * as fc from "fast-check";
import { join } from "path";
import { fit, type Part } from "../../../../hosts/claude/status_line/fit.ts";
import { locationLine, usageLine } from "../../../../hosts/claude/status_line/lines.ts";
import { paint } from "../../../../hosts/claude/status_line/paint.ts";
import { readStatus } from "../../../../hosts/claude/status_line/payload.ts";
import { systemBackground } from "../../../../hosts/claude/status_line/theme.ts";
import { width } from "../../../../hosts/claude/status_line/width.ts";
import { scratchHome } from "../../../support/home.ts";
import { scratchMachine } from "../../../support/machine.ts";

const sample = (name: string) =>
  JSON.parse(Deno.readTextFileSync(join(import.meta.dirname!, `../../../fixtures/status_line/${name}.json`)));
const plain = (parts: Part[], columns = Infinity) => paint(fit(parts, columns), undefined);
const HOUR = 3_600_000;
const BUSY = {
  contextPercent: 42.4,
  dollars: 3,
  elapsedMs: 1.5 * HOUR,
  fiveHour: { percent: 16, resetsAt: 2 * HOUR - 5000 },
  weekly: { percent: 56, resetsAt: 72 * HOUR - 5000 },
};

Deno.test("line two loses its least important parts as the terminal narrows", () => {
  assert.deepEqual([80, 60, 52, 44, 32, 20, 12, 3].map((columns) => plain(usageLine(BUSY, 0), columns)), [
    "████░░░░░░ 42% │ $3.00 ($2.00/h) │ 1h 30m │ 16% ↻ 2h · 56% ↻ 3d",
    "████░░░░░░ 42% │ $3.00 │ 1h 30m │ 16% ↻ 2h · 56% ↻ 3d",
    "████░░░░░░ 42% │ $3.00 │ 16% ↻ 2h · 56% ↻ 3d",
    "████░░░░░░ 42% │ $3.00 │ 16% ↻ 2h · 56% ↻ 3d",
    "42% │ $3.00 │ 16% ↻ 2h",
    "42% │ 16% ↻ 2h",
    "42%",
    "42%",
  ]);
});

Deno.test("line one counts wide characters as two cells, and at last cuts the model's name", () => {
  const line = locationLine({ model: "Opus 5.6", effort: "high", folder: "/home/ada/成语" }, "🍌", "main");
  assert.deepEqual([34, 33, 26, 17, 14, 6].map((columns) => plain(line, columns)), [
    "🍌 Opus 5.6 (high) │ 成语 │ ⎇ main",
    "🍌 Opus 5.6 │ 成语 │ ⎇ main",
    "🍌 Opus 5.6 │ 成语",
    "Opus 5.6 │ 成语",
    "Opus 5.6",
    "Opus …",
  ]);
});

Deno.test("a reset is in minutes under an hour, then hours, then days, and is left out once past", () => {
  const shown = (hours: number) => plain(usageLine({ weekly: { percent: 5, resetsAt: hours * HOUR } }, 0)).slice(16);
  assert.deepEqual(
    [-1, 0.001, 0.5, 0.999, 1, 2.1, 23.9, 24, 167].map(shown),
    ["5%", ..."1m 30m 59m 1h 2h 23h 1d 7d".split(" ").map((left) => `5% ↻ ${left}`)],
  );
});

Deno.test("whatever a field holds, the lines fit and have no control character, NaN or null", async () => {
  const odd = fc.oneof(fc.constantFrom(null, [], {}, true), fc.double(), fc.string({ unit: "binary" }));
  const group = (...keys: string[]) => fc.oneof(odd, fc.record(Object.fromEntries(keys.map((key) => [key, odd]))));
  const payloads = fc.record({
    cwd: odd,
    model: group("display_name", "id"),
    effort: group("level"),
    cost: group("total_cost_usd", "total_duration_ms"),
    context_window: group("used_percentage"),
    rate_limits: fc.record({ five_hour: group("used_percentage", "resets_at") }),
  });
  const holds = fc.property(payloads, fc.integer({ min: 1, max: 120 }), (payload, columns) => {
    const status = readStatus(payload as never);
    for (const parts of [locationLine(status, "🍌", "a\x1b[2J\x9b\nb"), usageLine(status, 0)]) {
      assert(width(plain(parts, columns)) <= columns);
      assert.doesNotMatch(plain(parts, columns), /\p{Cc}|NaN|null|undefined|Infinity/u);
    }
  });
  await fc.assert(holds, { seed: 7, numRuns: 500 });
});

Deno.test("with no theme, macOS's appearance decides, and anywhere else it is dark", async () => {
  await using machine = await scratchMachine();
  const folder = join(machine.userHome, "Library/Preferences");
  assert.equal(systemBackground("darwin", machine.userHome), "dark");
  Deno.mkdirSync(folder, { recursive: true });
  const given = (keys: string, os: "darwin" | "linux" = "darwin") => {
    Deno.writeTextFileSync(join(folder, ".GlobalPreferences.plist"), keys);
    return systemBackground(os, machine.userHome);
  };
  const automatic = "bplist00_\x10\x28AppleInterfaceStyleSwitchesAutomatically";
  assert.equal(given(automatic), "light");
  assert.equal(given(automatic, "linux"), "dark");
  assert.equal(given(`${automatic}_\x10\x13AppleInterfaceStyleTDark`), "dark");
  assert.equal(given("<key>AppleInterfaceStyle</key><string>Dark</string>"), "dark");
});

Deno.test("kevin statusline", async (t) => {
  await using home = await scratchHome({ name: "my kevin" });
  const { userHome } = home.machine;
  const show = async (env: Record<string, string> = {}, folder = home.root, payload = sample("first-paint")) => {
    const stdin = JSON.stringify({ ...payload, workspace: { current_dir: folder } });
    const { code, stdout, stderr } = await home.kevin(["statusline"], { stdin, env });
    assert.deepEqual([code, stderr], [0, ""]);
    return stdout;
  };
  const NO_COLOR = { NO_COLOR: "1" };

  await t.step("prints the host's payload as two lines, plain under NO_COLOR and within COLUMNS", async () => {
    home.write("IDENTITY.md", "\uFEFF# Me\r\n\r\n- **Emoji:** 🦊\r\n");
    assert.match(
      await show(NO_COLOR, home.root, sample("after-turn")),
      /^🦊 Sonnet 5\.6 \(medium\) │ my kevin │ ⎇ main\n░{10} 0% │ \$0\.02 \(\$3\.58\/h\) │ 16s │ 16%.* · 56%.*\n$/,
    );
    assert.match(await show({ ...NO_COLOR, COLUMNS: "30" }), /^🦊 Sonnet 5\.6 │ my kevin\n/);
    assert((await show()).includes(`\x1b]8;;file://${userHome}/my%20kevin\x07`));
    assert.match((await home.kevin(["statusline"], { stdin: "{" })).stdout, /not one JSON object/);
  });

  await t.step("shows the branch of a subfolder, a worktree and a detached head", async () => {
    const git = async (...args: string[]) => (await home.machine.run(["git", ...args], { cwd: home.root })).stdout;
    const branch = async (folder: string) => (await show(NO_COLOR, join(home.root, folder))).match(/⎇ (.*)/)?.[1];
    await git("commit", "--allow-empty", "-m", "First");
    await git("worktree", "add", "-b", "fix/refs", "../tree");
    assert.deepEqual([await branch("knowledge"), await branch("../tree")], ["main", "fix/refs"]);
    home.write("../tree/.git", "gitdir: ../my kevin/.git/worktrees/tree\r\n");
    assert.equal(await branch("../tree"), "fix/refs");
    await git("checkout", "--detach");
    assert.equal(await branch("."), (await git("rev-parse", "HEAD")).slice(0, 7));
    assert.deepEqual([await branch("gone"), await branch(".state/secrets")], [undefined, undefined]);
  });

  await t.step("takes the theme from where the host does", async () => {
    const dark = await show();
    home.write("../.claude.json", '{"theme":"light"}');
    const light = await show();
    assert.notEqual(light, dark);
    home.write("../.claude/themes/paper.json", '{"base":"light"}');
    for (const [theme, lines] of [["dark", dark], ["auto", dark], ["light-ansi", light], ["custom:paper", light]]) {
      home.write("../.claude/settings.json", `\uFEFF{\r\n"theme": "${theme}"}`);
      assert.equal(await show(), lines, theme);
    }
    assert.equal(await show({ CLAUDE_CONFIG_DIR: join(userHome, "other") }), dark);
    home.settings((settings) => settings.theme = "dark");
    assert.equal(await show(), dark);
  });
});

Deno.test("each theme's colours have a contrast of 4.5 or more with its background", () => {
  const luminance = (index: number) => {
    const level = (step: number) => step && 55 + 40 * step;
    const rgb = [36, 6, 1].map((unit) =>
      index > 231 ? 8 + 10 * (index - 232) : level(Math.floor((index - 16) / unit) % 6)
    );
    const [red, green, blue] = rgb.map((value) => value && ((value / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red! + 0.7152 * green! + 0.0722 * blue! + 0.05;
  };
  const status = { ...BUSY, model: "Opus", folder: "/a", fiveHour: { percent: 75 }, weekly: { percent: 95 } };
  const pieces = fit([...locationLine(status, "", "main"), ...usageLine(status, 0)], Infinity);
  for (const [background, behind] of [["light", 231], ["dark", 234]] as const) {
    const colours = new Set(paint(pieces, background).match(/(?<=38;5;)\d+/g)!.map(Number));
    assert.equal(colours.size, 8);
    for (const colour of colours) {
      const ratio = luminance(colour) / luminance(behind);
      assert(Math.max(ratio, 1 / ratio) >= 4.5, `${colour} on ${background}`);
    }
  }
});
