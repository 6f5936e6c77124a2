/**
 * Loads every table of the hosts' parts, for a process that does several things at once. Each table awaits its parts at
 * the top level. If a second `import()` meets such a module while it waits, Deno 2.9 can crash, or hand it over unfinished.
 * @module
 */

/** Loads the tables, one at a time. Call it before any other work starts. */
export async function loadHostParts(): Promise<void> {
  await import("./transcripts.ts");
  await import("./turns.ts");
  await import("./wirings.ts");
  await import("./linkings.ts");
  await import("./checkups.ts");
}
