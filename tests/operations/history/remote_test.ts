/** The confined `history_sync` and a remote on the network. Both the remote and the proxy are on this machine. @module */
import assert from "assert";
import { eventually } from "../../support/eventually.ts";
import { scratchHome } from "../../support/home.ts";
import { testNeeding } from "../../support/needs.ts";
import { assertClean, git } from "./git.ts";

testNeeding(
  ["git"],
  "a sync goes through the user's proxy, stops when it is cancelled, and shows no password",
  async () => {
    await using home = await scratchHome();
    const [arrived, dropped] = [[], []];
    const silence = Promise.withResolvers<Response>();
    await using proxy = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
      if (arrived.push(request.url) > 1) {
        return new Response("", { status: 401, headers: { "www-authenticate": "Basic" } });
      }
      request.signal.onabort = () => dropped.push(request.url);
      return silence.promise;
    });
    await using remote = Deno.serve(
      { hostname: "127.0.0.1", port: 0, onListen() {} },
      () => new Response("", { status: 500 }),
    );
    // A request that is never answered would keep the proxy from shutting down.
    using _ = { [Symbol.dispose]: () => silence.resolve(new Response()) };
    const address = `127.0.0.1:${remote.addr.port}/home.git`;
    await git(home, "remote", "add", "origin", `http://ada:plum-basket@${address}`);
    await home.json(["pack", "enable", "history", "--yes"]);
    await using server = await home.server({ HTTP_PROXY: `http://127.0.0.1:${proxy.addr.port}` });

    const user = new AbortController();
    const call = server.client.callTool({ name: "history_sync", arguments: {} }, undefined, { signal: user.signal });
    await Promise.race([
      eventually(() => arrived.length > 0),
      call.then((result) => assert.fail(JSON.stringify(result))),
    ]);
    assert.equal(arrived[0], `http://${address}/info/refs?service=git-upload-pack`);
    user.abort();
    await assert.rejects(call);
    await eventually(() => dropped.length > 0, () => "The fetch went on.");

    const { outcome, next } = await server.tool("history_sync");
    assert.equal(outcome, "offline");
    assert.match(next.join(), /Authentication failed/);
    assert.doesNotMatch(next.join(), /plum/);
    await assertClean(home);
  },
);
