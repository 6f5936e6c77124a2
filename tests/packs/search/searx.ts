/** Debian's searx on loopback, with one engine that a test serves. @module */
import { parse, stringify } from "yaml";
import { eventually } from "../../support/eventually.ts";
import type { Machine } from "../../support/machine.ts";
import { serve } from "./web.ts";

const EXAMPLE = "/usr/share/doc/searx/examples/settings.yml";

/** What a test that starts searx needs. */
export const SEARX = ["searx-run", EXAMPLE];

/** Starts searx. `engine.received` holds the requests that searx sent to its engine. */
export async function startSearx(machine: Machine) {
  const engine = serve(() => ({
    hits: [{ link: "https://herbs.example/basil", name: "Basil", text: "Basil likes sun." }],
  }));
  const probe = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const { port } = probe.addr;
  probe.close();
  const settings = parse(Deno.readTextFileSync(EXAMPLE), { uniqueKeys: false, maxAliasCount: -1 });
  Object.assign(settings.server, { port, secret_key: "for-tests" });
  settings.outgoing.request_timeout = 30;
  settings.engines = [{
    name: "herbs",
    engine: "json_engine",
    shortcut: "h",
    categories: "general",
    enable_http: true,
    paging: true,
    search_url: `${engine.url}/?q={query}&page={pageno}`,
    results_query: "hits",
    url_query: "link",
    title_query: "name",
    content_query: "text",
  }];
  const path = `${machine.root}/searx.yml`;
  Deno.writeTextFileSync(path, stringify(settings));
  const env = { ...machine.env, SEARX_SETTINGS_PATH: path };
  const child = new Deno.Command("searx-run", { env, clearEnv: true, stdout: "null", stderr: "null" }).spawn();
  const url = `http://127.0.0.1:${port}`;
  const stop = async () => void await Promise.all([child[Symbol.asyncDispose](), engine[Symbol.asyncDispose]()]);
  const isUp = () => fetch(`${url}/robots.txt`).then((response) => response.text(), () => "");
  await eventually(isUp, () => "searx did not start.").catch((error) => stop().then(() => Promise.reject(error)));
  return { url, engine, [Symbol.asyncDispose]: stop };
}
