import type { JsonObject } from "../home/json.ts";
import { CLAUDE_TRANSCRIPTS } from "./claude/transcript.ts";
import { CODEX_TRANSCRIPTS } from "./codex/transcript.ts";
import { HOST_NAMES, type HostName } from "./names.ts";
import type { TranscriptFormat } from "./transcript.ts";

/** Each host's transcript adapter. */
export const TRANSCRIPTS: Record<HostName, TranscriptFormat> = { claude: CLAUDE_TRANSCRIPTS, codex: CODEX_TRANSCRIPTS };

/** The host that wrote these rows, or `undefined` when none did. */
export function detectHost(rows: Iterable<JsonObject>): HostName | undefined {
  for (const row of rows) {
    const host = HOST_NAMES.find((name) => TRANSCRIPTS[name].recognises(row));
    if (host) return host;
  }
}
