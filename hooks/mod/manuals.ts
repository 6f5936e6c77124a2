/** Attaches a repository's manual when a conversation first touches it, and answers `/manuals`. @module */
import type { EngineInterface, On } from "claude-code";
import { isOwn } from "./commands.ts";
import { kevin } from "./kevin.ts";
import { reply } from "./reply.ts";
import { mayBeNew, type Touch } from "./touches.ts";

/** What `kevin manuals --json` prints. */
interface Found {
  repositories: string[];
  manuals: ({ path: string; real: string; text: string } | { path: string; problem: string })[];
}

/** What one conversation has been given. A subagent's is its own. */
interface Given {
  repositories: Set<string>;
  /** By path: where it leads, or why it was left out. */
  manuals: Map<string, { real: string } | { problem: string }>;
  /** The files that the host has attached by itself. */
  byHost: Set<string>;
}

/** The most manuals that come with one tool call. The rest wait until their repositories are touched again. */
const MAX_AT_ONCE = 3;

const MAIN = "";
const conversations = new Map<string, Given>();

function givenTo(agentId = MAIN): Given {
  if (!conversations.has(agentId)) {
    conversations.set(agentId, { repositories: new Set(), manuals: new Map(), byHost: new Set() });
  }
  return conversations.get(agentId)!;
}

function holds({ manuals }: Given, real: string): boolean {
  return [...manuals.values()].some((manual) => "real" in manual && manual.real === real);
}

/** The CLI knows the home's rules. The host knows the user's and the organisation's too. */
async function isDenied($: EngineInterface, paths: string[]): Promise<boolean> {
  const verdicts = await Promise.all(paths.map((file_path) => $.tool.check({ tool: "Read", input: { file_path } })));
  return verdicts.some(({ decision }) => decision === "deny");
}

async function newManuals($: EngineInterface, home: string, touch: Touch, given: Given): Promise<string[]> {
  if (!await mayBeNew($, touch, new Set([home, ...given.repositories]))) return [];
  const words = ["manuals", "--json", `--cwd=${touch.cwd}`];
  const { exitCode, text } = "path" in touch
    ? await kevin($, home, [...words, "--", touch.path])
    : await kevin($, home, [...words, "--shell"], touch.command);
  if (exitCode !== 0) {
    $.ui.toast(`Cannot look for a repository's manual. ${text.replaceAll("\n", " ")}`);
    return [];
  }
  const found: Found = JSON.parse(text);
  const texts: string[] = [];
  for (const manual of found.manuals) {
    if (texts.length === MAX_AT_ONCE) return texts;
    if ("problem" in manual) given.manuals.set(manual.path, manual);
    else if (await isDenied($, [manual.path, manual.real])) {
      given.manuals.set(manual.path, { problem: "A rule in Claude Code's settings denies it." });
    } else if (!holds(given, manual.real)) {
      given.manuals.set(manual.path, { real: manual.real });
      if (!given.byHost.has(manual.path)) texts.push(manual.text);
    }
  }
  for (const repository of found.repositories) given.repositories.add(repository);
  return texts;
}

function listing(): string {
  const rows = [...givenTo().manuals].map(([path, manual]) =>
    "problem" in manual ? `- ${path} (left out: ${manual.problem})` : `- ${path}`
  );
  return rows.length > 0
    ? ["Repository manuals in this conversation:", ...rows].join("\n")
    : "No manual is attached yet. A repository's CLAUDE.md or AGENTS.md comes with the first tool call that touches it.";
}

/** Adds the hooks. */
export function attachManuals(on: On, home: string): void {
  on("tool.call", { tool: /^(Bash|Read|Edit|MultiEdit|Write|NotebookEdit|Grep|Glob)$/ }, async ($, e, next) => {
    const cwd = await $.session.cwd();
    const ran = await next(e);
    // A command that fails has still run. Any other error may be the user's refusal.
    if (ran.deny !== undefined || (ran.isError && !ran.text?.startsWith("Exit code"))) return ran;
    const { command, file_path, notebook_path, path } = e as Record<string, unknown>;
    const touch = typeof command === "string"
      ? { cwd, command }
      : { cwd, path: String(file_path ?? notebook_path ?? path ?? ".") };
    const texts = await newManuals($, home, touch, givenTo(e.agentId));
    return texts.length > 0 ? { ...ran, context: [...ran.context ?? [], ...texts] } : ran;
  });
  // Under the launch folder the host attaches a `CLAUDE.md` by itself. Whichever of the two comes second stays out.
  on("prompt.attachment", { type: ["nested_memory", "instructions"] }, (_, e, next) => {
    const { manuals, byHost } = givenTo(e.agentId);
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
  on("command.run", { command: "manuals" }, ($, e, next) => isOwn(e.command) ? reply($, listing()) : next(e));
}
