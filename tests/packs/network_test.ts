import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "path";
import { HOME_SETTINGS } from "../../packs/search/places.ts";
import { companyNetwork, INTRANET, PROXY_PASSWORD } from "../support/company_network.ts";
import { filesHolding, KEVIN, scratchHome } from "../support/home.ts";
import { MAIN_HOSTS } from "../support/hosts.ts";
import { SANDBOX, testNeeding } from "../support/needs.ts";
import { scratchAccount } from "./search/account.ts";
import { REPLIES } from "./search/web.ts";

const ORIGIN = `https://${INTRANET}`;
const UNTRUSTED = /authority that this machine does not trust.*SSL_CERT_FILE/;
const results = () => Response.json(REPLIES.searxng(["https://deno.com/basil"]));

testNeeding(["openssl"], "a search and its trace use the proxy and the authorities, or say what is wrong", async () => {
  await using account = await scratchAccount();
  await using network = await companyNetwork(account.machine, results);
  const { proxy, socksProxy, authority, direct } = network;
  const search = async (env) => {
    const { stdout, stderr } = await account.kevin(["search", "basil"], { env, cwd: account.machine.root });
    assert(!(stdout + stderr).includes(PROXY_PASSWORD));
    return stdout + stderr;
  };
  const folder = join(account.machine.root, "my certificates");
  Deno.mkdirSync(join(folder, "java"), { recursive: true });
  Deno.writeTextFileSync(join(folder, "1a2b3c4d.0"), Deno.readTextFileSync(authority).trim().replaceAll("\n", "\r\n"));
  Deno.copyFileSync(join(account.machine.root, "server.key"), join(folder, "key.pem"));
  const found = /deno.com\/basil/;
  account.configure({ searxng: ORIGIN }, `timeout_seconds = 60\ntrace.otlp_endpoint = "${ORIGIN}/v1/traces"`);
  for (
    const [env, expected] of [
      [{ HTTPS_PROXY: proxy, SSL_CERT_FILE: "ca.pem" }, found],
      [{ https_proxy: proxy, NODE_EXTRA_CA_CERTS: authority, SSL_CERT_FILE: "" }, found],
      [{ ALL_PROXY: proxy, CURL_CA_BUNDLE: authority, SSL_CERT_FILE: "/gone.pem" }, found],
      [{ all_proxy: socksProxy, REQUESTS_CA_BUNDLE: authority }, found],
      [{ HTTPS_PROXY: proxy, SSL_CERT_DIR: "/gone:my certificates" }, found],
      [{ HTTPS_PROXY: proxy, SSL_CERT_DIR: join(folder, "java"), DENO_CERT: authority }, found],
      [{ HTTPS_PROXY: proxy, SSL_CERT_DIR: "/gone" }, UNTRUSTED],
      [{ HTTPS_PROXY: proxy }, UNTRUSTED],
      [{ HTTPS_PROXY: proxy, SSL_CERT_FILE: "/gone.pem" }, /\/gone.pem cannot be read/],
      [{ https_proxy: proxy.replace("ada", "eve") }, /user name and password. Put them in https_proxy/],
    ]
  ) assert.match(await search(env), expected, Object.keys(env).join());
  assert(network.requests.includes("/v1/traces"));
  assert.deepEqual(filesHolding(account.machine.userHome, "PRIVATE KEY"), []);

  account.configure({ searxng: direct }, "timeout_seconds = 60");
  // The server is no proxy, so a request that is sent to it as one fails.
  const env = { ALL_PROXY: direct.replace("https://", `http://ada:${PROXY_PASSWORD}@`), SSL_CERT_FILE: authority };
  assert.match(await search({ ...env, no_proxy: "127.0.0.1" }), found);
  assert.match(await search(env), /proxy in ALL_PROXY, or list 127.0.0.1 in NO_PROXY/);
  assert.deepEqual(filesHolding(account.machine.userHome, PROXY_PASSWORD), []);
});

testNeeding(["openssl", "bwrap"], "a page is captured under an authority in the system's store", async () => {
  await using home = await scratchHome();
  await using network = await companyNetwork(home.machine, () => new Response("Basil likes sun."));
  const [capture, env] = [["capture", `${ORIGIN}/basil`], { HTTPS_PROXY: network.proxy }];
  assert.match((await home.kevin(capture, { env })).stderr, UNTRUSTED);
  // Only this one command sees the other store.
  const store = ["--tmpfs", "/etc/ssl", "--ro-bind", network.authority, "/etc/ssl/certs/ca-certificates.crt"];
  const ran = await home.machine.run(["bwrap", "--dev-bind", "/", "/", ...store, KEVIN, ...capture], {
    env,
    cwd: home.root,
  });
  assert.equal(ran.code, 0, ran.stderr);
  assert.equal(filesHolding(join(home.root, "knowledge/raw"), "Basil likes sun").length, 1);
});

testNeeding([...SANDBOX, "openssl", "npm", "tar"], "each host's server, and its npm, use them too", async () => {
  await using home = await scratchHome();
  const { machine } = home;
  const tarball = () => new Response(Deno.readFileSync(`${machine.root}/dep.tgz`));
  await using network = await companyNetwork(
    machine,
    ({ pathname }) => pathname === "/dep.tgz" ? tarball() : results(),
  );
  const repository = join(machine.userHome, "web");
  const project = { name: "web", version: "1.0.0", dependencies: { dep: "1.0.0" } };
  const packages = { "": project, "node_modules/dep": { version: "1.0.0", resolved: `${ORIGIN}/dep.tgz` } };
  home.write(`${machine.root}/package/package.json`, JSON.stringify({ name: "dep", version: "1.0.0" }));
  home.write(`${repository}/package.json`, JSON.stringify(project));
  home.write(`${repository}/package-lock.json`, JSON.stringify({ lockfileVersion: 3, packages }));
  home.write(`${machine.userHome}/.npmrc`, `registry=${ORIGIN}\nfetch-retries=0\n`);
  const prepare = 'tar czf dep.tgz package && cd "$0" && git init && git add -A && git commit -m Start';
  await machine.run(["sh", "-c", prepare, repository], { cwd: machine.root });
  home.write(HOME_SETTINGS, `timeout_seconds = 60\n[providers.searxng]\nurl = "${ORIGIN}"\n`);
  for (const name of ["search", "worktree"]) await home.tool("pack_enable", { name });
  home.settings(({ permissions, env }) => {
    permissions.additionalDirectories = [repository];
    env.FTP_PROXY = `ada:${PROXY_PASSWORD}@proxy.test:21`;
  });
  await home.json(["init", "--yes"]);

  const env = { HTTPS_PROXY: network.proxy, NO_PROXY: "127.0.0.1", SSL_CERT_FILE: network.authority };
  for (const host of MAIN_HOSTS) {
    const script = [{ tool: "web_search", input: { query: "basil" } }];
    assert.match((await host.run(machine, { home: home.root, env, script })).results[0], /deno.com\/basil/, host.name);
  }

  const setUp = async (branch, env) => {
    await using server = await home.server(env);
    return await server.tool("setup_worktree", { repository, branch, install: true });
  };
  assert.match((await setUp("untrusted", { https_proxy: network.proxy })).install.message, UNTRUSTED);
  const { path, install } = await setUp("trusted", { ALL_PROXY: network.proxy, SSL_CERT_FILE: network.authority });
  assert(existsSync(`${path}/node_modules/dep/package.json`), install.message);
  await machine.run([
    "sh",
    "-c",
    "echo 'registry=https://a.test/${HTTPS_PROXY}' >.npmrc; git add -A; git commit -m Leak",
  ], {
    cwd: repository,
  });
  assert.match((await setUp("leaking", env)).install.message, /Nothing was installed: .npmrc reads a proxy/);
  assert.deepEqual(filesHolding(machine.userHome, PROXY_PASSWORD), ["kevin/.claude/settings.json"]);
});
