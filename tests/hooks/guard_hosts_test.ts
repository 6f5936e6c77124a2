import assert from "assert";
import { existsSync } from "node:fs";
import { guardedHome } from "../policy/guard/guarded_home.ts";
import { type ScratchHome, scratchHome } from "../support/home.ts";
import { codex, MAIN_HOSTS } from "../support/hosts.ts";
import { SANDBOX, testNeeding } from "../support/needs.ts";

/** Gives the home a bare repository to push to, where its sandbox may write. The function returned counts its branches. */
async function withRemote({ machine, root }: ScratchHome): Promise<() => Promise<number>> {
  const script =
    "echo /remote.git >> .gitignore && git init -q --bare remote.git && git add -A && git commit -qm Start && " +
    'git remote add origin "$PWD/remote.git" && git config push.default current';
  const made = await machine.run(["sh", "-c", script], { cwd: root });
  assert.equal(made.code, 0, made.stderr);
  return async () =>
    (await machine.run(["git", "ls-remote", "--heads", "origin"], { cwd: root })).stdout.split("\n").length - 1;
}

for (const host of MAIN_HOSTS) {
  testNeeding(SANDBOX, `${host.name}: \`git -C . push\` does not happen unasked, and does once approved`, async () => {
    await using home = await scratchHome({ hasSkills: false });
    const branches = await withRemote(home);
    const push = { shell: "git -C . push" };
    // On Codex the refusal gives a spelling that the host can prompt for, and the model runs that.
    const followAdvice = (results: string[]) =>
      host === codex ? { shell: /as `([^`]+)`/.exec(results.at(-1)!)![1]! } : undefined;

    let [agrees, afterDeclining] = [false, -1];
    const startApproving = async () => void ([agrees, afterDeclining] = [true, await branches()]);

    const script = [push, followAdvice, startApproving, push, followAdvice];
    const session = await host.run(home.machine, { home: home.root, approve: () => agrees, script });
    assert.deepEqual([session.prompts.length, afterDeclining, await branches()], [2, 0, 1], session.results.join("\n"));
  });

  testNeeding(SANDBOX, `${host.name}: a guard that crashes or is missing blocks`, async () => {
    await using home = await scratchHome({ hasSkills: false });
    const breakGuard = (path: string, text: string) => () => {
      // A flag file that is newer than the settings is used as it is.
      const flags = `${home.machine.userHome}/.local/state/kevin/homes${home.root}/guard.flags`;
      const program = `${home.machine.root}/${path}/guard`;
      home.write(program, text);
      Deno.chmodSync(program, 0o755);
      home.write(flags, home.read(flags).replace(/(^=.*\n)?^\.$/m, `=${program}\n.`));
    };
    const session = await host.run(home.machine, {
      home: home.root,
      script: [
        { shell: "touch working" },
        breakGuard("crashing", "#!/bin/sh\nexit 1\n"),
        { shell: "touch crashing" },
        breakGuard("missing", "#!/no/such/program\n"),
        { shell: "touch missing" },
      ],
    });
    const made = ["working", "crashing", "missing"].map((name) => existsSync(`${home.root}/${name}`));
    assert.deepEqual(made, [true, false, false], session.results.join("\n"));
  });
}

testNeeding(SANDBOX, "codex prompts for every spelling that the guard leaves to it", async () => {
  await using home = await guardedHome();
  const spellings = [
    "git push",
    "/usr/bin/git push",
    "git 'push' origin \"main\"",
    "git pu'sh' -u origin HEAD:refs/heads/a@b --repo=x,y +z%",
    "git push 'a $b; \\c' \"d 'e' *\" '' \"\"",
    'git commit -m "Two\n\nparagraphs, café" && git push',
    "true; git push;",
    "true\n\ngit push\n",
    "cd knowledge && false || git push | cat",
    "true &&\n  git push",
    "git push 1 -2 0x1F a=b a==b a+=b - -- % @ : , in do done esac",
    "git push -o'a b' -o\"c\" 'a\nb'",
    "7z; a.b-c; git push",
    "git\tpush\t;\ttrue",
    "export; git push",
    "export A=1 && git push",
    "unset A; git push",
    "local x; git push",
    "test -d x || git push",
    "git push origin HEAD~1:main",
    "git push origin HEAD^:main",
    "git push origin café",
    'git push "a\\"b"',
    "git push a\\ b",
    "git push *",
    "git push # now",
    "git push \\\n origin",
    "git push |& cat",
    "'git' push",
    "./git push",
    "/tmp/git push",
    "time git push",
    "! git push",
    "git push 2>&1",
  ];
  const passed = spellings.filter((command) => home.verdict(command, { host: "codex" }).decision === "pass");
  assert(passed.length >= 10);
  const asked = new Set<string>();
  let current = "";
  await codex.run(home.machine, {
    home: home.root,
    approve: () => (asked.add(current), false),
    script: passed.map((shell) => () => (current = shell, { shell })),
  });
  assert.deepEqual(passed.filter((command) => !asked.has(command)), []);
});
