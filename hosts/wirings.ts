import { claudeWiring } from "./claude/wiring.ts";
import { codexWiring } from "./codex/wiring.ts";
import type { HostName } from "./names.ts";
import type { HostWiring } from "./wiring.ts";

/** How each host is found and wired. */
export const WIRINGS: Record<HostName, HostWiring> = { claude: claudeWiring, codex: codexWiring };
