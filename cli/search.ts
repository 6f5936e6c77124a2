/** `kevin search`. It has its own entry point, to start quickly and run with fewer permissions. @module */
import { readStdin } from "../home/bounded_read.ts";
import { writeAll } from "../home/disk.ts";
import { TICKET_VARIABLE } from "../packs/search/claude_code/command_forms.ts";
import { parseCommandLine, requestOf, scopeOf, SEARCH_HELP } from "../packs/search/command.ts";
import type { Envelope } from "../packs/search/envelope.ts";
import { printEnvelope } from "../packs/search/print.ts";
import { MAX_REQUEST_BYTES } from "../packs/search/request.ts";
import type { WebSearchScope } from "../packs/search/scope.ts";
import { failedSearch, searchWeb } from "../packs/search/search.ts";
import { exportBriefly } from "../packs/search/trace/export.ts";
import { show } from "./terminal.ts";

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
let envelope: Envelope, scope: WebSearchScope | undefined;
try {
  const line = parseCommandLine(args);
  const request = requestOf(line, () => readStdin(MAX_REQUEST_BYTES + 1).bytes);
  scope = await scopeOf(line);
  envelope = await searchWeb(scope, request, { harness: "cli", ticket, signal: cancellation() });
} catch (error) {
  envelope = failedSearch(error);
}

if (flags.includes("--stdin") || flags.includes("--json")) writeAll(Deno.stdout, `${JSON.stringify(envelope)}\n`);
else if (envelope.ok) show(Deno.stdout, printEnvelope(envelope));
else show(Deno.stderr, `kevin: ${printEnvelope(envelope)}`);

// With a ticket, the session's Stop hook exports the trace. A trace that cannot be sent now stays queued, and does not
// fail the search.
if (scope && envelope.result && !ticket) await exportBriefly(scope).catch(() => {});
Deno.exit(envelope.exit_code);
