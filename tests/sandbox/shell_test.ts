/** Kevin's sandbox must feel like the shell that it wraps. */
import assert from "assert";
import { existsSync } from "node:fs";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "path";
import { shellWord } from "../../home/text.ts";
import { sh } from "../setup/links/sample.ts";
import { eventually } from "../support/eventually.ts";
import { scratchHome } from "../support/home.ts";
import { testNeeding } from "../support/needs.ts";
import { BUBBLEWRAP, sandboxed, sandboxVariables, SHELL } from "./shell.ts";

testNeeding([...BUBBLEWRAP, "npm"], "a command in the sandbox behaves as it does outside", async (t) => {
  await using home = await scratchHome({ name: "Ada's own hôme" });
  const cwd = join(home.root, "projects");
  const isThere = (path) => eventually(() => existsSync(join(cwd, path)));

  await t.step("status, folder, input and the shell's own syntax", async () => {
    const ran = await sandboxed(home, 'a=(x y); [[ $PWD ]] && cat - <(echo "${a[1]} $PWD"); exit 7', {
      cwd,
      stdin: "in ",
    });
    assert.deepEqual([ran.code, ran.output], [7, `in y ${cwd}\n`]);
  });

  await t.step("the usual command starts no Deno, and so leaves the plan as it is", async () => {
    const plan = join(home.machine.userHome, ".local/state/kevin/sandboxes", cwd, "run-.plan");
    const { ino, mtime } = Deno.statSync(plan);
    for (const command of ["mkdir new && touch new/file", "true"]) await sandboxed(home, command, { cwd });
    assert.deepEqual([Deno.statSync(plan).ino, Deno.statSync(plan).mtime], [ino, mtime]);
  });

  await t.step("git, npm, temporary files and kevin", async () => {
    const { code, output } = await sandboxed(
      home,
      `set -e; mkdir library app; cd library; npm init -y; npm pack; cd ../app; git init -q; npm init -y
      npm install --offline ../library/*.tgz; git add -A; git commit -qm Start
      tar cf ../a.tar ${
        Deno.build.os === "linux" ? "--owner=4321" : ""
      } package.json; tar xf ../a.tar; echo a > "$(mktemp)"; kevin sessions list --json`,
      { cwd },
    );
    assert.equal(code, 0, output);
    assert.match(output, /added 1 package[^]*\[\]/);
  });

  await t.step("a background job outlives its command, and a later one can stop it", async () => {
    const job = "trap 'touch stopped; exit' TERM; touch started; for _ in $(seq 600); do sleep 0.1; done";
    const { stdout: pid } = await sandboxed(home, `(${job}) >/dev/null 2>&1 & echo $!`, { cwd });
    await isThere("started");
    assert.equal((await sandboxed(home, `kill ${pid}`, { cwd })).code, 0);
    await isThere("stopped");
  });

  await t.step("a signal reaches the command, sent to its group or to the shell alone", async () => {
    for (const [signal, sign] of [["INT", -1], ["TERM", -1], ["TERM", 1]] as const) {
      const name = signal + sign;
      const script =
        `trap 'touch got${name}; exit' ${signal}; touch up${name}; for _ in $(seq 600); do sleep 0.1; done`;
      const env = { ...home.machine.env, ...sandboxVariables(home.root, cwd) };
      const child = spawn(SHELL, ["-c", script], { cwd, env, detached: true, stdio: "ignore" });
      const ended = once(child, "exit");
      await isThere(`up${name}`);
      Deno.kill(sign * child.pid!, `SIG${signal}`);
      await ended;
      await isThere(`got${name}`);
    }
  });

  await t.step("a sourced prefix runs the command once, inside, and a second one gains nothing", async () => {
    const prefix = (grants) =>
      `source ${[`${SHELL}-enter`, home.root, cwd].map(shellWord).join(" ")} ${grants} || exit 126;`;
    const run = (text) => home.machine.run(["bash", "-c", text], { cwd, env: { KEVIN_SANDBOX_GRANTS: "write" } });
    const write = "echo planted >> ../USER.md";
    const ran = await run(`{ ${prefix("")} echo "source a"; ${write}\n}; exit 5`);
    assert.deepEqual([ran.code, ran.stdout], [5, "source a\n"]);
    await run(`${prefix("")} ${prefix("write")} ${write}`);
    assert.doesNotMatch(home.read("USER.md"), /planted/);
  });

  await t.step("an approved pull and push of the home work", async () => {
    await home.tool("history_save");
    await sh(
      home,
      home.root,
      `git clone -q --bare . ~/remote.git && git remote add origin ~/remote.git && git clone -q ~/remote.git ~/other
      cd ~/other && echo Kind >> SOUL.md && echo a > CLAUDE.md && git add -f . && git commit -qm Kind && git push -q`,
    );
    const { code, output } = await sandboxed(home, "git pull origin main && git push -u origin main", {
      grants: "git,network",
    });
    assert.equal(code, 0, output);
    assert.match(home.read("SOUL.md") + home.read("CLAUDE.md"), /Kind\na\n$/);
  });
});
