import assert from "assert";
import { existsSync, globSync } from "node:fs";
import { dirname, join } from "path";
import { ACTIONS } from "../actions.ts";
import { REPOSITORY } from "./support/packages.ts";

const pages = globSync(["README.md", "docs/*.md"], { cwd: REPOSITORY });
const read = (page) => Deno.readTextFileSync(join(REPOSITORY, page));

Deno.test("every link in the docs leads to a file, and the README links every page", () => {
  for (const page of pages) {
    const prose = read(page).replace(/```[^]*?```|`[^`\n]*`/g, "");
    for (const [, target] of prose.matchAll(/\]\((?!https?:|#)([^)#]+)/g)) {
      assert(existsSync(join(REPOSITORY, dirname(page), target)), `${page}: ${target}`);
    }
    if (page !== "README.md") assert(read("README.md").includes(`(${page})`), page);
  }
});

Deno.test("the reference names every command and core tool", () => {
  const words = new Set(read("docs/reference.md").match(/[\w-]+/g));
  const names = ACTIONS.flatMap((
    { command, tool, pack },
  ) => [...command?.split(" ") ?? [], ...tool && !pack ? [tool] : []]);
  assert.deepEqual(names.filter((name) => !words.has(name)), []);
});

Deno.test("every source file that the docs name exists", () => {
  const folders =
    "bench|cli|dashboard|home|hooks|hosts|knowledge|mcp|operations|packs|policy|recall|sessions|setup|tasks|tests";
  const paths = pages.flatMap((page) =>
    read(page).match(new RegExp(`(?<=\`)(?:${folders})/[\\w/]+\\.ts(?=\`)`, "g")) ?? []
  );
  assert(paths.length > 10);
  assert.deepEqual(paths.filter((path) => !existsSync(join(REPOSITORY, path))), []);
});
