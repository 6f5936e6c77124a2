/** Joins the chunks that a bundle always loads. Each one costs Deno a fifth of a millisecond. @module */
import { join } from "path";
import { entries } from "../home/disk.ts";

/**
 * The bundler makes a chunk for each set of lazy imports that share code. This has every lazily imported file import all
 * that the entry point does, so that bundling the folder again puts that code in one chunk.
 */
export function shareStaticChunks(folder: string): void {
  const read = (name: string): string => Deno.readTextFileSync(join(folder, name));
  const shared = new Set(read("main.js").match(/(?<=(?:from|import)")\.\/chunk-\w+\.js(?=")/g));
  const lazy = new Set(
    entries(folder).flatMap(({ name }) => read(name).match(/(?<=import\(")\.\/[\w-]+\.js(?="\))/g) ?? []),
  );
  const imports = [...shared].map((name) => `import"${name}";`).join("");
  for (const name of lazy) Deno.writeTextFileSync(join(folder, name), imports + read(name));
}
