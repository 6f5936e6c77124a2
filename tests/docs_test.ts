import assert from "assert";
import { existsSync, globSync } from "node:fs";
import { dirname, join } from "path";
import { ACTIONS } from "../actions.ts";
import { withCommandList } from "../scripts/reference.ts";
import { REPOSITORY } from "./support/packages.ts";

const pages = globSync(["README.md", "docs/*.md"], { cwd: REPOSITORY });
const read = (page) => Deno.readTextFileSync(join(REPOSITORY, page));

const proseOf = (page) => read(page).replace(/```[^]*?```/g, "");

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (page) =>
  proseOf(page).match(/(?<=^#+ ).*/gm).map((title) => title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));

Deno.test("every link in the docs leads to a file and a heading, and the README links every page", () => {
  for (const page of [...pages, "CHANGELOG.md"]) {
    const links = proseOf(page).replace(/`[^`\n]*`/g, "").matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g);
    for (const [link, file, anchor] of links) {
      const target = file ? join(dirname(page), file) : page;
      assert(existsSync(join(REPOSITORY, target)), `${page}: ${link}`);
      if (anchor) assert(anchorsOf(target).includes(anchor), `${page}: ${link}`);
    }
    if (page !== "README.md") assert(read("README.md").includes(`(${page})`), page);
  }
});

Deno.test("every message that the troubleshooting page quotes is in the source", () => {
  const files = globSync(["bin/*", "**/*.ts"], { cwd: REPOSITORY, exclude: ["tests", "bench", "dist"] });
  const source = files.map(read).join("\n");
  const quoted = read("docs/troubleshooting.md").match(/(?<=\*\*")[^"]+(?="\*\*)/g);
  assert(quoted.length > 10);
  assert.deepEqual(quoted.filter((message) => !source.includes(message)), []);
});

Deno.test("the reference lists today's commands and tools", () => {
  const page = read("docs/reference.md");
  assert(page === withCommandList(page), "docs/reference.md is out of date. Run `deno task reference`.");
  const names = ACTIONS.flatMap(({ command, tool }) => [command ?? [], tool ?? []].flat());
  assert.deepEqual(names.filter((name) => !new RegExp(`\\|\`${name}[\` ]`).test(page)), []);
});

Deno.test("every source file that the docs name exists", () => {
  const folders =
    "bench|cli|dashboard|home|hooks|hosts|knowledge|mcp|operations|packs|policy|recall|sandbox|servers|sessions|setup|tasks|tests";
  const paths = pages.flatMap((page) =>
    read(page).match(new RegExp(`(?<=\`)(?:${folders})/[\\w/]+\\.ts(?=\`)`, "g")) ?? []
  );
  assert(paths.length > 10);
  assert.deepEqual(paths.filter((path) => !existsSync(join(REPOSITORY, path))), []);
});
