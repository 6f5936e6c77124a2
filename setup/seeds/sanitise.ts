/** Removes from a seed's text whatever a host would act on by itself: grants, hooks, commands and imports. @module */
import { basename, dirname } from "path";
import { formatMarkdown, FrontmatterError, type Markdown, parseMarkdown } from "../../home/frontmatter.ts";
import { LAYOUT } from "../../home/layout.ts";
import { clip, oneLine, withoutImports } from "../../home/text.ts";
import { MANIFESTS } from "../../hosts/mod.ts";

/** The frontmatter fields of a skill that neither grant nor run anything. */
const SAFE_FIELDS = ["name", "description", "license", "argument-hint", "disable-model-invocation", "user-invocable"];

/** Matches frontmatter that every parser reads as only those fields. Any other frontmatter is rewritten. */
const PLAIN_FRONTMATTER = new RegExp(
  `^---\\r?\\n(?:(?:${SAFE_FIELDS.join("|")}): [^\\p{Cc}\\u2028\\u2029]*\\r?\\n)+---\\r?\\n`,
  "u",
);

/** Matches the `!` that makes Claude Code run a command when it loads a skill. */
const INLINE_COMMAND = /(?<=^|\s)!(?=`)|(?<=```)!+/g;

/**
 * Matches the `@` of a path that may lead outside the home. When it loads a skill, Claude Code attaches such a file
 * without asking, unless a rule denies it. Other `@` words must stay, as in a command with `@scope/package`.
 */
const OUTSIDE_MENTION = /@(?=[~/"]|\S{0,4096}?(?:\.\.|\$))/g;

/** The names of the files that a host loads as instructions, in which `@path` may import another file. */
const INSTRUCTION_FILES = [
  LAYOUT.soul,
  LAYOUT.identity,
  ...MANIFESTS.flatMap(({ instructionFiles }) => instructionFiles),
]
  .map((name) => name.toLowerCase());

/** A file's safe text, which is absent if the file must be left out, and a description of each change. */
interface Sanitised {
  text?: string;
  changes: string[];
}

/**
 * Parses a skill. Claude Code accepts `description: Use when: asked` and `argument-hint: [a] [b]`, though they are not
 * valid YAML, so a second attempt quotes such values.
 */
function readSkill(text: string, path: string): Markdown | undefined {
  const quoted = text.replace(
    /^[^]*?\n---/,
    (head) => head.replace(/^([\w-]+): (.*[:\]] .*)$/gm, (_, key, value) => `${key}: ${JSON.stringify(value)}`),
  );
  for (const version of [text, quoted]) {
    try {
      return parseMarkdown(version, path);
    } catch (error) {
      if (!(error instanceof FrontmatterError)) throw error;
    }
  }
}

function withSafeFields({ fields, body }: Markdown, name: string): string {
  const plain = (value: unknown): unknown =>
    typeof value === "boolean" ? value : oneLine(typeof value === "string" ? value : JSON.stringify(value));
  const kept = SAFE_FIELDS.filter((key) => (fields[key] ?? null) !== null).map((key) => [key, plain(fields[key])]);
  return formatMarkdown({ fields: { ...Object.fromEntries(kept), name }, body });
}

function sanitiseSkill(path: string, given: string): Sanitised {
  const skill = readSkill(given, path);
  if (!skill) return { changes: ["it was left out, as its frontmatter is not valid YAML"] };
  // The name is set to the folder's, so that a skill cannot take another skill's name.
  const name = basename(dirname(path));
  const isPlain = PLAIN_FRONTMATTER.test(given) && (skill.fields.name ?? name) === name;
  const text = isPlain ? given : withSafeFields(skill, name);
  const safe = text.replace(INLINE_COMMAND, (_, at) => text[at - 1] === "`" ? "" : "! ");
  const withoutMentions = safe.replace(
    OUTSIDE_MENTION,
    (sign, at) => /[\w\u200B]/.test(safe.charAt(at - 1)) ? sign : withoutImports(sign),
  );
  const dropped = Object.keys(skill.fields).filter((key) => !SAFE_FIELDS.includes(key));
  const changes = [
    ...dropped.length > 0 ? [`its frontmatter lost ${clip(oneLine(dropped.join(", ")), 100)}`] : [],
    ...safe === text ? [] : ["its inline commands no longer run by themselves"],
    ...withoutMentions === safe ? [] : ["its @ mentions attach no files from outside the home"],
  ];
  return { text: withoutMentions, changes };
}

/** Rewrites a seed's file so that it cannot loosen the policy. */
export function sanitise(path: string, text: string): Sanitised {
  if (/^skills\/.*\/agents\/openai\.ya?ml$/i.test(path)) {
    return { changes: ["it was left out, as it can ask Codex for MCP servers"] };
  }
  if (/^skills\/.*\/SKILL\.md$/i.test(path)) return sanitiseSkill(path, text);
  const safe = INSTRUCTION_FILES.includes(basename(path).toLowerCase()) ? withoutImports(text) : text;
  return { text: safe, changes: safe === text ? [] : ["its @ mentions import no files"] };
}
