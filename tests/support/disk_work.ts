/** Counts what code in this process asks of the disk, so that a test can hold its cost without timing it. @module */

/** How many paths were looked at or listed, and how many bytes were read. */
export interface DiskWork {
  paths: number;
  bytes: number;
}

// deno-lint-ignore no-explicit-any
type Any = any;

/** Runs `work`, and gives what it asked of the disk. */
export async function diskWork(work: () => unknown): Promise<DiskWork> {
  const counted = { paths: 0, bytes: 0 };
  using undo = new DisposableStack();
  const watch = (owner: Any, name: string, count: (result: Any) => Any) => {
    const original = owner[name];
    owner[name] = function (...args: unknown[]) {
      return count(original.apply(this, args));
    };
    undo.defer(() => owner[name] = original);
  };
  watch(Deno, "statSync", (info) => (counted.paths++, info));
  watch(Deno, "readDirSync", (found) => (counted.paths++, found));
  for (const name of ["readFileSync", "readTextFileSync"]) {
    watch(Deno, name, (data) => (counted.paths++, counted.bytes += data.length, data));
  }
  watch(Deno.FsFile.prototype, "readSync", (count) => (counted.bytes += count ?? 0, count));
  await work();
  return counted;
}
