import assert from "assert";
import { globSync } from "node:fs";
import { join } from "path";
import { VERSION } from "../../home/version.ts";
import { REPOSITORY } from "../support/packages.ts";

const read = (path) => Deno.readTextFileSync(join(REPOSITORY, path));

Deno.test("the manifests, the changelog and the docs name one version", () => {
  for (const path of [".claude-plugin/plugin.json", ".codex-plugin/plugin.json"]) {
    assert.equal(JSON.parse(read(path)).version, VERSION, path);
  }
  assert.equal(/^## (\d\S*)/m.exec(read("CHANGELOG.md"))[1], VERSION);
  for (const page of globSync(["README.md", "docs/*.md"], { cwd: REPOSITORY })) {
    for (const [, named] of read(page).matchAll(/agent-kevin-(\d\S*)\.tgz/g)) assert.equal(named, VERSION, page);
  }
});
