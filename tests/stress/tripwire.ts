/**
 * Preloaded into a process that is to be killed. It tells stderr of each change to the disk, and at the one numbered
 * `hold` in its URL it stands still, so that the kill lands exactly there. Half of a write counts as a change.
 * @module
 */
const hold = Number(new URL(import.meta.url).searchParams.get("hold") ?? -1);
let steps = 0;

function tell(what: string): void {
  Deno.stderr.writeSync(new TextEncoder().encode(`tripwire ${what}\n`));
}

function step(name: string): void {
  tell(name);
  if (steps++ === hold) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
}

// deno-lint-ignore no-explicit-any
function stepAfter(owner: any, name: string, changes = (..._: any[]): boolean | undefined => true): void {
  const original = owner[name];
  owner[name] = function (...args: unknown[]) {
    const result = original.apply(this, args);
    if (changes(...args)) step(name.replace(/Sync$/, ""));
    return result;
  };
}

const { writeSync } = Deno.FsFile.prototype;
Deno.FsFile.prototype.writeSync = function (bytes) {
  // The cut moves with the step, so that it falls in headings, text, markers and inside characters.
  const first = writeSync.call(this, bytes.subarray(0, Math.floor(bytes.length * (steps * 0.618 % 1))));
  step("half-write");
  return first + writeSync.call(this, bytes.subarray(first));
};
stepAfter(Deno.FsFile.prototype, "writeSync");
stepAfter(Deno.FsFile.prototype, "truncateSync");
stepAfter(Deno, "openSync", (_, options) => options?.write);
stepAfter(Deno, "renameSync");
stepAfter(Deno, "removeSync");
addEventListener("unload", () => tell("end"));
