/** `kevin prompt-context`. It always exits 0, and prints nothing when it fails, so the prompt goes ahead. @module */
import { writeAll } from "../home/disk.ts";
import { hostName, HOSTS } from "../hosts/mod.ts";
import { onPrompt } from "../operations/prompt_context/hook.ts";
import { takeLateNotice } from "../operations/session_start/late_notice.ts";
import { openHome } from "../policy/open_home.ts";
import { option, readPayload } from "./input.ts";

try {
  const { hooks } = HOSTS[hostName(option("hook-protocol"))];
  const request = hooks.readPrompt(readPayload());
  if (!request) Deno.exit(0);
  const home = openHome(option("home") ?? Deno.cwd());
  const memory = await onPrompt(home, request, option("project"));
  const context = [takeLateNotice(home, request.session), memory].filter(Boolean).join("\n\n");
  if (context) writeAll(Deno.stdout, JSON.stringify(hooks.promptReply(context)));
} catch {
  // A search repairs a damaged index, a session's start reports a fault in the home, and the doctor tries this hook.
}
