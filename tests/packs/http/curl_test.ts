import assert from "assert";
import { writeSecret } from "../../../home/secrets.ts";
import { loopback, redirect } from "../loopback.ts";
import { homesWithPack } from "../pack_home.ts";

const SECRET = "wx+9/Qz=lantern&owl-42";
const headers = { "X-Key": "{{secret:WEATHER}}", "Authorization": "Bearer {{secret:WEATHER}}" };

const freshHome = homesWithPack("http");

/** A running server with two listed hosts. The secret WEATHER is bound to `api`. */
async function setUpPack({ usesCommands = false } = {}) {
  const stack = new AsyncDisposableStack();
  const [home, api, other] = [freshHome(), stack.use(loopback()), stack.use(loopback())];
  await writeSecret(home.open(), "WEATHER", SECRET);
  await writeSecret(home.open(), "UNBOUND_KEY", "another-stored-value");
  if (usesCommands) {
    await home.json(["pack", "http", "bind", "WEATHER", api.origin]);
    await home.json(["pack", "http", "allow", other.host]);
  } else {
    home.settings(({ env }) =>
      Object.assign(env, { KEVIN_HTTP_WEATHER_URL: api.origin, KEVIN_HTTP_HOSTS: `${api.host},${other.host}` })
    );
  }
  const server = stack.use(await home.server());
  const curl = (url: string, rest = {}) => server.tool("curl_run", { url, ...rest });
  return { home, api, other, curl, [Symbol.asyncDispose]: () => stack.disposeAsync() };
}

Deno.test("curl_run sends the request with its bound secret, and marks the reply untrusted", async () => {
  await using fixture = await setUpPack({ usesCommands: true });
  const { api, curl } = fixture;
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

Deno.test("the secret is scrubbed from the reply however it is encoded", async () => {
  await using fixture = await setUpPack();
  const { api, curl } = fixture;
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

Deno.test("a secret goes only to its origin, and only in a header", async () => {
  await using fixture = await setUpPack();
  const { home, api, other, curl } = fixture;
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
  assert.deepEqual([api.seen.length, other.seen.length], [0, 0]);
});

Deno.test("a redirect keeps the secret on its origin, and loses it for good on leaving", async () => {
  await using fixture = await setUpPack();
  const { api, other, curl } = fixture;
  const hops: Record<string, string> = { "/1": "/2", "/2": `${other.origin}/3` };
  api.answer = ({ url }) => hops[url.pathname] ? redirect(hops[url.pathname]!) : new Response("back");
  other.answer = () => redirect(`${api.origin}/4`);
  assert.equal((await curl(`${api.origin}/1`, { headers })).redirects, 3);
  assert.deepEqual(api.seen.map(({ headers }) => headers.get("x-key")), [SECRET, SECRET, null]);
  assert(!JSON.stringify([...other.seen[0]!.headers]).includes("lantern"));
});

Deno.test("a redirect is not followed off the list, with the secret in it, with a body, or for ever", async () => {
  await using fixture = await setUpPack();
  const { api, other, curl } = fixture;
  await using unlisted = loopback();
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

Deno.test("an endless reply is cut, and one that is not text is not shown", async () => {
  await using fixture = await setUpPack();
  const { api, curl } = fixture;
  const chunk = new TextEncoder().encode("many words\n".repeat(5000));
  api.answer = () => new Response(new ReadableStream({ pull: (stream) => stream.enqueue(chunk) }));
  const first = await curl(api.origin);
  assert(JSON.stringify(first).length < 40_000 && first.next_offset > 20_000);
  assert.match((await curl(api.origin, { offset: first.length - 100 })).content, /rest is over the size limit/);
  api.answer = () => new Response(new Uint8Array([137, 80, 0, 1]));
  assert.match((await curl(api.origin)).content, /not text/);
});

Deno.test("an unlisted host is refused by the tool, and by Deno if the host was listed after the server started", async () => {
  await using fixture = await setUpPack();
  const { home, curl } = fixture;
  await using unlisted = loopback();
  await assert.rejects(curl(unlisted.origin), /kevin pack http allow 127/);
  home.settings((settings) => settings.env.KEVIN_HTTP_HOSTS += `, ${unlisted.host}`);
  await assert.rejects(curl(unlisted.origin), /Requires net access to "127\.0\.0\.1:\d+".*restart the session/);
  assert.equal(unlisted.seen.length, 0);
  await using restarted = await home.server();
  assert.equal((await restarted.tool("curl_run", { url: unlisted.origin })).status, 200);
});

Deno.test("a host that does not answer is named", async () => {
  await using fixture = await setUpPack();
  const { other, curl } = fixture;
  await other[Symbol.asyncDispose]();
  await assert.rejects(curl(other.origin), /request to http:\/\/127\.0\.0\.1:\d+ did not finish: Connection refused/);
});

Deno.test("curl_run refuses to run once its ask rule is gone", async () => {
  await using fixture = await setUpPack();
  const { home, api, curl } = fixture;
  home.settings(({ permissions }) => {
    const rule = permissions.ask.find((rule: string) => rule.endsWith("curl_run"));
    permissions.allow.push(rule, rule.replace("__curl_run", ""), rule.replace("curl_run", "*"));
    permissions.ask = permissions.ask.filter((rule: string) => !rule.endsWith("curl_run"));
  });
  await assert.rejects(curl(api.origin), /that rule is missing/);
});
