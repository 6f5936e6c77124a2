/**
 * Preloaded into a process that is to be killed. It tells stderr of each change to the disk, with its process id. At the
 * one numbered `hold` in its URL it stands still for `ms`, so that a kill or a cap lands exactly there. Half of a write
 * counts as a change.
 * @module
 */
const given = new URL(import.meta.url).searchParams;
const [hold, ms] = [Number(given.get("hold") ?? -1), Number(given.get("ms"))];
const isServer = /\/(mcp|dashboard)\/main\.js$/.test(Deno.mainModule);
/** Taking a lock changes nothing, and a server refreshes its caches whether or not it has been asked for anything. */
const IGNORED = isServer ? /\/locks\/|\.lock$|\/cache\/(?!compile|knowledge)/ : /\/locks\/|\.lock$/;
const ignoredFiles = new WeakSet<Deno.FsFile>();
let steps = 0;

function tell(what: string): void {
  Deno.stderr.writeSync(new TextEncoder().encode(`tripwire ${Deno.pid} ${what}\n`));
}

function step(name: string): void {
  tell(name);
  if (steps++ === hold) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** The cut moves with the step, so that it falls in headings, text, markers and inside characters. */
const cut = ({ length }: { length: number }) => Math.floor(length * (steps * 0.618 % 1));

// deno-lint-ignore no-explicit-any
function stepAfter(owner: any, name: string, label: string, changes = (..._: any[]): unknown => true): void {
  const original = owner[name];
  owner[name] = function (...args: unknown[]) {
    const result = original.apply(this, args);
    const isIgnored = ignoredFiles.has(this) || (owner === Deno && IGNORED.test(`${args[0]}`));
    if (isIgnored && result instanceof Deno.FsFile) ignoredFiles.add(result);
    if (!isIgnored && changes(...args)) step(label);
    return result;
  };
}

function watchFiles(): void {
  const { writeSync } = Deno.FsFile.prototype;
  Deno.FsFile.prototype.writeSync = function (bytes) {
    if (ignoredFiles.has(this)) return writeSync.call(this, bytes);
    const first = writeSync.call(this, bytes.subarray(0, cut(bytes)));
    step("half a write");
    return first + writeSync.call(this, bytes.subarray(first));
  };
  const { writeFileSync } = Deno;
  Deno.writeFileSync = Deno.writeTextFileSync = (path, data: string | Uint8Array, options) => {
    const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
    if (IGNORED.test(`${path}`)) return writeFileSync(path, bytes, options);
    const first = cut(bytes);
    writeFileSync(path, bytes.subarray(0, first), options);
    step("half a write");
    writeFileSync(path, bytes.subarray(first), { append: true });
  };
  stepAfter(Deno.FsFile.prototype, "writeSync", "a write");
  stepAfter(Deno.FsFile.prototype, "truncateSync", "a truncation");
  stepAfter(Deno, "openSync", "an open", (_, options) => options?.write);
  stepAfter(Deno, "renameSync", "a rename");
  stepAfter(Deno, "removeSync", "a removal");
  addEventListener("unload", () => tell("end"));
}

if (Deno.args[0] === "dashboard") {
  // The edits are made by a server that this command starts, so the tripwire goes there.
  Deno.Command = class extends Deno.Command {
    constructor(program: string | URL, options: Deno.CommandOptions = {}) {
      const isDeno = program === Deno.execPath();
      super(program, {
        ...options,
        args: isDeno ? options.args!.toSpliced(1, 0, "--preload", import.meta.url) : options.args,
      });
    }
  };
} else watchFiles();

// SQLite writes its files by itself, and is too slow to load where it is not needed.
if (Deno.args[0] === "recall") {
  stepAfter(process.getBuiltinModule("node:sqlite").StatementSync.prototype, "run", "a change to the index");
}
