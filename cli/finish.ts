/**
 * Ends the process with a status once it is idle, and soon even if something keeps it busy. `Deno.exit` at once
 * would stop Deno from caching the code that it has just compiled, which then costs every later run.
 */
export function finish(status: number): void {
  Deno.exitCode = status;
  Deno.unrefTimer(setTimeout(() => Deno.exit(status), 20));
}
