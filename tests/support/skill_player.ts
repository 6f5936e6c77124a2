/**
 * Plays a skill's steps against the real server, and holds the test and the skill's text to each other.
 *
 * ```ts
 * const skill = playSkill("upgrade", server);
 * const { steps } = await skill.call("run_upgrade", { dry_run: true }); // the text must name this tool next
 * skill.from("Call `run_upgrade`"); // where the text repeats or branches
 * await home.kevin(skill.command("upgrade")); // the command's words, as the text has them
 * skill.finish(); // every tool, field and choice that the text names has been played
 * ```
 * @module
 */
import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "path";
import { parseMarkdown } from "../../home/frontmatter.ts";
import type { Server } from "./home.ts";
import { REPOSITORY } from "./packages.ts";

// deno-lint-ignore no-explicit-any
type Any = any;

/** A skill that is being played. */
export interface SkillPlayer {
  /**
   * Calls a tool that the text names at or after the last one. Each flag that is set and each choice that is made must
   * be named in the same step, which is one line of the text, or be in backticks elsewhere.
   */
  call(tool: string, input?: object): Promise<Any>;
  /** Goes on from these words of the text. */
  from(words: string): void;
  /** The arguments of the first `kevin` command in the text that starts with these words. */
  command(start: string): string[];
  /** Fails if the text names a tool, field or choice that was not played, other than those in `unplayed`. */
  finish(unplayed?: string[]): void;
}

const NAME = /`([a-z][a-z\d_]*(?:\.[a-z_]+)*)`/g;

/** Every key and every text in a value, at any depth. */
function namesIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [key, ...namesIn(inner)]);
}

/** Starts to play the skill with this name. `text` takes the place of its file's body. */
export function playSkill(name: string, server: Server, text?: string): SkillPlayer {
  const path = join(REPOSITORY, "skills", name, "SKILL.md");
  const body = text ?? parseMarkdown(Deno.readTextFileSync(path), path).body;
  const lineAt = (index: number): number => body.slice(0, index).split("\n").length - 1;
  const lines = body.split("\n");
  const sentByLine = new Map<number, string[]>();
  const [received, tools] = [new Set<string>(), new Set<string>()];
  let cursor = 0;
  return {
    async call(tool, input = {}) {
      const at = body.indexOf(`\`${tool}\``, cursor);
      assert(at >= 0, `${name} does not name ${tool} after: ${lines[lineAt(cursor)]}`);
      cursor = at;
      const listed = (await server.client.listTools()).tools;
      for (const { name } of listed) tools.add(name);
      const fields: Any = listed.find(({ name }) => name === tool)?.inputSchema.properties ?? {};
      for (const [field, value] of Object.entries(input)) {
        const word = value === true ? field : fields[field]?.enum?.includes(value) ? value : undefined;
        if (!word || body.includes(`\`${word}\``) || body.includes(` ${word}\``)) continue;
        assert.match(lines[lineAt(at)]!, new RegExp(`\\b${word}\\b`), `${name} does not say to give ${word}`);
      }
      const reply = await server.tool(tool, input);
      sentByLine.set(lineAt(at), [...sentByLine.get(lineAt(at)) ?? [], tool, ...namesIn(input)]);
      for (const word of namesIn(reply)) received.add(word);
      return reply;
    },
    from(words) {
      cursor = body.indexOf(words);
      assert(cursor >= 0, `${name} does not say: ${words}`);
    },
    command(start) {
      const [written] = body.match(new RegExp(`(?<=(?:\`|^)kevin )${start}[^\`\\n]*`, "m")) ?? [];
      assert(written, `${name} has no command: kevin ${start}`);
      return written.split(" ");
    },
    finish(unplayed = []) {
      const sent = [...sentByLine.values()].flat();
      const missed = [...body.matchAll(NAME)].filter(({ 1: word, index }) => {
        if (unplayed.includes(word!) || existsSync(join(REPOSITORY, "skills", word!)) && !tools.has(word!)) {
          return false;
        }
        if (tools.has(word!)) return !sent.includes(word!);
        // A field that stands beside a call must be one of that call's, or of a reply.
        const near = sentByLine.get(lineAt(index)) ?? sent;
        return !word!.split(".").every((part) => near.includes(part) || received.has(part));
      });
      assert.deepEqual(missed.map(([, word]) => word), [], `${name} names these, and they were not played`);
    },
  };
}
