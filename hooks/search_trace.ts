/**
 * `kevin search-trace`: a home's trace hooks. It always exits 0 and prints nothing to standard output, so it never
 * affects what the host does.
 * @module
 */
import { bareHome } from "../home/home.ts";
import { hostName } from "../hosts/mod.ts";
import { TURNS } from "../hosts/turns.ts";
import { homeScope } from "../packs/search/scope.ts";
import { onSearchEvent } from "../packs/search/trace/hook.ts";
import { option, readPayload } from "./input.ts";

const home = bareHome(option("home") ?? Deno.cwd());
try {
  const host = hostName(option("hook-protocol"));
  const event = TURNS[host].readEvent(readPayload());
  if (event) await onSearchEvent(homeScope(home), host, event);
} catch (error) {
  const { hookErrorMessage, reportFailure } = await import("../sessions/hook_failures.ts");
  await reportFailure(home, "search-trace", hookErrorMessage(error));
}
