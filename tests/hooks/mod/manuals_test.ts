import assert from "assert";
import { join } from "path";
import { type ScratchHome, scratchHome } from "../../support/home.ts";
import { claude, claudeTerminal } from "../../support/hosts.ts";
import { SANDBOX, testNeeding } from "../../support/needs.ts";

function repository(home: ScratchHome, path: string, manual: string, text: string): string {
  for (const [name, content] of [[".git/HEAD", "ref: refs/heads/main\n"], ["src/a.txt", "a\n"], [manual, text]]) {
    home.write(join(path, name!), content!);
  }
  return join(home.root, path);
}

const count = (text: string, word: string) => text.split(word).length - 1;

testNeeding(
  SANDBOX,
  "a repository's manual reaches the model once, and again after compaction",
  async () => {
    await using home = await scratchHome();
    const api = repository(home, "../code/api", "AGENTS.md", "API-RULES");
    repository(home, "../code/my web", "CLAUDE.md", "WEB-RULES");
    const inner = repository(home, "projects/inner", "CLAUDE.md", "INNER-RULES");
    const hidden = repository(home, "../code/hidden", "AGENTS.md", "HIDDEN-RULES");
    const refused = repository(home, "../elsewhere", "AGENTS.md", "REFUSED-RULES");
    home.settings(({ permissions }) => permissions.additionalDirectories = ["../code"]);
    home.write("../.claude/settings.json", JSON.stringify({ permissions: { deny: [`Read(/${hidden}/AGENTS.md)`] } }));
    const session = await claude.run(home.machine, {
      home: home.root,
      script: [
        { shell: `echo ${api}` },
        { read: `${api}/src/a.txt` },
        { shell: `cat ${api}/src/a.txt` },
        { shell: `cd ~/code && ls "my web"/src/missing` },
        { read: `${inner}/src/a.txt` },
        { read: `${hidden}/src/a.txt` },
        { read: `${refused}/src/a.txt` },
        { subagent: "Look at the API", script: [{ read: `${api}/src/a.txt` }, { say: "Seen." }] },
        { compact: true },
        { shell: `git -C ${api} status` },
      ],
    });
    const turns = session.requests.filter(({ kind }) => kind === "turn").map(({ text }) => text);
    assert.deepEqual(turns.slice(0, 4).map((text) => count(text, "API-RULES")), [0, 0, 1, 1]);
    assert.deepEqual(["API", "WEB", "INNER"].map((name) => count(turns[7]!, `${name}-RULES`)), [1, 1, 1]);
    assert(!/HIDDEN-RULES|REFUSED-RULES/.test(session.seen));
    assert.equal(count(session.seen, `<repository-manual note="${home.root}/AGENTS.md`), 0);
    const subagents = turns.filter((text) => !text.includes("WEB-RULES") && text.includes("Look at the API"));
    assert(subagents.some((text) => text.includes("API-RULES")), "a subagent has a context of its own");
    assert.deepEqual(turns.slice(-2).map((text) => count(text, "API-RULES")), [0, 1]);
  },
);

testNeeding([...SANDBOX, "tmux"], "/manuals lists what is attached, and /clear starts afresh", async () => {
  await using home = await scratchHome();
  const api = repository(home, "projects/api", "AGENTS.md", "API-RULES");
  const read = { read: `${api}/src/a.txt` };
  const script = [read, { say: "First answer" }, read, { say: "Second answer" }];
  await using terminal = await claudeTerminal(home.machine, { home: home.root, script });
  await terminal.submit("Look");
  await terminal.waitFor("First answer");
  await terminal.submit("/manuals");
  await terminal.waitFor(`- ${api}/AGENTS.md`);
  await terminal.submit("/clear");
  await terminal.waitFor((screen) => !screen.includes("First answer"));
  await terminal.submit("/manuals");
  await terminal.waitFor("No manual is attached yet");
  await terminal.submit("Look again");
  await terminal.waitFor("Second answer");
  assert.equal(count(terminal.model.requests.findLast(({ kind }) => kind === "turn")!.text, "API-RULES"), 1);
});
