/** `kevin search`. It is apart from the other commands, so that it starts quickly and can run confined. @module */
import { writeAll } from "../home/disk.ts";
import { TICKET_VARIABLE } from "../hosts/claude/search_forms.ts";
import { parseCommandLine, requestOf, scopeOf, SEARCH_HELP } from "../operations/search/command.ts";
import { exportBriefly } from "../operations/search/export.ts";
import { printEnvelope } from "../operations/search/print.ts";
import type { Scope } from "../operations/search/scope.ts";
import { failedSearch, search } from "../operations/search/search.ts";
import type { Envelope } from "../packs/search/envelope.ts";
import { MAX_REQUEST_BYTES } from "../packs/search/request.ts";
import { show } from "./terminal.ts";

/** Standard input, up to one byte past the limit. */
function readInput(): Uint8Array {
  const buffer = new Uint8Array(MAX_REQUEST_BYTES + 1);
  let size = 0;
  for (let count; size < buffer.length && (count = Deno.stdin.readSync(buffer.subarray(size)));) size += count;
  return buffer.subarray(0, size);
}

function cancellation(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"] as const) Deno.addSignalListener(signal, () => controller.abort());
  return controller.signal;
}

// Options that every command takes may come before its name.
const args = Deno.args.toSpliced(Deno.args.indexOf("search"), 1);
const flags = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
if (flags.includes("--help") || flags.includes("-h")) {
  show(Deno.stdout, SEARCH_HELP);
  Deno.exit(0);
}

const ticket = Deno.env.get(TICKET_VARIABLE);
let envelope: Envelope, scope: Scope | undefined;
try {
  const line = parseCommandLine(args);
  const request = requestOf(line, readInput);
  scope = await scopeOf(line);
  envelope = await search(scope, request, { harness: "cli", ticket, signal: cancellation() });
} catch (error) {
  envelope = failedSearch(error);
}

if (flags.includes("--stdin") || flags.includes("--json")) writeAll(Deno.stdout, `${JSON.stringify(envelope)}\n`);
else if (envelope.ok) show(Deno.stdout, printEnvelope(envelope));
else show(Deno.stderr, `kevin: ${printEnvelope(envelope)}`);

// With a ticket, the session's Stop hook sends. What cannot be sent now waits, and is no fault of the search.
if (scope && envelope.result && !ticket) await exportBriefly(scope).catch(() => {});
Deno.exit(envelope.exit_code);
