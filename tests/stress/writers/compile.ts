/**
 * The compile loop, in the server. Each write puts its material's tokens in a new page and in one that is shared, so
 * a write that is half made, or material that is compiled twice, shows.
 * @module
 */
import assert from "assert";
import { page } from "../../knowledge/material.ts";
import type { ScratchHome } from "../../support/home.ts";
import type { Door } from "../door.ts";
import { Ledger, markdownUnder, newToken, tokensIn, tokensUnder, type Writer } from "../ledger.ts";

const PAGES = "knowledge/concepts";
const SHARED = "knowledge/user";
/** More writes than this would take a shared page past its budget. */
const WRITES_A_PAGE = 8;

/** A page's sources may be named for a token, so only its own list counts. */
function listedUnder(home: ScratchHome, folder: string): string[] {
  return Object.values(markdownUnder(home, folder)).flatMap((text) => text.match(/^- .*/gm) ?? []).flatMap(tokensIn)
    .sort();
}

export function compileWriter(home: ScratchHome): Writer {
  const ledger = new Ledger();
  let writes = 0;

  function sharedPage(): string {
    const path = `${SHARED}/log-${Math.floor(writes / WRITES_A_PAGE)}.md`;
    if (writes++ % WRITES_A_PAGE === 0) home.write(path, page("Log", "Seen:").content);
    return path;
  }

  /** Compiles one item, and says whether there was one. */
  async function compileInto(door: Door, shared: string): Promise<boolean> {
    const { item, kind, material } = await door.tool("compile_next");
    if (!item) return false;
    const tokens = kind === "lessons" ? [] : tokensIn(material);
    const line = `- ${tokens.join(" ")}`;
    const pages = [page(item, line), { path: shared, edits: [{ old: "", new: line }] }];
    await ledger.track(
      tokens,
      door.tool("compile_write", tokens.length ? { item, pages } : { item, skip: "Nothing." }),
    );
    return true;
  }

  function check(): string[] {
    const compiled = listedUnder(home, PAGES);
    ledger.check(compiled, "the pages");
    return compiled;
  }

  return {
    next() {
      const [token, shared] = [newToken(), sharedPage()];
      home.write(`knowledge/raw/inbox/note-${writes}.md`, `Written by hand: ${token}\n`);
      return { name: "compile", run: (door) => compileInto(door, shared) };
    },
    check: () => void check(),
    async settle(door) {
      while (await compileInto(door, sharedPage()));
      const raw = ["sessions", "inbox"].flatMap((folder) => tokensUnder(home, `knowledge/raw/${folder}`)).sort();
      assert.deepEqual(check(), raw, "Lost: the pages do not have all the material");
      assert.deepEqual(listedUnder(home, SHARED), raw, "A write was half made");
      assert.deepEqual(Object.keys(markdownUnder(home, "knowledge")).filter((path) => /-recovered-/.test(path)), []);
      assert.equal((await door.tool("compile_status")).pending.total, 0);
    },
  };
}
