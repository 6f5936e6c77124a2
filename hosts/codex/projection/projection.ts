import type { JsonObject } from "../../../home/json.ts";
import type { Enforcement } from "../../wiring.ts";

/**
 * One kind of policy rule, translated into Codex's configuration. The translation never permits more than the policy: a
 * deny or an ask may become broader, and an allow may become narrower or be dropped.
 */
export interface Projection {
  /** Entries for `.codex/config.toml`. */
  config: JsonObject;
  enforcement: Map<string, Enforcement>;
}
