import { expect, test } from "claude-code/testing";
import { fakeHost, START } from "./fake_host.ts";

test("the CLI is asked only when a call may touch a repository that is new", async ($, on) => {
  const host = fakeHost(on);
  host.files.add("/ada/code/my api/.git");
  await $.session.start(START);
  const asks = async (command: string, repositories: string[] = []) => {
    host.stdout = JSON.stringify({ repositories, manuals: [] });
    const before = host.runs.length;
    await $.tool.call({ tool: "Bash", command });
    return host.runs.length > before;
  };
  for (const command of ["git status", "cd knowledge && ls ../projects", "cat /etc/hosts ~/code/notes.txt"]) {
    expect([command, await asks(command)]).toEqual([command, false]);
  }
  for (
    const command of [
      "ls ../code/my\\ api",
      "cd ~/code && cat 'my api/a.txt'",
      'D=$HOME/code; git --git-dir="$D/my api/.git" log',
      `sh -c 'cd /ada/code; ls "my api"'`,
    ]
  ) expect([command, await asks(command)]).toEqual([command, true]);
  expect(await asks("ls '../code/my api'", ["/ada/code/my api"])).toBe(true);
  expect(await asks("ls '../code/my api'")).toBe(false);
});

test("one call brings at most three manuals, and the next brings the rest", async ($, on) => {
  const host = fakeHost(on);
  const repositories = ["/a", "/b", "/c", "/d"];
  for (const path of repositories) host.files.add(`${path}/.git`);
  const manuals = repositories.map((text) => ({ path: `${text}/AGENTS.md`, real: `${text}/AGENTS.md`, text }));
  host.stdout = JSON.stringify({ repositories, manuals });
  await $.session.start(START);
  const call = async () => (await $.tool.call({ tool: "Bash", command: "ls /a /b /c /d" })).context ?? [];
  expect([await call(), await call(), await call()]).toEqual([["/a", "/b", "/c"], ["/d"], []]);
});
