import type { PackActions } from "../pack.ts";

// A sync crosses every feature, so `history_sync` is defined in operations/history/actions.ts.
export default { actions: [] } satisfies PackActions;
