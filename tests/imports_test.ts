import assert from "assert";
import { globSync } from "node:fs";
import { dirname, join, relative } from "path";
import { REPOSITORY } from "./support/packages.ts";

const BELOW_OPERATIONS = ["hosts", "packs", "policy", "home"];
const MAY_IMPORT = {
  cli: ["operations", ...BELOW_OPERATIONS],
  mcp: ["operations", ...BELOW_OPERATIONS],
  hooks: ["operations", ...BELOW_OPERATIONS],
  operations: BELOW_OPERATIONS,
  hosts: ["policy", "home"],
  packs: ["policy", "home"],
  policy: ["home"],
  home: ["deno.json"],
};

const imports = globSync(`{${Object.keys(MAY_IMPORT)}}/**/*.{ts,tsx}`, { cwd: REPOSITORY }).flatMap((file) =>
  [...Deno.readTextFileSync(join(REPOSITORY, file)).matchAll(/(?:from |import ?\(?)\s*"(\.[^"]+)"/g)]
    .map(([, path]) => ({ file, target: relative(REPOSITORY, join(REPOSITORY, dirname(file), path)) }))
);

Deno.test("imports point one way, from the front doors down to the home", () => {
  assert(imports.length > 300, "the imports were not found");
  const wrong = imports.filter(({ file, target }) => {
    const [from, to] = [file, target].map((path) => path.split("/")[0]);
    return from !== to && !MAY_IMPORT[from].includes(to);
  });
  assert.deepEqual(wrong, []);
});

Deno.test("no host imports another, and the mod imports nothing outside its own folder", () => {
  const host = (path) => /^hosts\/(\w+)\//.exec(path)?.[1];
  const crossing = imports.filter(({ file, target }) =>
    (host(file) && host(target) && host(file) !== host(target)) ||
    (file.startsWith("hooks/mod/") && !target.startsWith("hooks/mod/"))
  );
  assert.deepEqual(crossing, []);
});
