/** The plugin's side of the guard, against the real hook and without OpenCode. */
import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "path";
import { Guard } from "../../../hosts/opencode/plugin/guard.ts";
import { kevinAt } from "../../../hosts/opencode/plugin/kevin.ts";
import { ownRules } from "../../../hosts/opencode/plugin/permissions.ts";
import { filesHolding, scratchHome } from "../../support/home.ts";
import { opencode } from "../../support/hosts.ts";
import { REPOSITORY } from "../../support/packages.ts";
import { sampleDatabase } from "./sample_database.ts";

const STORE = ".state/secrets/.env";
const patch = (...lines) => ({ patchText: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") });

function guardOf(home) {
  const run = async (hook, payload) => {
    const stdin = JSON.stringify({ directory: home.root, ...payload });
    return JSON.parse((await home.kevin([hook, "--hook-protocol=opencode"], { stdin })).stdout || "{}");
  };
  const rules = ownRules(JSON.parse(home.read(".opencode/kevin.json")), home.root);
  const guard = new Guard(
    { directory: home.root, worktree: home.root },
    { root: REPOSITORY, run },
    rules,
    false,
  );
  guard.config = { shell: `${REPOSITORY}/bin/sandbox`, mcp: { kevin: {}, my: {}, my_mail: {} } };
  return guard;
}

Deno.test("every tool that reaches a file is judged by where its path leads", async () => {
  await using home = await scratchHome({ wired: ["opencode"] });
  home.write(STORE, "A=1\n");
  home.write("projects/app/notes.md", "");
  home.settings(({ permissions }) => permissions.deny.push("mcp__my_mail__send"));
  const link = (path, target) => Deno.symlinkSync(join(home.root, target), join(home.root, path));
  link("~", ".state");
  link("projects/me.md", "USER.md");
  link("projects/app/CONTEXT.md", STORE);
  link("projects/deep", "knowledge/raw/sessions");
  const guard = guardOf(home);
  const outcome = (tool, args) =>
    guard.before({ tool, sessionID: "s", callID: "c" }, args).then(() => "passes", ({ message }) => message);
  for (
    const [tool, args, expected] of [
      ["read", { filePath: "~/secrets/.env" }, /secret/],
      ["read", { filePath: `${home.root}/projects/deep/../../~/secrets/.env` }, /secret|\.env/],
      ["read", { filePath: "projects/app/notes.md" }, /link .*CONTEXT\.md as instructions/],
      ["read", { filePath: "/proc/self/environ" }, /process/],
      ["read", {}, /cannot judge/],
      ["read", { filePath: "USER.md" }, /passes/],
      ["lsp", { filePath: STORE }, /secret/],
      ...["grep", "glob", "list"].map((tool) => [tool, { path: "~/secrets" }, /secret/]),
      ["bash", { command: "cat .env", workdir: ".state/secrets" }, /secret/],
      ["task", { prompt: `Summarise @${STORE}, please` }, /secret/],
      ["task", { prompt: "Write to ada@example.com about @USER.md" }, /passes/],
      ["edit", { filePath: ".opencode/plugins/mine.js" }, /\.opencode/],
      ["write", { filePath: "opencode.jsonc" }, /opencode\.jsonc/],
      ["write", { filePath: "projects/app/.opencode/tools/a.ts" }, /\.opencode/],
      ["write", { filePath: `${home.machine.userHome}/.config/opencode/plugins/a.js` }, /opencode/],
      ["write", { filePath: "USER.md" }, /passes/],
      ["write", { filePath: "projects/me.md" }, /cannot ask/],
      ["apply_patch", patch("*** Update File: projects/a.md", "*** Move to: .claude/settings.json"), /settings/],
      ["apply_patch", patch("*** Update File: USER.md", "*** Move to: projects/a.md"), /cannot ask/],
      ["apply_patch", patch("*** Add File: projects/a.md", "+a"), /passes/],
      ["my_mail_send", {}, /denies/],
      ["my_mail_list", {}, /passes/],
    ]
  ) assert.match(await outcome(tool, args), expected, `${tool} ${JSON.stringify(args)}`);

  const parts = [{ type: "text", text: "Look" }, { type: "text", synthetic: true, text: "A=1" }];
  parts.push({ type: "file", url: `file://${home.root}/${STORE}?start=1` });
  await guard.checkAttachments(parts);
  assert.match(parts.map(({ text }) => text).join("|"), /^Look\|No file was attached[^|]*$/);
});

Deno.test("a grant goes once to the call that is asked about, even if the model repeats its id", async () => {
  await using home = await scratchHome({ wired: ["opencode"] });
  const guard = guardOf(home);
  const call = { tool: "bash", sessionID: "s", callID: "c" };
  const admit = async (command, args = { command }) => (await guard.before(call, args), args.command);
  assert.match(await admit("git push"), /^\$approval_\w+; git push$/);
  assert.match(guard.startCommand(call), /network/);
  assert.equal(guard.startCommand(call), "");
  assert.equal(await admit("$approval_1; ls"), "ls");
  await admit("git push");
  assert.equal(guard.startCommand(call), "");

  guard.config.shell = "/bin/bash";
  await assert.rejects(admit("ls"), /not Kevin's sandbox/);
});

Deno.test("a guard that is missing, crashes or answers nonsense refuses in a home, and not in a linked folder", async () => {
  await using home = await scratchHome({ wired: ["opencode"] });
  const kevin = kevinAt(join(home.root, "copy"), home.root, home.root);
  const guardIn = (isLinked) => new Guard({ directory: home.root, worktree: home.root }, kevin, [], isLinked);
  for (const script of [undefined, "exit 1", "kill -9 $$", "echo ok"]) {
    if (script) {
      home.write("copy/bin/kevin", `#!/bin/sh\n${script}\n`);
      Deno.chmodSync(join(home.root, "copy/bin/kevin"), 0o755);
    }
    await assert.rejects(guardIn(false).before({ tool: "write" }, { filePath: "a.md" }), /guard did not answer/);
    const result = { output: `${home.root}/.env:\n  Line 1: A=1` };
    await guardIn(false).after({ tool: "grep" }, result);
    assert.doesNotMatch(result.output, /A=1/);
    await guardIn(true).before({ tool: "write" }, { filePath: "a.md" });
  }
});

Deno.test("until a home is wired for OpenCode, it has no tools there, and the doctor says nothing of it", async () => {
  await using home = await scratchHome();
  assert(!existsSync(join(home.machine.userHome, ".config/opencode")));
  assert.doesNotMatch((await home.kevin(["doctor"])).stdout, /opencode/i);
  assert.doesNotMatch(home.read(".claude/settings.local.json") + home.read(".codex/hooks.json"), /set-aside/);
  assert(!home.read(".codex/config.toml").includes("tui.json"));

  const { requests: [{ body, text }] } = await opencode.run(home.machine, { home: home.root });
  assert.deepEqual(body.tools ?? [], []);
  assert(!existsSync(join(home.machine.userHome, ".local/share/opencode/snapshot")), "`/undo` can roll the home back");
  assert.match(text, /not set up for OpenCode.*kevin init/s);
  const own = '{ "shell": "zsh", "permission": "ask" }';
  home.write(".opencode/opencode.json", own);
  await home.json(["init", "--yes", "--with", "opencode"]);
  assert.equal(home.read(".opencode/opencode.json"), own);
  assert.match(home.read(".opencode/locked.md"), /^Kevin's plugin did not load/);
});

Deno.test("neither the doctor's database nor OpenCode's first one makes another host's wiring stale", async () => {
  await using home = await scratchHome({ wired: ["claude", "codex", "opencode"] });
  using _ = sampleDatabase(join(home.machine.userHome, ".local/share/opencode/opencode.db"));
  const { code, stdout } = await home.kevin(["doctor"]);
  assert.equal(code, 0, stdout);
  assert.deepEqual(filesHolding(home.root, home.machine.env.TMPDIR, /^\.state\/cache/), []);
});
