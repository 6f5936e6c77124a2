/**
 * Drives the real hosts against a scripted model. Works only under `deno task test`.
 *
 * ```ts
 * for (const host of HOSTS) {
 *   Deno.test(`${host.name}: a captured note can be recalled`, async () => {
 *     await using machine = await scratchMachine();
 *     const home = ...; // a folder under machine.userHome; the run trusts it, and its Codex hooks
 *     const session = await host.run(machine, {
 *       home, // add `cwd` to launch somewhere else
 *       prompt: "Remember the basil.", // or host.skillPrompt("sync")
 *       script: [
 *         { tool: "capture", input: { text: "Water the basil" } },
 *         { shell: "git status" },
 *         { write: "knowledge/a.md", text: "hi\n" },
 *         { read: "knowledge/a.md" },
 *         { skill: "sync" },
 *         (results) => ({ tool: "recall", input: { query: toolJson(results[0]).title } }),
 *         { say: "Saved." }, // ends the turn; optional. `{ kill: true }` ends it with SIGKILL
 *       ],
 *     });
 *     assert.equal(session.code, 0, session.stderr);
 *     assert.match(session.results[5], /basil/); // one for each step, as the model saw it
 *     assert(!session.seen.includes(secret)); // all text that reached the model
 *
 *     // A run is headless, and refuses whatever would prompt, unless `approve` puts a user there.
 *     const asked = await host.run(machine, { home, approve: true, script: [{ shell: "git push" }] });
 *     assert.deepEqual(asked.prompts.map(({ kind }) => kind), ["shell"]);
 *   });
 * }
 *
 * await claude.cli(machine, ["plugin", "validate", "--strict", folder]);
 * await claude.run(machine, { home, launcher: [agent], apiKey: false }); // see requests[0].headers.authorization
 *
 * const busy = hold();
 * const script = [busy.step, { say: "First answer" }, { say: "Second answer" }];
 * await using terminal = await claudeTerminal(machine, { home, script, ...subscription(0.16, 0.56) });
 * await terminal.submit("Hello");
 * await busy.reached;
 * busy.release();
 * await terminal.waitFor("First answer");
 * ```
 *
 * Put `untilOnDisk(machine, text)` before `{ kill: true }` when the transcript must hold `text`: hosts write it late.
 *
 * Every kind of step is in script.ts, and every option and result in driver.ts.
 *
 * @module
 */
import { adapter as claudeAdapter } from "./claude/adapter.ts";
import { adapter as codexAdapter } from "./codex/adapter.ts";
import { drive, type Host } from "./driver.ts";
import { adapter as geminiAdapter } from "./gemini/adapter.ts";
import { adapter as opencodeAdapter } from "./opencode/adapter.ts";

export { claudeTerminal, subscription, type Terminal } from "./claude/terminal.ts";
export type { Host, Prompt, Session, SessionOptions } from "./driver.ts";
export { hold, type Step, toolJson, untilOnDisk } from "./script.ts";

/** Claude Code. */
export const claude: Host = drive(claudeAdapter);

/** Codex. */
export const codex: Host = drive(codexAdapter);

/** OpenCode. */
export const opencode: Host = drive(opencodeAdapter);

/** Gemini CLI. */
export const gemini: Host = drive(geminiAdapter);

/** Every host, for a test of something that each does in its own way. Its home needs `wired: HOST_NAMES`. */
export const HOSTS: Host[] = [claude, codex, gemini, opencode];

/** The hosts that a scratch home is wired for by default. They are enough for a feature that has no code for a host. */
export const MAIN_HOSTS: Host[] = [claude, codex];
