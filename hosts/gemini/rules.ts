/** The home's policy, as rules for Gemini's policy engine. The guard judges paths and commands; see `stamp.ts`. @module */
import type { JsonObject } from "../../home/json.ts";
import { SERVER_RULE, toolDecision } from "../../policy/policy.ts";
import { type Decision, fitsWildcard, type Rule } from "../../policy/rule.ts";
import { runsUnasked, sandboxEnforcement } from "../common/sandbox_enforcement.ts";
import { SERVER } from "../server_name.ts";
import { type Enforcement, ruleKey, type WiringInput } from "../wiring.ts";
import { extensionRestrictions } from "./other_extensions.ts";
import { type Stamp, STAMP_FIELD, stampText } from "./stamp.ts";
import { FILE_TOOLS, SHELL } from "./tool_calls.ts";

/** A restriction outranks all of the user's own Gemini rules, and each of theirs outranks a grant. */
const PRIORITY = { deny: 999, ask: 998, allow: 1, fallback: 0 };

/** `--allowed-tools 'run_shell_command(git)'` denies every other command at 290, and so would deny the entry. */
const ENTRY_PRIORITY = 291;

/** Every approval mode but `plan`, whose own restrictions Kevin leaves as they are. */
const WORKING_MODES = ["default", "autoEdit", "yolo"];

const WEB_TOOLS = { WebFetch: "web_fetch", WebSearch: "google_web_search" };

const UNSTAMPED = "Kevin's guard did not see this call, so it is blocked. Gemini runs no guard with hooks or Kevin's " +
  "extension off, for an editor (ACP), or in a home that was moved. Tell the user to run `kevin doctor` in a terminal.";

/** Matches the two commands that the guard puts before a shell call. Gemini ends each input field with a NUL. */
const ENTRY_COMMANDS = String.raw`\x00"command":"(source [^\x00]*/bin/sandbox-enter|exit 126")`;

const IN_ANY_FORM = { allowRedirection: true, allowCommandSubstitution: true };

function rule(decision: Decision, match: JsonObject, priority: number = PRIORITY[decision]): JsonObject {
  const modes: JsonObject = decision === "deny" ? {} : { modes: WORKING_MODES };
  return { decision: decision === "ask" ? "ask_user" : decision, priority, ...modes, ...match };
}

/** A pattern for any input that does not start with the stamp's field and this text. Gemini has no lookahead. */
function withoutStamp(text: string): string {
  const start = [...`{\0"${STAMP_FIELD}":"${text}`]
    .map((character) =>
      /\w/.test(character) ? character : `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`
    );
  return `^(${start.map((last, at) => `${start.slice(0, at).join("")}[^${last}]`).join("|")})`;
}

function fileRules(token: string): JsonObject[] {
  const toolName = [...FILE_TOOLS.keys()];
  const writers = toolName.filter((name) => FILE_TOOLS.get(name)![0] === "write");
  const stamped = (stamp: Stamp): string => String.raw`\x00"${STAMP_FIELD}":"${stampText(token, stamp)}"`;
  return [
    rule("deny", { toolName, argsPattern: withoutStamp(stampText(token, "")), denyMessage: UNSTAMPED }),
    rule("deny", {
      toolName: writers,
      argsPattern: stamped("ask"),
      modes: ["autoEdit"],
      denyMessage: "This edit needs the user's approval, and Gemini asks about no edit in auto-edit mode. " +
        "Make it with a shell command, which the user will be asked about.",
    }),
    rule("ask", { toolName, argsPattern: stamped("ask") }),
    rule("deny", { toolName, argsPattern: stamped("ask"), modes: ["plan"] }),
    rule("allow", { toolName: writers, argsPattern: stamped("allow") }),
    // Gemini does not offer the model these two at present, and the guard could not judge them.
    rule("deny", { toolName: ["read_many_files", "save_memory"] }),
  ];
}

function shellRules(input: WiringInput, token: string): JsonObject[] {
  const stamped = (stamp: Stamp, before = ""): JsonObject => ({
    toolName: SHELL,
    argsPattern: String.raw`${before}\x00"dir_path":"[^\x00]*/\.${stampText(token, stamp)}/\.\."`,
  });
  return [
    rule("ask", stamped("ask")),
    ...runsUnasked(input) ? [] : [rule("ask", stamped("pass"), PRIORITY.allow + 1)],
    rule("allow", { ...stamped("pass", `${ENTRY_COMMANDS}.*`), ...IN_ANY_FORM }, ENTRY_PRIORITY),
    rule("allow", { ...stamped("pass"), ...IN_ANY_FORM }),
    rule("deny", { toolName: SHELL, modes: WORKING_MODES, denyMessage: UNSTAMPED }, PRIORITY.fallback),
  ];
}

/** The rules for one server's tools. With no decision for a tool, Gemini asks. */
function serverRules(mcpName: string, tools: [name: string, Decision | undefined][]): JsonObject[] {
  return tools.flatMap(([toolName, decision]) => decision ? [rule(decision, { mcpName, toolName })] : []);
}

function webToolsOf({ tool }: Rule): string[] {
  return Object.entries(WEB_TOOLS).filter(([name]) => fitsWildcard(tool, name)).map(([, name]) => name);
}

/** The other extensions' restrictions, just above Kevin's grants. The user's own rules still outrank them. */
function repeatedRules(folder: string): JsonObject[] {
  return extensionRestrictions(folder)
    .map((one) => ({ ...one, priority: PRIORITY.allow + (one.decision === "deny" ? 3 : 2) }));
}

/** The rules of a home. */
export function homeRules(input: WiringInput, token: string): JsonObject[] {
  const { policy, tools, servers } = input;
  const restrictions = policy.rules.filter(({ decision }) => decision !== "allow");
  return [
    ...fileRules(token),
    ...shellRules(input, token),
    ...repeatedRules(policy.home),
    rule("allow", { toolName: "activate_skill" }),
    ...serverRules(SERVER, tools.map((tool) => [tool, toolDecision(policy, tool)])),
    ...servers.flatMap(({ name, decision, tools }) => [
      ...serverRules(name, Object.entries(tools)),
      rule(decision, { mcpName: name, toolName: "*" }, decision === "deny" ? PRIORITY.deny : PRIORITY.fallback),
    ]),
    ...restrictions.flatMap((one) =>
      webToolsOf(one).map((toolName) => rule(one.decision, { toolName, modes: [...WORKING_MODES, "plan"] }))
    ),
  ];
}

/** The commands that Gemini itself runs unasked, but no longer recognises once they follow the sandbox's entry. */
const READ_ONLY = ["ls", "pwd", "cat", "head", "tail", "wc", "grep", "git status", "git diff", "git log", "git show"];

/** The rules of a linked folder, which otherwise keeps the user's own. Its server has only the tools that are allowed. */
export function linkedRules(folder: string): JsonObject[] {
  const withGrants = String.raw`\x00"command":"source [^\x00;]*/bin/sandbox-enter[^\x00;]* (git|network|write)[a-z,]*"`;
  return [
    rule("allow", { mcpName: SERVER, toolName: "*" }, PRIORITY.fallback),
    rule("ask", { toolName: SHELL, argsPattern: withGrants }),
    ...repeatedRules(folder),
    rule("allow", { toolName: SHELL, argsPattern: ENTRY_COMMANDS }, ENTRY_PRIORITY),
    rule(
      "allow",
      { toolName: SHELL, argsPattern: ENTRY_COMMANDS, modes: ["yolo"], ...IN_ANY_FORM },
      ENTRY_PRIORITY + 1,
    ),
    rule(
      "allow",
      { toolName: SHELL, commandPrefix: READ_ONLY, modes: ["default", "autoEdit"], interactive: true },
      PRIORITY.fallback,
    ),
  ];
}

function enforcementOf(one: Rule, input: WiringInput): Enforcement {
  const { tool, decision, specifier } = one;
  if (tool.startsWith(SERVER_RULE)) return { by: ["rules file", ...decision === "allow" ? [] : ["server"]] };
  if (input.servers.some(({ name }) => tool.split("__")[1] === name)) return { by: ["rules file"] };
  if (decision === "allow") {
    return tool === "Bash" && runsUnasked(input)
      ? { by: ["sandbox"], inexact: "not projected: it runs in the sandbox, unasked" }
      : { by: [], inexact: "not projected" };
  }
  if (tool === "Bash") return { by: ["guard"] };
  if (tool.startsWith("mcp__")) {
    return { by: ["guard"], inexact: decision === "ask" ? "the guard cannot ask, so it refuses" : undefined };
  }
  if (webToolsOf(one).length === 0) return { by: [], inexact: "Gemini CLI has no rule of this kind" };
  return { by: ["rules file"], inexact: specifier === undefined ? undefined : "covers every use of the tool" };
}

/** What enforces each of the policy's rules. */
export function enforcement(input: WiringInput): Map<string, Enforcement> {
  const rules = input.policy.rules.map((one) => [ruleKey(one), enforcementOf(one, input)] as const);
  return new Map([...rules, ...sandboxEnforcement(input.policy)]);
}
