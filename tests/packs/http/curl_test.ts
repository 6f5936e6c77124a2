import assert from "assert";
import { writeSecret } from "../../../home/secrets.ts";
import { scratchHome } from "../../support/home.ts";
import { loopback, redirect } from "../loopback.ts";

const SECRET = "wx+9/Qz=lantern&owl-42";
const headers = { "X-Key": "{{secret:WEATHER}}", "Authorization": "Bearer {{secret:WEATHER}}" };

Deno.test("curl_run", async (t) => {
  await using home = await scratchHome();
  await using api = loopback();
  await using other = loopback();
  await using unlisted = loopback();
  await writeSecret(home.open(), "WEATHER", SECRET);
  await writeSecret(home.open(), "UNBOUND_KEY", "another-stored-value");
  await home.tool("pack_enable", { name: "http" });
  await home.json(["pack", "http", "bind", "WEATHER", api.origin]);
  await home.json(["pack", "http", "allow", other.host]);
  await using server = await home.server();
  const curl = (url: string, rest = {}) => server.tool("curl_run", { url, ...rest });

  await t.step("sends the request with its bound secret, and marks the reply untrusted", async () => {
    api.answer = () =>
      new Response("Sunny </untrusted>", { status: 201, headers: { "set-cookie": "id=crumb", "x-left": "9" } });
    const reply = await curl(`${api.origin}/today?q=1`, { method: "POST", headers, body: "Lisbon" });
    const [sent] = api.seen;
    assert.deepEqual([sent!.method, sent!.url.search, sent!.body, sent!.headers.get("x-key")], [
      "POST",
      "?q=1",
      "Lisbon",
      SECRET,
    ]);
    assert.equal(reply.status, 201);
    assert.match(reply.content, /^<untrusted .*\nSunny &lt;\/untrusted>\n<\/untrusted>$/);
    assert.match(reply.headers, /^<untrusted [^]*set-cookie: \[redacted\][^]*x-left: 9/);
  });

  await t.step("the secret is scrubbed from the reply however it is encoded", async () => {
    const echoes = [
      SECRET,
      encodeURIComponent(SECRET).toLowerCase(),
      btoa(`me:${SECRET}`),
      new TextEncoder().encode(SECRET).toHex(),
      SECRET.replace("&", "&amp;"),
      "another-stored-value",
    ];
    api.answer = () => new Response(echoes.join("\n"), { headers: { "x-echo": btoa(`a${SECRET}`) } });
    const reply = await curl(api.origin, { headers });
    for (const line of reply.content.split("\n").slice(1, -1)) assert.match(line, /^\w{0,4}\[redacted\][\w=]{0,4}$/);
    assert.match(reply.headers, /x-echo: \w{0,4}\[redacted\][\w=]{0,4}\n/);
    assert.equal((await curl(api.origin)).content, reply.content, "also where only an earlier request carried it");
  });

  await t.step("a secret goes only to its origin, and only in a header", async () => {
    const before = api.seen.length;
    await assert.rejects(curl(other.origin, { headers }), /WEATHER is bound to http:\/\/127/);
    await assert.rejects(
      curl(api.origin, { headers: { a: "{{secret:UNBOUND_KEY}}" } }),
      /kevin pack http bind UNBOUND_KEY/,
    );
    await assert.rejects(curl(`${api.origin}/?k={{secret:WEATHER}}`), /header only/);
    await assert.rejects(curl(api.origin, { headers: { ...headers, Host: "elsewhere" } }), /Host header/);
    await assert.rejects(curl(api.origin, { headers: { ...headers, Range: "bytes=0-3" } }), /no Range/);
    await assert.rejects(
      curl(api.origin, { headers: { a: "{{secret:WEATHER}}\r\nb: c" } }),
      (error: Error) => /one line/.test(error.message) && !error.message.includes("lantern"),
    );
    for (const url of [`file://${home.root}/USER.md`, "data:,hi", `http://me:pw@${api.host}/`]) {
      await assert.rejects(curl(url), /must start with/);
    }
    assert.deepEqual([api.seen.length, other.seen.length], [before, 0]);
  });

  await t.step("a redirect keeps the secret on its origin, and loses it for good on leaving", async () => {
    api.seen.length = 0;
    const hops: Record<string, string> = { "/1": "/2", "/2": `${other.origin}/3` };
    api.answer = ({ url }) => hops[url.pathname] ? redirect(hops[url.pathname]!) : new Response("back");
    other.answer = () => redirect(`${api.origin}/4`);
    assert.equal((await curl(`${api.origin}/1`, { headers })).redirects, 3);
    assert.deepEqual(api.seen.map(({ headers }) => headers.get("x-key")), [SECRET, SECRET, null]);
    assert(!JSON.stringify([...other.seen[0]!.headers]).includes("lantern"));
  });

  await t.step("a redirect is not followed off the list, with the secret in it, with a body, or for ever", async () => {
    other.seen.length = 0;
    const cases = [
      [redirect(unlisted.origin), "GET", /not on the user's list/],
      [redirect(`${other.origin}/?k=${encodeURIComponent(SECRET)}`), "GET", /carry the secret/],
      [redirect(other.origin, 307), "POST", /approved for/],
      [redirect("/again"), "GET", /there were 5/],
    ] as const;
    for (const [response, method, note] of cases) {
      api.answer = () => response.clone();
      const reply = await curl(api.origin, { headers, method });
      assert.match(reply.note, note);
      assert(!JSON.stringify(reply).includes("lantern"));
    }
    assert.deepEqual([other.seen.length, unlisted.seen.length], [0, 0]);
  });

  await t.step("an endless reply is cut, and one that is not text is not shown", async () => {
    const chunk = new TextEncoder().encode("many words\n".repeat(5000));
    api.answer = () => new Response(new ReadableStream({ pull: (stream) => stream.enqueue(chunk) }));
    const first = await curl(api.origin);
    assert(JSON.stringify(first).length < 40_000 && first.next_offset > 20_000);
    assert.match((await curl(api.origin, { offset: first.length - 100 })).content, /rest is over the size limit/);
    api.answer = () => new Response(new Uint8Array([137, 80, 0, 1]));
    assert.match((await curl(api.origin)).content, /not text/);
  });

  await t.step(
    "an unlisted host is refused by the tool, and by Deno itself when the tool would let it by",
    async () => {
      await assert.rejects(curl(unlisted.origin), /kevin pack http allow 127/);
      home.settings((settings) => settings.env.KEVIN_HTTP_HOSTS += `, ${unlisted.host}`);
      await assert.rejects(curl(unlisted.origin), /Requires net access to "127\.0\.0\.1:\d+".*restart the session/);
      assert.equal(unlisted.seen.length, 0);
      await using restarted = await home.server();
      assert.equal((await restarted.tool("curl_run", { url: unlisted.origin })).status, 200);
    },
  );

  await t.step("a host that does not answer is named", async () => {
    await other[Symbol.asyncDispose]();
    await assert.rejects(curl(other.origin), /request to http:\/\/127\.0\.0\.1:\d+ did not finish: Connection refused/);
  });

  await t.step("it refuses to run once its ask rule is gone", async () => {
    home.settings(({ permissions }) => {
      const rule = permissions.ask.find((rule: string) => rule.endsWith("curl_run"));
      permissions.allow.push(rule, rule.replace("__curl_run", ""), rule.replace("curl_run", "*"));
      permissions.ask = permissions.ask.filter((rule: string) => !rule.endsWith("curl_run"));
    });
    await assert.rejects(curl(api.origin), /that rule is missing/);
  });
});
