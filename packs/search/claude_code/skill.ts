/** Renders the user-level `search` skill: the plugin's page, with a command in place of the tool. @module */
import { CLAUDE } from "../../../hosts/claude/manifest.ts";
import { hostFolder } from "../../../hosts/manifest.ts";
import { type CommandForm, commandForms, singleQuoted } from "./command_forms.ts";

/** The plugin's page describes the tools from this heading on, so that part is replaced. */
const HOW_TO_CALL_HEADING = "## How to call it";

const EXAMPLE = '{"version":1,"query":"your question"}';

interface SkillOptions {
  program: string;
  /** As `Deno.build.os` names it. */
  os: string;
  /** The path of the user's shell. */
  shell: string;
  /** The sentence that says whether this search is the default. */
  preference: string;
}

export function userSkillFolder(): string {
  return `${hostFolder(CLAUDE)}/skills/search`;
}

function block(language: string, { before, after }: CommandForm, request = EXAMPLE): string {
  return `\`\`\`${language}\n${before}${request}${after}\n\`\`\``;
}

function howToCall({ program, os, shell }: SkillOptions): string[] {
  const { oneLine, hereDocument, powerShell } = commandForms(program);
  const system = { darwin: "macOS", linux: "Linux" }[os] ?? os;
  const posix = [
    `With the Bash tool, which on this ${system} machine runs ${shell.endsWith("zsh") ? "zsh" : "bash"}:`,
    block("bash", oneLine),
    "When the request has a `'` in it, use this form:",
    block("bash", hereDocument, '{"version":1,"query":"what\'s new"}'),
  ];
  const windows = ["With the PowerShell tool, which asks the user each time:", block("powershell", powerShell)];
  const kevin = singleQuoted(program);
  return [
    HOW_TO_CALL_HEADING,
    "If you have the `web_search` tool, you are in a Kevin home: give it the request, and use `web_search_preferences` " +
    "for the settings. Otherwise run a command.",
    ...shell.endsWith("pwsh") ? [...windows, ...posix] : [...posix, ...windows],
    "Copy the command exactly and change only the JSON. Put nothing before or after it: no `cd`, pipe or second " +
    "command. Any other spelling waits for the user's approval. Quotes, `$`, newlines and CJK need only JSON's own escapes.",
    `For the settings, run \`${kevin} agents prefer on\` (or \`off\`, \`status\`) or \`${kevin} agents tier fast\` ` +
    "(or `balanced`, `max`, `default`). In PowerShell, put `&` first.",
  ];
}

/** Renders the skill. `page` is the text of the plugin's own `SKILL.md`. */
export function renderSkill(page: string, options: SkillOptions): string {
  const description = `Search the web with Kevin. ${options.preference} Takes a question, or on, off, status or tier.`;
  const shared = page.slice(0, page.indexOf(HOW_TO_CALL_HEADING)).replace(
    /^description:.*/m,
    () => `description: ${description}`,
  );
  return `${shared}${howToCall(options).join("\n\n")}\n`;
}
