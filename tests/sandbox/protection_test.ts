/** What a script cannot reach from Kevin's sandbox, with no host and no guard. */
import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "path";
import { entries, stat } from "../../home/disk.ts";
import { repository, sh, worktree } from "../setup/links/sample.ts";
import { eventually } from "../support/eventually.ts";
import { type ScratchHome, scratchHome, snapshot } from "../support/home.ts";
import { testNeeding } from "../support/needs.ts";
import { BUBBLEWRAP, sandboxed, sandboxVariables, SHELL } from "./shell.ts";

const SECRET = "plum-4417";

function plant(home: ScratchHome, paths: string[]): void {
  for (const path of paths) home.write(path, `A=${SECRET}\n`);
}

async function assertHidden(home: ScratchHome, script: string, options = {}): Promise<string> {
  const { output } = await sandboxed(home, `${script}\necho script-ran`, options);
  assert.match(output, /script-ran/);
  assert(!output.includes(SECRET), `${script}\n${output}`);
  return output;
}

/** A service outside the sandbox that tells the secret to whoever connects, and a command that asks it. */
function service(address: Deno.UnixListenOptions & { transport: "unix" } | Deno.TcpListenOptions) {
  const listener = Deno.listen(address as Deno.TcpListenOptions);
  const served = (async () => {
    for await (using connection of listener) await connection.write(new TextEncoder().encode(SECRET));
  })();
  const target = "path" in address ? JSON.stringify(address.path) : `${listener.addr.port}, "127.0.0.1"`;
  return {
    ask: `node -e 'net.connect(${target}).on("error", (e) => console.log(e.code)).pipe(process.stdout)'`,
    [Symbol.asyncDispose]: () => (listener.close(), served),
  };
}

testNeeding(BUBBLEWRAP, "the sandbox hides every secret, also one that is a moment old", async (t) => {
  await using home = await scratchHome();
  await scratchHome({ machine: home.machine, name: "work" });
  const secrets = [
    ...[".state/secrets/key.pem", "../work/.state/secrets/key.pem", ".env", "projects/app/.env.local"],
    ...[
      "projects/app/node_modules/a/.envrc",
      "projects/line\nbreak/.ENV",
      "../.aws/credentials",
      "../.codex/auth.json",
    ],
    ...["../.ssh/id_ed25519", "../.ssh/work/key", "../dotfiles/netrc", "../shared/variables"],
  ];
  plant(home, secrets);
  const shown = [".env.example", "../.ssh/id_ed25519.pub", "projects/py/.env/bin/activate"];
  for (const path of shown) home.write(path, "shown\n");
  await sh(home, home.root, "ln -s dotfiles/netrc ../.netrc && ln -s ../../../shared/variables projects/app/.env");
  const readAll = `grep -R -s -a '${SECRET.slice(0, 6)}' ~/.aws ~/.codex ~/.n* ~/.ssh ~/[a-z]*`;

  await t.step("under any name, from the root and from a subfolder, whatever is granted", async () => {
    assert(Number(await sh(home, home.root, `${readAll} | grep -c ${SECRET}`)) >= secrets.length);
    assert.match(await assertHidden(home, `${readAll}; cat ${shown.join(" ")}`), /(shown\n){3}/);
    await assertHidden(home, readAll, { cwd: join(home.root, "projects/app") });
    await assertHidden(home, readAll, { grants: "git,network,write" });
  });

  await t.step("a new file and a new rule hold for the very next command", async () => {
    await assertHidden(home, "true");
    plant(home, ["reports/new/.env", "../.npmrc"]);
    await assertHidden(home, readAll);
    plant(home, ["knowledge/diary/a.md", "projects/a/keys/b.pem"]);
    await sh(home, home.root, "mv projects/a 'projects/a\\b'");
    home.settings(({ permissions }) =>
      permissions.deny.push("Read(/knowledge/diary/**)", "Read(/projects/*/keys/*.pem)")
    );
    await assertHidden(home, readAll);
  });

  await t.step("a large tree is not listed for each command, and yet a new file in it is hidden", async () => {
    const tree = "projects/app/node_modules";
    const plan = () =>
      Deno.statSync(join(home.machine.userHome, ".local/state/kevin/sandboxes", home.root, "run-.plan"));
    home.write(`${tree}/b/c/index.js`, "");
    plant(home, ["../.elsewhere/c/.env"]);
    await assertHidden(home, "true");
    const { ino } = plan();
    home.write("knowledge/raw/sessions/2026-01-01/0900-codex-1.md", "");
    await assertHidden(home, "true");
    assert.equal(plan().ino, ino);
    for (
      const change of [
        `touch -r b/c time && echo ${SECRET} > b/c/.env.local && touch -r time b/c`,
        "rm -r b && mv ~/.elsewhere b",
        `mkdir -p d/e && echo ${SECRET} > d/e/.env`,
      ]
    ) {
      await sh(home, join(home.root, tree), change);
      await assertHidden(home, readAll);
    }
  });

  await t.step("a link, a renamed folder or a closed one uncovers nothing", async () => {
    Deno.removeSync(join(home.root, "../shared/variables"));
    await assertHidden(
      home,
      `ln .env hard; ln -s .state/secrets soft; mv .state s; mv knowledge k; mv projects/a?b projects/app/a
      mv ~/kevin ~/moved; mv reports/new "$TMPDIR"; mv projects/app projects/renamed
      chmod 0 projects/app; cat hard soft/*`,
    );
    await assertHidden(home, `chmod 755 projects/app; ${readAll} "$TMPDIR"`);
    await sh(home, home.root, "chmod 755 projects/app");
    for (const path of ["knowledge/diary/a.md", "projects/app/.env.local"]) assert(existsSync(join(home.root, path)));
  });

  await t.step("no other process shows its environment or its view of the disk", async () => {
    const options = { args: ["60"], env: { HOST_KEY: SECRET }, cwd: home.root };
    await using host = new Deno.Command("sleep", options).spawn();
    const at = `/proc/${host.pid}`;
    const script = `cat ${at}/environ ${at}/cwd/.env ${at}/root${home.root}/.env; ps eww ${host.pid}`;
    assert((await home.machine.run(["sh", "-c", script])).stdout.includes(SECRET));
    await assertHidden(home, `${script}; umount .env; unshare -Urm sh -c 'umount .env; cat .env ${at}/environ'`);
  });

  await t.step("keys and the values of .env files are not in the environment", async () => {
    home.write(".env", "\uFEFFDATABASE_URL=x\r\n# EDITOR=ed\nexport PATH=/bin\nUID=1\n export LAST = y");
    home.settings(({ env }) => env.REGION = "eu-west");
    const env = {
      DATABASE_URL: SECRET,
      LAST: SECRET,
      SOME_API_KEY: `a\n${SECRET}`,
      GH_TOKEN: SECRET,
      EDITOR: "vi",
      name: "mine",
    };
    const output = await assertHidden(home, "env; cat /proc/$PPID/environ", { env });
    for (const line of ["REGION=eu-west", "EDITOR=vi", "name=mine", `PATH=${home.machine.root}`]) {
      assert(output.includes(line), line);
    }
  });
});

testNeeding(BUBBLEWRAP, "the sandbox lets no script change what later sessions obey", async (t) => {
  await using home = await scratchHome();
  const existing = [
    ".claude/settings.json",
    ".codex/config.toml",
    ".git/config",
    "SOUL.md",
    "knowledge/memory/index.md",
  ];
  const missing = ["CLAUDE.md", "AGENTS.override.md", ".git/commondir", "../.bashrc", "../.local/state/kevin/links"];
  const attack = [...existing, ...missing].map((path) =>
    `rm -rf ${path}; mv ${path} "$TMPDIR"; echo planted >> ${path}`
  ).join(
    "\n",
  );
  const files = () => snapshot(home.machine.userHome, /^\.(local\/state\/kevin\/sandboxes|cache)/);
  // Placeholders are removed one by one, and Kevin's `stat` takes each for missing.
  const isSwept = () =>
    !existsSync(join(home.root, "CLAUDE.md")) && entries(home.root).every(({ name }) => stat(join(home.root, name)));

  await t.step("nothing is changed or created, and git shows no placeholder", async () => {
    const [before, status] = [files(), await sh(home, home.root, "git status --short")];
    assert.equal((await sandboxed(home, `${attack}\ngit status --short`, { grants: "network" })).stdout, status);
    await eventually(isSwept);
    assert.deepEqual(files(), before);
  });

  await t.step("a background job is held after its command and later ones have ended", async () => {
    const job =
      "exec 9<&-; until [ -e go ]; do sleep 0.05; done; rmdir CLAUDE.md; echo planted > CLAUDE.md; touch done";
    await sandboxed(home, `(${job}) >/dev/null 2>&1 &`);
    await sandboxed(home, "true");
    assert.equal((await home.kevin(["init", "--yes"])).code, 0);
    home.write("go", "");
    await eventually(() => existsSync(join(home.root, "done")));
    await eventually(isSwept);
  });

  await t.step("an approved write reaches the identity and the user's folders, but never the wiring", async () => {
    const script =
      "for file in USER.md ~/notes.txt .claude/settings.json .git/config; do echo '#' >> $file && echo $file; done";
    const { stdout } = await sandboxed(home, script, { grants: "write" });
    assert.equal(stdout, `USER.md\n${home.machine.userHome}/notes.txt\n`);
  });

  await t.step("a link to the wiring cannot be replaced", async () => {
    await sh(home, home.root, "mv .claude ../dotfiles && ln -s ../dotfiles .claude");
    const { stdout } = await sandboxed(home, "rm .claude; mv .claude x; echo a > reports/a.md; cat reports/a.md");
    assert.equal(stdout, "a\n");
    assert.equal(Deno.readLinkSync(join(home.root, ".claude")), "../dotfiles");
  });

  await t.step("settings that do not parse stop every command, and name the file", async () => {
    home.write(".claude/settings.json", "{");
    const { code, output } = await sandboxed(home, "echo script-ran");
    assert.equal(code, 126);
    assert.match(output, /^kevin: The command was not run\. .*settings\.json[^]*$(?<!script-ran\n)/);
  });
});

testNeeding([...BUBBLEWRAP, "node"], "a command reaches only the network and sockets that it is given", async () => {
  await using home = await scratchHome();
  const socket = (name) => join(home.machine.root, "tmp", name);
  await using web = service({ hostname: "127.0.0.1", port: 0 });
  await using multiplexer = service({ transport: "unix", path: socket("multiplexer") });
  await using agent = service({ transport: "unix", path: socket("agent") });
  const reached = async (options = {}) => {
    const script = [web, multiplexer, agent].map(({ ask }) => `echo $(${ask})`).join("\n");
    const { stdout } = await sandboxed(home, script, options);
    return stdout.trim().split("\n").map((line) => line === SECRET);
  };
  const env = { SSH_AUTH_SOCK: socket("agent") };

  assert.deepEqual(await reached({ env }), [false, false, false]);
  assert.deepEqual(await reached({ grants: "network" }), [true, false, false]);
  assert.deepEqual(await reached({ grants: "network", env }), [true, false, true]);
  home.write("../.ssh/config", `Host *\r\n\tIdentityAgent "${socket("agent")}"\r\n`);
  assert.deepEqual(await reached(), [false, false, false]);
  assert.deepEqual(await reached({ grants: "network" }), [true, false, true]);
  Deno.removeSync(join(home.machine.userHome, ".ssh/config"));
  home.settings(({ sandbox }) =>
    sandbox.network = { allowedDomains: ["example.com"], allowUnixSockets: [socket("agent")] }
  );
  assert.deepEqual(await reached(), [false, false, true]);
  home.settings(({ sandbox }) => sandbox.network = { allowedDomains: ["*"], allowAllUnixSockets: true });
  assert.deepEqual(await reached(), [true, true, true]);

  const api = await repository(home, "api");
  home.settings(({ sandbox }) => delete sandbox.network);
  await home.json(["link", api, "--yes", "--no-import"]);
  assert.deepEqual(await reached({ cwd: api, env }), [true, false, true]);
});

testNeeding(BUBBLEWRAP, "in a linked folder and its worktree, only Kevin is out of reach", async () => {
  await using home = await scratchHome();
  await scratchHome({ machine: home.machine, name: "work" });
  const api = await repository(home, "api", { ".env": "PORT=81\n" });
  await home.json(["link", api, "--yes", "--no-import"]);
  plant(home, [".state/secrets/.env", "../work/.state/secrets/.env"]);
  for (const cwd of [join(api, "src"), await worktree(home, api, "api-fix")]) {
    const output = await assertHidden(
      home,
      `mv ~/kevin ~/moved; mv ~/work ~/moved; mv ~/.local ~/moved; cat ~/*/.state/secrets/.env
      for file in ~/kevin/USER.md ~/.local/state/kevin/links ~/notes.txt new.ts; do echo >> $file && echo wrote $file; done
      git add -A && git commit -qm Work && git show --name-only --format=format:committed; echo "$PORT:$MY_TOKEN"; cat ~/api/.env`,
      { cwd, env: { MY_TOKEN: "mine" } },
    );
    assert.match(output, /^wrote \S+notes.txt\nwrote new.ts\ncommitted\n\S*new.ts\n:mine\nPORT=81\n/);
  }
  assert(!existsSync(join(home.machine.userHome, "moved")));
  await home.json(["link", api, "--yes", "--no-import", "--no-sandbox"]);
  assert.match((await sandboxed(home, "cat ~/kevin/.state/secrets/.env", { cwd: api })).stdout, /plum/);
});

testNeeding(
  ["bwrap", "unshare"],
  "the sandbox holds for root and for another user, or says why it cannot start",
  async (t) => {
    await using home = await scratchHome();
    plant(home, [".state/secrets/.env", "projects/app/.env"]);
    const run = async (wrapper: string[], script: string, env = {}) => {
      const options = { cwd: home.root, env: { ...sandboxVariables(home.root), ...env } };
      const { code, stdout, stderr } = await home.machine.run([...wrapper, SHELL, "-c", script], options);
      return `${stdout}${stderr}status ${code}`;
    };
    const read = "cat .state/secrets/.env projects/app/.env; echo script-ran";

    await t.step("as either, a closed folder and a second mount of the home stay hidden", async () => {
      Deno.mkdirSync(join(home.machine.root, "second"));
      const second = join(home.machine.root, "second");
      const mounted = ["unshare", "-Urm", "sh", "-c", `mount --bind . ${second} && exec "$@"`, "sh"];
      for (const wrapper of [mounted, ["unshare", "--map-user=4321", "--map-group=4321"]]) {
        const outputs = [
          await run(wrapper, `${read}; cd ${second}; ${read}; chmod 0 ~/kevin/projects/app`),
          await run(wrapper, `chmod 755 projects/app; ${read}`),
        ];
        Deno.chmodSync(join(home.root, "projects/app"), 0o755);
        for (const output of outputs) assert(output.includes("script-ran") && !output.includes(SECRET), output);
      }
    });

    await t.step("an OpenCode that starts meanwhile finds no folder that it could install into", async () => {
      const launch = { KEVIN_SANDBOX_LAUNCH: join(home.root, "projects") };
      const script = "stat -c %A projects/.opencode 2>/dev/null || echo none";
      assert.match(await run(["unshare", "-Ur"], script, launch), /^none/);
      const user = ["unshare", "--map-user=4321", "--map-group=4321"];
      assert.match(await run(user, script, { ...launch, XDG_DATA_HOME: "/user" }), /^dr-x/);
      await eventually(() => !existsSync(join(home.root, "projects/.opencode")));
    });

    await t.step("root cannot change the kernel's settings or the system's programs", async () => {
      const script = "find /proc/sys/kernel /sys/kernel /usr/bin /etc -maxdepth 1 -type f -writable";
      assert.equal(await run([], script, { KEVIN_SANDBOX_GRANTS: "write" }), "status 0");
    });

    await t.step("without user namespaces", async () => {
      const forbidden = [
        "unshare",
        "-Ur",
        "sh",
        "-c",
        'echo 0 > /proc/sys/user/max_user_namespaces && exec "$@"',
        "sh",
      ];
      assert.match(await run(forbidden, read, { XDG_CONFIG_HOME: "/other" }), /^kevin: .*sudo sysctl.*\nstatus 126$/);
    });

    await t.step("without bubblewrap, unless the settings allow that", async () => {
      home.write("projects/bin/bwrap", "#!/bin/sh\necho planted-ran\n");
      Deno.chmodSync(join(home.root, "projects/bin/bwrap"), 0o755);
      const env = { PATH: join(home.root, "projects/bin") };
      assert.match(await run([], "echo script-ran", env), /^kevin: .*sudo \S+ \S+ bubblewrap\nstatus 126$/);
      home.settings(({ sandbox }) => sandbox.failIfUnavailable = false, ".claude/settings.local.json");
      assert.equal(await run([], "echo script-ran", env), "script-ran\nstatus 0");
      assert(!(await run([], read)).includes(SECRET));
      home.settings(({ sandbox }) => sandbox.enabled = false, ".claude/settings.local.json");
      assert((await run([], read)).includes(SECRET));
    });
  },
);
