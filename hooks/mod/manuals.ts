/** Attaches a repository's manual when a conversation first touches it, and answers `/manuals`. @module */
import type { EngineInterface, On } from "claude-code";
import { isRegistered } from "./commands.ts";
import { runKevin } from "./kevin.ts";
import { type CallTarget, mayTouchNewRepository } from "./new_repository.ts";
import { reply } from "./reply.ts";

/** What `kevin manuals --json` prints. */
interface ManualsOutput {
  repositories: string[];
  manuals: ({ path: string; real: string; text: string } | { path: string; problem: string })[];
}

/** The manuals that one conversation has been given. Each subagent has a conversation of its own. */
interface Attachments {
  repositories: Set<string>;
  /** Maps each manual's path to its real path, or to the reason that it was left out. */
  manuals: Map<string, { real: string } | { problem: string }>;
  /** The files that the host has attached by itself. */
  byHost: Set<string>;
}

/** The most manuals that come with one tool call. The rest wait until their repositories are touched again. */
const MAX_AT_ONCE = 3;

const MAIN = "";
const conversations = new Map<string, Attachments>();

function attachmentsOf(agentId = MAIN): Attachments {
  if (!conversations.has(agentId)) {
    conversations.set(agentId, { repositories: new Set(), manuals: new Map(), byHost: new Set() });
  }
  return conversations.get(agentId)!;
}

function isAttached({ manuals }: Attachments, real: string): boolean {
  return [...manuals.values()].some((manual) => "real" in manual && manual.real === real);
}

/** Asks the host whether any path is denied. The CLI checks only the home's rules, not the user's or organisation's. */
async function isDenied($: EngineInterface, paths: string[]): Promise<boolean> {
  const verdicts = await Promise.all(paths.map((file_path) => $.tool.check({ tool: "Read", input: { file_path } })));
  return verdicts.some(({ decision }) => decision === "deny");
}

async function newManuals(
  $: EngineInterface,
  home: string,
  touch: CallTarget,
  attached: Attachments,
): Promise<string[]> {
  if (!await mayTouchNewRepository($, touch, new Set([home, ...attached.repositories]))) return [];
  const words = ["manuals", "--json", `--cwd=${touch.cwd}`];
  const { exitCode, text } = "path" in touch
    ? await runKevin($, home, [...words, "--", touch.path])
    : await runKevin($, home, [...words, "--shell"], touch.command);
  if (exitCode !== 0) {
    $.ui.toast(`Cannot look for a repository's manual. ${text.replaceAll("\n", " ")}`);
    return [];
  }
  const found: ManualsOutput = JSON.parse(text);
  const texts: string[] = [];
  for (const manual of found.manuals) {
    if (texts.length === MAX_AT_ONCE) return texts;
    if ("problem" in manual) attached.manuals.set(manual.path, manual);
    else if (await isDenied($, [manual.path, manual.real])) {
      attached.manuals.set(manual.path, { problem: "A rule in Claude Code's settings denies it." });
    } else if (!isAttached(attached, manual.real)) {
      attached.manuals.set(manual.path, { real: manual.real });
      if (!attached.byHost.has(manual.path)) texts.push(manual.text);
    }
  }
  for (const repository of found.repositories) attached.repositories.add(repository);
  return texts;
}

function describeManuals(): string {
  const rows = [...attachmentsOf().manuals].map(([path, manual]) =>
    "problem" in manual ? `- ${path} (left out: ${manual.problem})` : `- ${path}`
  );
  return rows.length > 0
    ? ["Repository manuals in this conversation:", ...rows].join("\n")
    : "No manual is attached yet. A repository's CLAUDE.md or AGENTS.md comes with the first tool call that touches it.";
}

/** Adds the hooks that attach manuals, keep track of them and list them. */
export function attachManuals(on: On, home: string): void {
  on("tool.call", { tool: /^(Bash|Read|Edit|MultiEdit|Write|NotebookEdit|Grep|Glob)$/ }, async ($, e, next) => {
    const cwd = await $.session.cwd();
    const ran = await next(e);
    // A command that exits non-zero has still run. Any other error may mean that the user refused the call.
    if (ran.deny !== undefined || (ran.isError && !ran.text?.startsWith("Exit code"))) return ran;
    const { command, file_path, notebook_path, path } = e as Record<string, unknown>;
    const touch = typeof command === "string"
      ? { cwd, command }
      : { cwd, path: String(file_path ?? notebook_path ?? path ?? ".") };
    const texts = await newManuals($, home, touch, attachmentsOf(e.agentId));
    return texts.length > 0 ? { ...ran, context: [...ran.context ?? [], ...texts] } : ran;
  });
  // The host itself attaches a `CLAUDE.md` under the launch folder. Whichever copy comes second is dropped.
  on("prompt.attachment", { type: ["nested_memory", "instructions"] }, (_, e, next) => {
    const { manuals, byHost } = attachmentsOf(e.agentId);
    const paths = [...e.text.matchAll(/^Contents of (\/.+?\.md)(?: \(.*\))?:$/gm)].map(([, path]) => path!);
    const isRepeat = (path: string): boolean => !byHost.has(path) && "real" in (manuals.get(path) ?? {});
    if (e.type === "nested_memory" && paths[0] && isRepeat(paths[0])) return { text: null };
    for (const path of paths) byHost.add(path);
    return next(e);
  });
  on("session.compact", async (_, e, next) => {
    const result = await next(e);
    if (result.skip === undefined && e.trigger !== "precompute") conversations.delete(e.agentId ?? MAIN);
    return result;
  });
  on("session.end", (_, e, next) => {
    conversations.clear();
    return next(e);
  });
  on(
    "command.run",
    { command: "manuals" },
    ($, e, next) => isRegistered(e.command) ? reply($, describeManuals()) : next(e),
  );
}
