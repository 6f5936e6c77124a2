import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "path";
import { testNeeding } from "../../support/needs.ts";
import { loopback } from "../loopback.ts";
import { homesWithPack } from "../pack_home.ts";

const freshHome = homesWithPack("worktree");
const test = (name: string, fn: () => Promise<void>) => testNeeding(["git", "npm", "tar"], name, fn);

/** A running server that may use `~/code`, which holds the repository `app`. `ran` shows whether `program` was run. */
async function setUpPack({ usesCommands = false } = {}) {
  const home = freshHome();
  const { machine } = home;
  const git = async (cwd: string, ...args: string[]) => {
    const ran = await machine.run(["git", "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=", ...args], { cwd });
    assert.equal(ran.code, 0, ran.stderr);
    return ran.stdout.trim();
  };
  const repositoryWith = async (path: string, files: Record<string, string>) => {
    const folder = join(machine.userHome, path);
    for (const [name, text] of Object.entries(files)) home.write(join(folder, name), text);
    for (const args of [["init"], ["add", "-A"], ["commit", "-m", "Start"]]) await git(folder, ...args);
    return folder;
  };
  const app = await repositoryWith("code/My App", {
    ".gitignore": ".env*\n!.env.example\n*.local\nnode_modules/\n",
    ".worktreeinclude": "*.local\nloose.txt\n",
    ".env.example": "KEY=\n",
    "main.txt": "one\n",
    ".env": "KEY=first-local-value\n",
    "api/.env.test": "KEY=second-local-value\n",
    "db.local": "port 1\n",
    "node_modules/dep/.env": "x",
  });
  const marker = join(machine.root, "ran");
  const program = join(machine.root, "program");
  Deno.writeTextFileSync(program, `#!/bin/sh\necho "$0 $*" >>${marker}\ncat\n`, { mode: 0o755 });
  const ran = () => existsSync(marker) ? Deno.readTextFileSync(marker) : "";

  if (usesCommands) await home.json(["pack", "worktree", "add", app]);
  home.settings(
    ({ permissions }) => (permissions.additionalDirectories ??= []).push("~/code"),
    ".claude/settings.local.json",
  );
  const server = await home.server({ LD_LIBRARY_PATH: "/nonexistent", ANTHROPIC_API_KEY: "the-hosts-own-key" });
  const setUp = (branch: string, rest = {}) => server.tool("setup_worktree", { repository: app, branch, ...rest });
  const remove = (path: string) => server.tool("remove_worktree", { path });
  const dispose = server[Symbol.asyncDispose];
  return {
    home,
    machine,
    server,
    app,
    marker,
    program,
    git,
    repositoryWith,
    ran,
    setUp,
    remove,
    [Symbol.asyncDispose]: dispose,
  };
}

test("set-up makes a branch and a worktree with the local files, and shows none of their text", async () => {
  await using fixture = await setUpPack({ usesCommands: true });
  const { home, server, app, git, setUp } = fixture;
  home.write(`${app}/loose.txt`, "untracked, not ignored");
  const made = await setUp("fix/login", { repository: "My App" });
  assert.equal(made.path, join(home.root, "worktrees/my-app/fix-login"));
  assert.deepEqual(made.copied.toSorted(), [".env", "api/.env.test", "db.local"]);
  assert(!JSON.stringify(made).includes("local-value"));
  assert.equal(home.read(`${made.path}/.env`), "KEY=first-local-value\n");
  assert(home.open().denial(`${made.path}/api/.env.test`, "read"));
  assert.equal(await git(made.path, "status", "--short", "--branch"), "## fix/login");
  assert.doesNotMatch(await git(home.root, "status", "--short"), /worktrees/);
  const { worktrees, repositories } = await server.tool("list_worktrees");
  assert.deepEqual(repositories, [{ path: app }]);
  assert.deepEqual(worktrees, [{
    repository: app,
    path: made.path,
    branch: "fix/login",
    head: made.head,
    managed: true,
  }]);
});

test("removal refuses each kind of unsaved work, then keeps the branch", async () => {
  await using fixture = await setUpPack();
  const { home, app, git, setUp, remove } = fixture;
  await setUp("fix/login");
  const { path } = await setUp("fix-login");
  assert.match(path, /fix-login-2$/);
  await git(app, "config", "status.showUntrackedFiles", "no");
  home.write(`${path}/new.txt`, "new");
  await assert.rejects(remove(path), /untracked files \(new.txt\)/);
  await git(path, "add", "new.txt");
  await assert.rejects(remove(path), /new.txt/);
  await git(path, "commit", "-m", "New");
  home.write(`${path}/main.txt`, "two\n");
  await assert.rejects(remove(path), /main.txt/);
  await git(path, "update-index", "--assume-unchanged", "main.txt");
  await assert.rejects(remove(path), /told to overlook \(main.txt\)/);
  await git(path, "update-index", "--no-assume-unchanged", "main.txt");
  await git(path, "switch", "--detach");
  await git(path, "commit", "-am", "Adrift");
  await assert.rejects(remove(path), /on no branch/);
  await git(path, "switch", "-C", "fix-login");
  home.write(`${path}/db.local`, "port 2\n");
  await assert.rejects(remove(path), /edited there \(db.local\)/);
  home.write(`${path}/db.local`, "port 1\n");
  home.write(`${app}/.env`, "KEY=rotated-since\n");
  assert.equal((await remove(path)).kept_branch, "fix-login");
  assert(!existsSync(path));
  assert.equal(await git(app, "log", "-1", "--format=%s", "fix-login"), "Adrift");
});

test("a worktree whose folder was deleted by hand does not block a new one, and can be removed", async () => {
  await using fixture = await setUpPack();
  const { app, git, setUp, remove } = fixture;
  const { path } = await setUp("gone");
  Deno.removeSync(path, { recursive: true });
  assert.equal((await setUp("gone_")).path, `${path}-2`);
  assert.equal((await remove(path)).kept_branch, "gone");
  assert(!(await git(app, "worktree", "list", "--porcelain")).includes(`${path}\n`));
});

test("a branch name is never run as an option or a command", async () => {
  await using fixture = await setUpPack();
  const { marker, git, setUp } = fixture;
  for (const branch of ["--force", "-b", "a..b", "../../x", "a b", "HEAD", "@{-1}", "a\0b"]) {
    await assert.rejects(setUp(branch), /not a valid branch name/);
  }
  await assert.rejects(setUp("main"), /exists/);
  await assert.rejects(setUp("fine", { base: `--output=${marker}` }), /names no commit/);
  const branch = `修正/$(id)\`id\`;'"`;
  assert.equal(await git((await setUp(branch)).path, "branch", "--show-current"), branch);
});

test("only granted repositories are used, and only worktrees under the root are removed", async () => {
  await using fixture = await setUpPack();
  const { home, app, git, repositoryWith, setUp, remove } = fixture;
  const ungranted = await repositoryWith("private", { "a.txt": "a" });
  Deno.symlinkSync(ungranted, join(app, "../link"));
  home.write(join(app, "../pointer/.git"), `gitdir: ${ungranted}/.git\n`);
  for (
    const repository of [
      ungranted,
      `${app}/../../private`,
      `${app}/../link`,
      `${app}/../pointer`,
      `${app}/api`,
      home.root,
    ]
  ) {
    await assert.rejects(setUp("x", { repository }), /does not grant|not the top folder/);
  }
  assert.equal(await git(ungranted, "branch"), "* main");
  await git(app, "worktree", "add", "../by-hand");
  for (const path of [app, `${app}/../by-hand`, "worktrees", "knowledge"]) {
    await assert.rejects(remove(path), /not a worktree under/);
  }
});

test("no hook, filter or file monitor runs, even one that only worktrees include", async () => {
  await using fixture = await setUpPack();
  const { home, server, program, git, repositoryWith, ran, setUp, remove } = fixture;
  const attributes = "*.a filter=one\n*.b filter=t=w.o\n*.c filter=three\n";
  const repository = await repositoryWith("code/hooked", {
    ".gitattributes": attributes,
    "x.a": "a",
    "x.b": "b",
    "x.c": "c",
  });
  for (const hook of ["post-checkout", "reference-transaction", "post-index-change"]) {
    Deno.symlinkSync(program, `${repository}/.git/hooks/${hook}`);
  }
  home.write(`${repository}/.git/more`, `[filter "three"]\nsmudge = ${program}\nclean = ${program}\n`);
  const config = {
    "filter.one.smudge": program,
    "filter.one.clean": program,
    "filter.one.required": "true",
    "filter.t=w.o.process": program,
    "core.fsmonitor": program,
    "includeIf.onbranch:quiet.path": "more",
  };
  for (const [key, value] of Object.entries(config)) await git(repository, "config", key, value);
  const { path } = await setUp("quiet", { repository });
  assert.equal(home.read(`${path}/x.c`), "c");
  for (const name of ["x.a", "x.b", "x.c"]) Deno.utimeSync(`${path}/${name}`, 1, 1);
  await server.tool("list_worktrees");
  await remove(path);
  assert.equal(ran(), "");
  await git(repository, "config", "--unset", "filter.t=w.o.process");
  await git(repository, "worktree", "add", "../plain-git");
  assert.notEqual(ran(), "", "The same repository does run its programs under plain git.");
});

test("a partial clone fetches nothing, and a failed checkout leaves nothing behind", async () => {
  await using fixture = await setUpPack();
  const { home, app, program, git, repositoryWith, ran, setUp } = fixture;
  const repository = await repositoryWith("code/partial", { "a.txt": "lost" });
  const blob = await git(repository, "rev-parse", "HEAD:a.txt");
  Deno.removeSync(`${repository}/.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`);
  const config = {
    "remote.origin.url": app,
    "remote.origin.promisor": "true",
    "remote.origin.uploadpack": `${program} </dev/null`,
    "protocol.file.allow": "always",
  };
  for (const [key, value] of Object.entries(config)) await git(repository, "config", key, value);
  await assert.rejects(setUp("lazy", { repository }), /`git reset` failed\. <untrusted/);
  assert.deepEqual([ran(), await git(repository, "branch"), existsSync(`${home.root}/worktrees/partial/lazy`)], [
    "",
    "* main",
    false,
  ]);
});

test("neither git nor the copy writes through a link", async () => {
  await using fixture = await setUpPack();
  const { home, marker, git, repositoryWith, setUp } = fixture;
  const repository = await repositoryWith("code/linked", { ".gitignore": ".env*\n", "a.txt": "a" });
  Deno.symlinkSync(`${home.root}/knowledge`, `${repository}/api`);
  await git(repository, "add", "api");
  await git(repository, "commit", "-m", "Link");
  Deno.removeSync(`${repository}/api`);
  home.write(`${repository}/api/.env`, "A=1");
  Deno.symlinkSync(`${home.root}/.state/secrets/README`, `${repository}/.env`);
  const { copied, skipped } = await setUp("links", { repository });
  assert.deepEqual([copied, skipped.length, existsSync(`${home.root}/knowledge/.env`)], [[], 2, false]);
  Deno.symlinkSync(marker, `${repository}/.git/logs/refs/heads/logged`);
  await assert.rejects(setUp("logged", { repository }), /through the link/);
});

test("git reads no secret through a link or its config, and npm's errors quote none", async () => {
  await using fixture = await setUpPack();
  const { home, server, git, repositoryWith, setUp } = fixture;
  const repository = await repositoryWith("code/peek", {
    ".gitignore": ".env\n",
    ".env": "KEY=local $hidden-value\n",
    "package.json": '{"workspaces":["part"]}',
  });
  home.write(`${repository}/.git/worktrees/x/HEAD`, "ref: refs/heads/main\n");
  for (const name of ["worktrees/x/gitdir", "packed-refs", "commondir", "objects/info/alternates"]) {
    Deno.symlinkSync(`${repository}/.env`, `${repository}/.git/${name}`);
    await assert.rejects(server.tool("list_worktrees", { repository }), /^[^=]*through the link[^=]*$/);
    Deno.removeSync(`${repository}/.git/${name}`);
  }
  Deno.mkdirSync(`${repository}/part`);
  Deno.symlinkSync(`${repository}/.env`, `${repository}/part/package.json`);
  await git(repository, "add", "part");
  await git(repository, "commit", "-m", "Part");
  const { install } = await setUp("parts", { repository, install: true });
  assert.match(JSON.stringify(install), /^[^=]*EJSONPARSE[^=]*$/);
  await git(repository, "config", "core.attributesFile", `${repository}/.env`);
  const blob = await git(repository, "rev-parse", "HEAD:package.json");
  Deno.removeSync(`${repository}/.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`);
  await assert.rejects(setUp("quoted", { repository }), /^(?![^]*hidden-value).*`git reset` failed/);
});

test("a file that the policy hides does not come into view in a worktree", async () => {
  await using fixture = await setUpPack();
  const { home, setUp } = fixture;
  home.settings(({ permissions }) => permissions.deny.push("Read(~/code/*/db.local)"));
  assert.match((await setUp("hidden")).skipped[0].reason, /would not cover the copy/);
  home.settings(({ permissions }) => permissions.deny.push("Read(~/code/*/main.txt)"));
  await assert.rejects(setUp("tracked"), /hides a tracked file/);
});

test("dependencies are installed with no script run and no secret in npm's environment", async () => {
  await using fixture = await setUpPack();
  const { home, machine, program, git, repositoryWith, ran, setUp, remove } = fixture;
  const scripts = { preinstall: program, postinstall: program, prepare: program };
  home.write(`${machine.root}/package/package.json`, JSON.stringify({ name: "dep", version: "1.0.0", scripts }));
  await machine.run(["tar", "czf", "dep.tgz", "package"], { cwd: machine.root });
  await using registry = loopback(() => new Response(Deno.readFileSync(`${machine.root}/dep.tgz`)));
  const resolved = `${registry.origin}/dep.tgz`;
  const project = { name: "web", version: "1.0.0", dependencies: { dep: "1.0.0" } };
  const repository = await repositoryWith("code/web", {
    ".gitignore": "node_modules\n",
    ".npmrc":
      `registry=${registry.origin}\nignore-scripts=false\n//${registry.host}/:_authToken=\${ANTHROPIC_API_KEY}\n`,
    "package.json": JSON.stringify({ ...project, scripts }),
    "package-lock.json": JSON.stringify({
      lockfileVersion: 3,
      packages: { "": project, "node_modules/dep": { version: "1.0.0", resolved, hasInstallScript: true } },
    }),
  });
  const { path, install } = await setUp("deps", { repository, install: true });
  assert(install.installed, JSON.stringify(install));
  assert(existsSync(`${path}/node_modules/dep/package.json`));
  assert.equal(registry.seen[0]!.headers.get("authorization"), "Bearer ${ANTHROPIC_API_KEY}");
  await remove(path);
  home.write(`${repository}/.npmrc`, `git=${program}\n`);
  await git(repository, "commit", "-am", "Name a program");
  assert.match(
    (await setUp("configured", { repository, install: true })).install.message,
    /Nothing was installed: .npmrc/,
  );
  assert.equal(ran(), "");
});

test("the server may run git and npm only, and neither if the root is unprotected", async () => {
  await using fixture = await setUpPack();
  const { home, setUp } = fixture;
  const powers = async () =>
    (await home.json(["policy", "flags", "mcp"])).filter((flag: string) => /^--allow-(run|net)/.test(flag));
  assert.deepEqual(await powers(), ["--allow-run=git,npm"]);
  Deno.symlinkSync(`${home.root}/.git`, `${home.root}/planted`);
  for (const root of ["~/elsewhere", "planted", "knowledge/trees"]) {
    home.settings(({ env }) => env.KEVIN_WORKTREE_ROOT = root);
    await assert.rejects(setUp("nowhere"), /Worktrees cannot go in/);
  }
  assert.deepEqual(await powers(), []);
});
