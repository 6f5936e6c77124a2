/** `kevin statusline`: prints Claude Code's status line. @module */
import { writeAll } from "../home/disk.ts";
import { messageOf } from "../home/error.ts";
import { oneLine } from "../home/text.ts";
import { statusLine } from "../hosts/claude/status_line/status_line.ts";
import { option, readPayload } from "./input.ts";

try {
  writeAll(Deno.stdout, statusLine(option("home") ?? Deno.cwd(), readPayload()));
} catch (error) {
  // Claude Code shows only standard output, and shows nothing if the command fails.
  writeAll(Deno.stdout, `Kevin has no status line. ${oneLine(messageOf(error))}\n`);
}
// Deno takes a millisecond to shut down by itself. The other hooks must let it, or it would not save their code cache.
Deno.exit(0);
