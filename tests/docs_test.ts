import assert from "assert";
import { existsSync, globSync } from "node:fs";
import { dirname, join } from "path";
import { ACTIONS } from "../actions.ts";
import { withCommandList } from "../scripts/reference.ts";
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

Deno.test("the reference lists today's commands and tools", () => {
  const page = read("docs/reference.md");
  assert(page === withCommandList(page), "docs/reference.md is out of date. Run `deno task reference`.");
  const names = ACTIONS.flatMap(({ command, tool }) => [command ?? [], tool ?? []].flat());
  assert.deepEqual(names.filter((name) => !new RegExp(`\\|\`${name}[\` ]`).test(page)), []);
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
