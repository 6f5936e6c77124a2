/** `kevin search-trace`: a home's trace hooks. It always exits 0 and prints nothing, so it decides nothing. @module */
import { bareHome } from "../home/home.ts";
import { hostName } from "../hosts/names.ts";
import { searchEvent } from "../hosts/search_hooks.ts";
import { onSearchEvent } from "../operations/search/on_event.ts";
import { homeScope } from "../operations/search/scope.ts";
import { option, readPayload } from "./input.ts";

const home = bareHome(option("home") ?? Deno.cwd());
try {
  const event = searchEvent(hostName(option("hook-protocol")), readPayload());
  if (event) await onSearchEvent(homeScope(home), event);
} catch (error) {
  const { hookMessage, reportFailure } = await import("../operations/sessions/failures.ts");
  await reportFailure(home, "search-trace", hookMessage(error));
}
