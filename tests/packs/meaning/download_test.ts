import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "path";
import { MODEL, MODEL_FILES, pathIn } from "../../../packs/meaning/model.ts";
import { scratchHome } from "../../support/home.ts";
import { TEST_MODEL, testNeedingModel } from "../../support/meaning_model.ts";
import { loopback } from "../loopback.ts";

const isOn = async (home) => (await home.tool("pack_list")).packs.find(({ name }) => name === "meaning").enabled;
const folderOf = (home) => join(home.machine.userHome, ".local/state/kevin/models/all-MiniLM-L6-v2");

Deno.test("a model that cannot be had leaves the pack off, and says why", async () => {
  await using home = await scratchHome();
  await using hub = loopback();
  const enable = async (...args) => {
    const { code, stderr } = await home.kevin(["pack", "enable", ...args], { env: { HF_ENDPOINT: hub.origin } });
    assert.notEqual(code, 0);
    return stderr;
  };
  assert.match(await enable("meaning"), /tokenizer\.json does not have the expected hash/);
  assert.equal(hub.seen[0].url.pathname, `/${MODEL.name}/resolve/${MODEL.revision}/tokenizer.json`);
  assert.deepEqual([...Deno.readDirSync(folderOf(home))].map(({ name }) => name), ["lock"]);
  hub.answer = () => new Response("no", { status: 403 });
  assert.match(await enable("meaning"), /status 403.*--from/);
  assert.match(await enable("meaning", "--from", "."), /There is no tokenizer\.json in/);
  home.write("tokenizer.json", "{}");
  assert.match(await enable("meaning", "--from", "."), /does not have the expected hash/);
  assert.match(await enable("github", "--from", "."), /downloads nothing/);
  assert(!await isOn(home));
});

Deno.test("the tool downloads nothing, and recall then answers by words and says what to run", async () => {
  await using home = await scratchHome();
  await home.tool("capture", { text: "Restart pgbouncer after the upgrade" });
  await using before = await home.server();
  assert.match((await before.tool("pack_enable", { name: "meaning" })).next[0], /kevin pack enable meaning/);
  await assert.rejects(before.tool("pack_enable", { name: "meaning", from: "/" }), /from/);
  assert.match((await before.tool("recall", { query: "upgrade" })).warnings[0], /Restart the session/);
  await using server = await home.server();
  const { hits, warnings } = await server.tool("recall", { query: "pgbouncer" });
  assert.equal(hits.length, 1);
  assert.match(warnings[0], /words only: the model is not on this machine.*kevin pack enable meaning/);
  assert(!existsSync(folderOf(home)));
});

testNeedingModel("a download resumes where it stopped, and a damaged part is fetched again", async () => {
  await using home = await scratchHome();
  const bytesOf = (file) => Deno.readFileSync(pathIn(TEST_MODEL, file));
  await using hub = loopback(({ url, headers }) => {
    const from = Number(/\d+/.exec(headers.get("range") ?? "0")[0]);
    const file = MODEL_FILES.find(({ path }) => url.pathname.endsWith(path));
    return new Response(bytesOf(file).subarray(from), { status: from > 0 ? 206 : 200 });
  });
  home.write(`${pathIn(folderOf(home), MODEL.tokenizer)}.partial`, "damaged");
  home.write(`${pathIn(folderOf(home), MODEL.weights)}.partial`, bytesOf(MODEL.weights).subarray(0, 5000));
  await home.json(["pack", "enable", "meaning"], { env: { HF_ENDPOINT: hub.origin } });
  assert.deepEqual(hub.seen.map(({ headers }) => headers.get("range")), ["bytes=7-", null, "bytes=5000-"]);
  assert(await isOn(home));
  await home.json(["pack", "enable", "meaning"], { env: { HF_ENDPOINT: hub.origin } });
  assert.equal(hub.seen.length, 3);
});
