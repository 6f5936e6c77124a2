/** Takes out of a seed's text whatever a host would act on by itself: grants, hooks, commands and imports. @module */
import { basename, dirname } from "path";
import { formatMarkdown, FrontmatterError, type Markdown, parseMarkdown } from "../../home/frontmatter.ts";
import { LAYOUT } from "../../home/layout.ts";
import { clip, oneLine, withoutImports } from "../../home/text.ts";
import { MANIFESTS } from "../../hosts/mod.ts";

/** The fields of a skill that grant and run nothing. */
const INERT_FIELDS = ["name", "description", "license", "argument-hint", "disable-model-invocation", "user-invocable"];

/** Frontmatter that no parser can read as anything but those fields. Any other is written afresh. */
const PLAIN_FRONTMATTER = new RegExp(
  `^---\\r?\\n(?:(?:${INERT_FIELDS.join("|")}): [^\\p{Cc}\\u2028\\u2029]*\\r?\\n)+---\\r?\\n`,
  "u",
);

/** Claude Code runs the command after these as it loads a skill. */
const INLINE_COMMAND = /(?<=^|\s)!(?=`)|(?<=```)!+/g;

/**
 * As it loads a skill, Claude Code attaches each `@path` that no rule denies, unasked, from outside the home too.
 * Other `@` words stay as they are, since `@scope/package` must still work in a command.
 */
const OUTSIDE_MENTION = /@(?=[~/"]|\S{0,4096}?(?:\.\.|\$))/g;

/** The names of the files that a host loads as instructions, in which `@path` may import another file. */
const INSTRUCTION_FILES = [
  LAYOUT.soul,
  LAYOUT.identity,
  ...MANIFESTS.flatMap(({ instructionFiles }) => instructionFiles),
]
  .map((name) => name.toLowerCase());

/** A file as it may be written, or with no text when it may not, and what was changed. */
export interface Defused {
  text?: string;
  changes: string[];
}

/** Claude Code takes `description: Use when: asked` and `argument-hint: [a] [b]`, which YAML does not. */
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

function withInertFields({ fields, body }: Markdown, name: string): string {
  const plain = (value: unknown): unknown =>
    typeof value === "boolean" ? value : oneLine(typeof value === "string" ? value : JSON.stringify(value));
  const kept = INERT_FIELDS.filter((key) => (fields[key] ?? null) !== null).map((key) => [key, plain(fields[key])]);
  return formatMarkdown({ fields: { ...Object.fromEntries(kept), name }, body });
}

function defuseSkill(path: string, given: string): Defused {
  const skill = readSkill(given, path);
  if (!skill) return { changes: ["it was left out, as its frontmatter is not valid YAML"] };
  // The name is the folder's, so that a skill cannot answer in place of another.
  const name = basename(dirname(path));
  const isPlain = PLAIN_FRONTMATTER.test(given) && (skill.fields.name ?? name) === name;
  const text = isPlain ? given : withInertFields(skill, name);
  const inert = text.replace(INLINE_COMMAND, (_, at) => text[at - 1] === "`" ? "" : "! ");
  const detached = inert.replace(
    OUTSIDE_MENTION,
    (sign, at) => /[\w\u200B]/.test(inert.charAt(at - 1)) ? sign : withoutImports(sign),
  );
  const dropped = Object.keys(skill.fields).filter((key) => !INERT_FIELDS.includes(key));
  const changes = [
    ...dropped.length > 0 ? [`its frontmatter lost ${clip(oneLine(dropped.join(", ")), 100)}`] : [],
    ...inert === text ? [] : ["its inline commands no longer run by themselves"],
    ...detached === inert ? [] : ["its @ mentions attach no files from outside the home"],
  ];
  return { text: detached, changes };
}

/** A seed's file, made unable to loosen the policy. */
export function defuse(path: string, text: string): Defused {
  if (/^skills\/.*\/agents\/openai\.ya?ml$/i.test(path)) {
    return { changes: ["it was left out, as it can ask Codex for MCP servers"] };
  }
  if (/^skills\/.*\/SKILL\.md$/i.test(path)) return defuseSkill(path, text);
  const inert = INSTRUCTION_FILES.includes(basename(path).toLowerCase()) ? withoutImports(text) : text;
  return { text: inert, changes: inert === text ? [] : ["its @ mentions import no files"] };
}
