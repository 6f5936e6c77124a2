import { cpSync } from "node:fs";
import { type ScratchHome, scratchHome } from "../support/home.ts";

/**
 * Returns a function that gives each test in a file a fresh home with the pack enabled. `kevin init` runs once, and
 * its result is restored for each test, at the same path because the wiring holds absolute paths.
 */
export function homesWithPack(name: string): () => ScratchHome {
  let home: ScratchHome, saved: string;
  const copy = (from: string, to: string) =>
    cpSync(from, to, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
  Deno.test.beforeAll(async () => {
    home = await scratchHome();
    await home.tool("pack_enable", { name });
    saved = Deno.makeTempDirSync();
    copy(home.machine.root, saved);
  });
  Deno.test.afterAll(async () => {
    await home[Symbol.asyncDispose]();
    Deno.removeSync(saved, { recursive: true });
  });
  return () => {
    Deno.removeSync(home.machine.root, { recursive: true });
    copy(saved, home.machine.root);
    return home;
  };
}
