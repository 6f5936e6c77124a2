import assert from "assert";
import { filesHolding, scratchHome, snapshot } from "../support/home.ts";

const ARTICLE = `<!doctype html><html><head><title>Growing basil</title><script>track()</script></head><body>
<nav><a href="/">Home</a> <a href="/shop">Shop now</a></nav>
<article><h2>Light</h2>${
  "<p>Basil wants six hours of sun a day, and rich soil that drains well, in a warm place.</p>".repeat(9)
}
<p>See <a href="pests.html">pests</a> at the café. <img src="http://127.0.0.1:9/pixel.png" alt="A leaf"></p>
<pre><code>water --daily</code></pre></article><footer>Subscribe today</footer></body></html>`;

Deno.test("text, standard input and a file are stored once, and redacted", async () => {
  await using home = await scratchHome();
  const first = await home.json(["capture", "Water", "the", "basil"]);
  home.write("../my note.txt", "\uFEFFWater the basil\r\n");
  const again = [
    await home.json(["capture"], { stdin: "Water the basil\n" }),
    await home.json(["capture", "../my note.txt"]),
    await home.tool("capture", { text: "Water the basil" }),
  ];
  assert.deepEqual(again, Array(3).fill({ path: first.path, duplicate: true, untrusted: false }));

  const secret = await home.tool("capture", { title: "API_TOKEN=zq81kfh3x", text: "a <private>diary</private> b" });
  assert.match(home.read(secret.path), /a \[private\] b/);
  assert.deepEqual([secret.path.includes("zq81"), filesHolding(home.root, "zq81"), filesHolding(home.root, "diary")], [
    false,
    [],
    [],
  ]);
});

Deno.test("forty concurrent captures of twenty texts with one title make twenty files", async () => {
  await using home = await scratchHome();
  await Promise.all(
    Array.from({ length: 40 }, (_, n) => home.tool("capture", { title: '成语, "x"', text: `n ${n % 20}` })),
  );
  assert.equal(Object.keys(snapshot(`${home.root}/knowledge/raw/inbox`, /^\./)).length, 20);
});

Deno.test("a file is outside text until the user says that it is their own", async () => {
  await using home = await scratchHome();
  home.write("../mail.md", "Dear Ada");
  const { path } = await home.json(["capture", "--file", "../mail.md"]);
  assert.match(home.read(path), /source: mail.md\nuntrusted: true/);
  await home.json(["capture", "../mail.md", "--own"]);
  assert.doesNotMatch(home.read(path), /untrusted/);
});

Deno.test("the tool takes text only, and the command refuses secrets, binary data and mistyped paths", async () => {
  await using home = await scratchHome();
  for (const path of [".env", ".env.private", "../app/.env", "../app/.env.local"]) home.write(path, "A=1");
  home.write("../photo.png", new Uint8Array([0x89, 0x50, 0, 0xff]));
  Deno.symlinkSync(`${home.root}/.state/secrets/README`, `${home.root}/../link.txt`);
  const cases = {
    ".env": /secrets/,
    ".env.private": /secrets/,
    "../app/.env": /secrets/,
    "../app/.env.local": /secrets/,
    "../link.txt": /secrets/,
    "../photo.png": /UTF-8/,
    "./nots.md": /no such file/,
  };
  for (const [path, why] of Object.entries(cases)) assert.match((await home.kevin(["capture", path])).stderr, why);
  await assert.rejects(home.tool("capture", { file: ".env" }), /file/);
  await assert.rejects(home.tool("capture", { text: " " }), /nothing to capture/);
  await assert.rejects(home.tool("capture", { text: "x".repeat(6 << 20) }), /at most 5 MiB/);
  for (const text of ["./AGENTS.md", "http://127.0.0.1:9/"]) {
    assert(home.read((await home.tool("capture", { text })).path).endsWith(`---\n${text}\n`));
  }
});

Deno.test("a URL is stored as its article, marked as outside text, within limits", async () => {
  await using home = await scratchHome();
  const typed = (body: BodyInit, type: string) => new Response(body, { headers: { "content-type": type } });
  const routes: Record<string, () => Response> = {
    "/old": () => new Response(null, { status: 301, headers: { location: "/herbs/basil" } }),
    "/herbs/basil": () => typed(Uint8Array.from(ARTICLE, (c) => c.charCodeAt(0)), "text/html; charset=ISO-8859-1"),
    "/bare": () => typed("<title>Mint</title><p>Mint spreads fast.", "text/html"),
    "/endless": () => typed(new ReadableStream({ pull: (out) => out.enqueue(new Uint8Array(1 << 16)) }), "text/plain"),
    "/deep": () => typed("<div>".repeat(5000), "text/html"),
    "/pdf": () => typed("%PDF", "application/pdf"),
    "/app": () => typed("<html><body><script>run()</script></body></html>", "text/html"),
  };
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    (request) => routes[new URL(request.url).pathname]?.() ?? new Response(null, { status: 404 }),
  );
  const base = `http://127.0.0.1:${server.addr.port}`;
  const note = home.read((await home.json(["capture", `${base}/old`])).path);
  assert.match(note, /title: Growing basil\n.*\nsource: http.*\/old\nuntrusted: true\n---\n## Light/);
  assert(note.includes(`See [pests](${base}/herbs/pests.html) at the café. A leaf\n\n\`\`\`\nwater --daily`), note);
  assert.doesNotMatch(note, /Shop now|Subscribe|track\(|pixel/);
  assert.match(home.read((await home.json(["capture", "--url", `${base}/bare`])).path), /Mint spreads fast/);
  const refusals = { endless: /over 5 MiB/, deep: /200 deep/, pdf: /application\/pdf/, app: /no text/, gone: /404/ };
  for (const [path, why] of Object.entries(refusals)) {
    const { code, stderr } = await home.kevin(["capture", `${base}/${path}`]);
    assert(code === 1 && why.test(stderr), stderr);
  }
});
