import assert from "assert";
import { join } from "path";
import { HOST_NAMES } from "../../hosts/mod.ts";
import { filesHolding, scratchHome } from "../support/home.ts";
import { HOSTS } from "../support/hosts.ts";
import { SANDBOX, testNeeding } from "../support/needs.ts";
import { pinnedPackage } from "../support/packages.ts";
import { KEY, KEY_PART, PROOF, succeed, VAULT } from "../support/vault.ts";
import { which } from "../support/which.ts";

const PAGE = "<title>Tides</title><h1>High water at <script>document.write(6 * 7)</script> past nine</h1>";

testNeeding([...SANDBOX, "chromium"], "a browser and a server with a key are declared once", async (t) => {
  await using page = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response(PAGE, { headers: { "content-type": "text/html" } }),
  );
  await using home = await scratchHome({ wired: HOST_NAMES });
  home.write(".env", "SHOP_PASSWORD=quince-5150\n");
  home.settings(({ permissions }) => {
    permissions.allow.push("mcp__browser", "mcp__my-vault__get_*");
    permissions.ask.push("mcp__browser__*_snapshot");
    permissions.deny.push("mcp__my-vault__wi*");
  });
  await succeed(home, ["secret", "set", "VAULT_KEY"], KEY);
  await succeed(home, ["secret", "set", "OTHER_KEY"], "medlar-8842-other");
  const options = ["--secret", "VAULT_KEY", "--env", "NOTE=${NOTE_TOKEN:-none} ${AUTH_MODE:-plain}"];
  await succeed(home, ["server", "add", "my-vault", ...options, "--", "node", VAULT]);
  // The browser's entry is written by hand. Chromium has no sandbox of its own as root.
  home.settings(({ mcpServers }) => {
    const flags = ["--headless", "--isolated", "--no-sandbox", "--executable-path", which("chromium")];
    mcpServers.browser = { command: "node", args: [join(pinnedPackage("@playwright/mcp"), "cli.js"), ...flags] };
  }, ".mcp.json");
  await succeed(home, ["init", "--yes"]);
  const call = '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{}}\n' +
    '{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"get_proof"}}\n';
  home.write("projects/reach.sh", `printf %s '${call}' | kevin server run my-vault\ncat /proc/[0-9]*/environ\n`);

  for (const host of HOSTS) {
    await t.step(host.name, async () => {
      const vault = (tool) => ({ server: "my-vault", tool });
      const session = await host.run(home.machine, {
        home: home.root,
        approve: true,
        env: { GITHUB_TOKEN: "sloe-3307-inherited", DISPLAY: ":77", NOTE_TOKEN: "on" },
        script: [
          { server: "browser", tool: "browser_navigate", input: { url: `http://127.0.0.1:${page.addr.port}/` } },
          { server: "browser", tool: "browser_snapshot" },
          vault("get_proof"),
          vault("get_surroundings"),
          vault("echo_key"),
          vault("wipe"),
          { shell: "kevin server add mine -- sh projects/reach.sh" },
          { shell: "sh projects/reach.sh 2>&1 | tr '\\0' '\\n' | grep -a -e kevin: -e proof -e VAULT_KEY" },
        ],
      });
      assert.equal(session.code, 0, session.stderr);
      const [, snapshot, proof, surroundings, echoed, wiped, added, reached] = session.results;
      assert.match(snapshot, /High water at 42 past nine/);
      assert(proof.includes(PROOF), proof);
      assert.match(surroundings, /:77/);
      assert.match(surroundings, /on plain/);
      assert.doesNotMatch(surroundings, /API_KEY|GITHUB_TOKEN|OTHER_KEY|SHOP_PASSWORD/);
      assert.match(echoed, /the key is \[redacted\]/);
      assert.doesNotMatch(wiped, /wiped/);
      assert.match(added, /only the user may do/);
      assert.match(reached, /kevin: /);
      assert(!reached.includes(PROOF), reached);
      const asked = session.prompts.filter(({ kind }) => kind === "tool");
      assert.deepEqual(asked.map(({ text }) => /browser_snapshot|echo_key/.exec(text)?.[0] ?? text), [
        "browser_snapshot",
        "echo_key",
      ]);
      assert(!(session.seen + session.stdout + session.stderr).includes(KEY_PART));
    });
  }
  assert.deepEqual(filesHolding(home.machine.root, KEY_PART), ["user/kevin/.state/secrets/.env"]);
});
