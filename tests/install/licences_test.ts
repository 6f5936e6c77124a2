import assert from "assert";
import { globSync } from "node:fs";
import { join } from "path";
import { ENTRY_POINTS } from "../../scripts/entry_points.ts";
import { noticeOf } from "../../scripts/licences.ts";
import { scratchMachine } from "../support/machine.ts";
import { REPOSITORY } from "../support/packages.ts";
import { must } from "./source.ts";

Deno.test("every package in the bundles has its licence's text in the notices, and no test library has", async () => {
  await using machine = await scratchMachine();
  // The build reads the bundler's comments. Source maps tell the same by another way.
  const options = [
    "--quiet",
    "--platform=browser",
    "--code-splitting",
    "--sourcemap=external",
    "--outdir",
    machine.root,
  ];
  await must(machine, ["deno", "bundle", ...options, ...Object.values(ENTRY_POINTS)], { cwd: REPOSITORY });
  const sources = globSync(`${machine.root}/**/*.js.map`, { exclude: (path) => path.endsWith("user") })
    .flatMap((map) => JSON.parse(Deno.readTextFileSync(map)).sources);
  const bundled = new Set(
    sources.flatMap((source) =>
      /\/npm\/[^/]+\/((?:@[^/]+\/)?[^/]+)\/(\d[^/_]*)/.exec(source)?.slice(1).join(" ") ??
        /\.pnpm\/([^/]+)@([\d.]+)\//.exec(source)?.slice(1).join(" ").replace("+", "/") ?? []
    ),
  );
  assert(bundled.size > 60, `only ${bundled.size} packages were found`);

  const notices = Deno.readTextFileSync(join(REPOSITORY, "dist/THIRD_PARTY_NOTICES.txt")).split(/^={80}\n(?=\S+ \d)/m);
  const noticeFor = (name) => notices.find((notice) => notice.startsWith(`${name} `)) ?? "";
  const grant = /Permission is hereby granted|Permission to use|Redistribution and use|TERMS AND CONDITIONS/;
  assert.deepEqual([...bundled, "deno"].filter((name) => !grant.test(noticeFor(name))), []);
  assert.match(noticeFor("onnxruntime-web"), /Copyright \(c\) Microsoft/);
  assert.deepEqual(["playwright-core", "fast-check"].filter(noticeFor), []);
});

Deno.test("a package with no licence file gets the standard text, or stops the build", async () => {
  await using machine = await scratchMachine();
  const notice = (license) => {
    const manifest = { name: "kestrel", version: "1.0.0", author: { name: "The kestrel project" }, license };
    Deno.writeTextFileSync(join(machine.root, "package.json"), JSON.stringify(manifest));
    return noticeOf(machine.root, []);
  };
  assert.match(notice("MIT"), /Copyright The kestrel project[^<]*Permission is hereby granted/);
  for (const license of ["GPL-3.0", undefined]) assert.throws(() => notice(license), /kestrel has no licence file/);
});
