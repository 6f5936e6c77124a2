import type { JsonObject } from "../../../home/json.ts";
import type { Enforcement } from "../../wiring.ts";

/**
 * One kind of rule, carried over to Codex. A projection never widens: a deny or an ask may come out broader, and an
 * allow only narrower or not at all.
 */
export interface Projection {
  /** Entries for `.codex/config.toml`. */
  config: JsonObject;
  enforcement: Map<string, Enforcement>;
}
