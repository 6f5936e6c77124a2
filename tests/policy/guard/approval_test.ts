/** The guard on a host whose commands run in Kevin's sandbox. */
import assert from "assert";
import { join } from "path";
import { judge } from "../../../policy/guard/judge.ts";
import { protectedAmong } from "../../../policy/guard/search_results.ts";
import { sh } from "../../setup/links/sample.ts";
import { guardedHome } from "./guarded_home.ts";

Deno.test("the guard on a host in Kevin's sandbox", async (t) => {
  await using home = await guardedHome({ deny: ["Read(/knowledge/diary/**)"], ask: ["Bash(./deploy.sh *)"] });
  await sh(home, home.root, "git remote add origin https://example.com/home.git && git init -q projects/app");
  const config = { ...home.setting(), kevinSandbox: { hasNetwork: false }, launchFiles: ["opencode.json"] };
  const onFile = (use, path) => judge({ kind: "files", cwd: home.root, tool: use, accesses: [{ use, path }] }, config);

  await t.step("a grant comes only with a question to the user", () => {
    for (
      const [command, expected] of Object.entries({
        "npm test": "pass ",
        "echo env ASK_USER=network": "pass ",
        "KEVIN_SANDBOX_GRANTS=network curl example.com": "pass ",
        "cd projects/app && env ASK_USER=network npm install 2>&1 | tail": "ask network",
        "./deploy.sh now": "ask network",
        "git clone https://example.com/a.git projects/a": "ask network",
        "git -C projects/app push": "ask network",
        "echo Kind >> SOUL.md": "ask write",
        "env ASK_USER=write env ASK_USER=network cargo build": "ask network,write",
        "git pull --rebase": "ask git,network",
        "cd ~/kevin && git pull origin main && git push -u origin main": "ask git,network",
        // Each of these could run the model's own code, with the home's wiring writable.
        "git push; sh script.sh": "ask network",
        "git push && sh script.sh": "ask network",
        "git push projects/app": "ask network",
        "git push --receive-pack ./script.sh origin": "ask network",
        "cd links/notes/.. && git push": "ask network",
        "env ASK_USER=network cat .env": "deny ",
      })
    ) {
      const { decision, grants = [] } = judge({ kind: "shell", command, cwd: home.root, leavesSandbox: false }, config);
      assert.equal(`${decision} ${grants}`, expected, command);
    }
  });

  await t.step("a search's result loses the protected files, under any name", () => {
    const hidden = [".env", "links/key", "links/store/token.txt", "knowledge/diary/a.md", "/proc/1/environ"];
    const paths = [...hidden, ".env.example", "links/notes/notes.md", join(home.root, "SOUL.md")];
    assert.deepEqual([...protectedAmong(paths, home.root, config)], hidden);
  });

  await t.step("a file tool reaches no process, and plants no host's settings in a project", () => {
    Deno.symlinkSync("/proc/self/environ", join(home.root, "links/process"));
    for (const path of ["/proc/self/environ", "/proc/12/cwd/a", "links/process", "/dev/fd/7"]) {
      assert.equal(onFile("read", path).decision, "deny", path);
    }
    home.write("projects/site/opencode.json", "{}");
    const decisions = ["write", "read"].map((use) => onFile(use, "projects/site/opencode.json").decision);
    assert.deepEqual(decisions, ["deny", "pass"]);
    const removal = { kind: "shell", command: "rm -r projects/site", cwd: home.root, leavesSandbox: false };
    assert.equal(judge(removal, config).decision, "pass");
  });
});
