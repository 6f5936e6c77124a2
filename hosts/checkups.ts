import type { HostCheckup } from "./checkup.ts";
import { claudeCheckup } from "./claude/checkup.ts";
import { codexCheckup } from "./codex/checkup.ts";
import type { HostName } from "./names.ts";

/** How each host's set-up is looked at. */
export const CHECKUPS: Record<HostName, HostCheckup> = { claude: claudeCheckup, codex: codexCheckup };
