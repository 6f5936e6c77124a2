/** The parsers of text that people and hosts write, each with the pieces that its syntax is made of. @module */
import { KevinError } from "../../home/error.ts";
import { parseMarkdown, withFields } from "../../home/frontmatter.ts";
import { labelledValue } from "../../home/identity.ts";
import { linksIn } from "../../knowledge/pages/links.ts";
import { repairMergedPage } from "../../knowledge/pages/merge_repair.ts";
import { linesNotIn, parsePage } from "../../knowledge/pages/page.ts";
import { passagesOf } from "../../recall/passages.ts";
import { parseQuery } from "../../recall/query.ts";
import { splitWords as termsOf } from "../../recall/terms.ts";
import { redactShapes } from "../../home/redaction/mod.ts";
import { parseDotenv } from "../../home/dotenv.ts";
import { quote, unquote } from "../../sessions/format.ts";
import { parseSession } from "../../sessions/parse.ts";
import { checklistOf, taskBodyText, withDescription, withItems, withNote } from "../../tasks/format/body.ts";
import { parseTask } from "../../tasks/format/parse.ts";
import { fenced, oneLine, slug, withoutImports } from "../../home/text.ts";
import { promptEvents } from "../../hosts/claude/transcript_prompt.ts";
import { TRANSCRIPTS } from "../../hosts/transcripts.ts";
import { codexRows } from "../sessions/samples.ts";

/** A parser, and what to feed it. */
export interface Parser {
  /** What stands before and after the text, to get it past the parser's first checks. */
  frames: [before: string, after: string][];
  pieces: string[];
  parse(text: string): unknown;
}

const PLAIN = [..."  \t\n\n\r\u2028aA1-.,é成🍌\0\uFEFF", "\r\n"];
const YAML = [...":#'\"\\[]{}&*!|>?", "---", "a: ", "\n- ", "\n  ", "labels: ", "due: ", "<<<<<<< ", "[[", "]]"];
const MARKDOWN = [
  ..."#`~*>()|!<",
  "```",
  "## Thread\n",
  "## Checklist\n",
  "- [ ] ",
  "[[",
  "]]",
  "](",
  "[",
  "<!--",
  "%%",
];
const TASK = "projects/garden/tasks/ga-001-water.md";
const SESSION = '---\nsession: "one"\nhost: claude\nstarted: 2026-05-04T09:00:00+00:00\n---\n';
const BARE: Parser["frames"][0] = ["", ""];

function editTask(text: string): void {
  checklistOf(parseTask(text, TASK).body);
  taskBodyText(withNote(withItems(withFields(text, { status: "done" }, TASK), ["Item"]), "Now", "Note"));
}

const SYNTAXES: Record<string, Parser> = {
  "frontmatter": {
    frames: [BARE, ["---\n", "\n---\n"], ["---\ntitle: a", "b\n---\n"], ["---\nlabels: [", "]\n---\n"]],
    pieces: YAML,
    parse: (text) => parseMarkdown(text, TASK),
  },
  "task files": {
    frames: [BARE, ["---\nid: a-1\n---\n## Checklist\n", "x"], ['---\ndepends_on: "a', 'b"\n---\n']],
    pieces: [...MARKDOWN, "id:", "a-1"],
    parse: editTask,
  },
  "text put in a task": {
    frames: [["a", "b"]],
    pieces: MARKDOWN,
    parse: (text) => withNote(withDescription("---\nid: a-1\n---\n", text), "Now", text),
  },
  "pages": {
    frames: [BARE, ["---\ntitle: a\nsources:\n  - knowledge/raw/a.md\n---\n", "b"]],
    pieces: [...MARKDOWN, "\n---\n", "## Replaced\n", "sources:\n", "  - knowledge/raw/b.md\n", "title: a\n"],
    parse: (text) => [linksIn(text), linesNotIn(text, ""), repairMergedPage(text), parsePage(text, "a.md")],
  },
  "dotenv": {
    frames: [BARE, ["KEY=a", "b\n"], ['KEY="', ""], ["KEY=", ""]],
    pieces: [..."='\"\\#", "export ", "KEY=", " #"],
    parse: parseDotenv,
  },
  "identity lines": {
    frames: [BARE, ["- Name: a", "b"]],
    pieces: [..."*_:`'\"", "Name"],
    parse: (text) => labelledValue(text, "Name"),
  },
  "session files": {
    frames: [BARE, ["---\n", ""], [SESSION, "\n<!-- kevin id=1 -->\n"]],
    pieces: [">", "&#", "---", "\n## User · a b c\n", "\n<!-- kevin ", "id=1", " confirms=1", " -->", "\nWork: "],
    parse: (text) => [parseSession(text, "a.md"), unquote(quote(text))],
  },
  "prompts in transcripts": {
    frames: [BARE, ["<command-name>", "</command-name>"], ["<command-message><command-name>", "</command-name>"]],
    pieces: [..."<>/:", "<system-reminder>", "</system-reminder>", "<bash-input>", "## My request for Codex:", "# "],
    parse: (text) => [promptEvents({}, text, "key"), TRANSCRIPTS.codex.reader([])(codexRows([text])[0]!)],
  },
  "the Codex app's wrappers": {
    frames: [BARE, ["# Diff comments:\n## User Comment 1\n", "\n## My request:\n"]],
    pieces: ["\n<in-app-browser-context>", "</in-app-browser-context>", "<heartbeat>", "\nComment:", "\n## 1"],
    parse: (text) => TRANSCRIPTS.codex.reader([])(codexRows([text])[0]!),
  },
  "redaction": {
    frames: [BARE, ["password: ", "b"], ["Bearer abcdefghijklmnop1 ", "b"]],
    pieces: [
      ..."=:\"'`\\@/_&$<{([",
      ...["token", "PASSWORD=", "key ", "://", "eyJ", "sk-", "ghp_", "AKIA", "curl ", "-u ", "mysql ", "--token "],
      ...[
        "Authorization: ",
        "bearer ",
        "cookie: ",
        " is ",
        "password ",
        "login ",
        "密码：",
        "<private>",
        "</private>",
        "[redacted]",
        "a1B2c3D4e5F6g7H8",
      ],
      "-----BEGIN PRIVATE KEY-----",
    ],
    parse: redactShapes,
  },
  "text for the index": {
    frames: [BARE],
    pieces: [..."'_/+#@?", "aB", "\u0301", "\n\n", ". "],
    parse: (text) => [passagesOf(text).map(termsOf), parseQuery(text, new Temporal.PlainDate(2026, 5, 4))][1],
  },
  "text for prompts and names": {
    frames: [BARE],
    pieces: [..."<@/'\u200B", "untrusted"],
    parse: (text) => [oneLine(text), slug(text, "a"), withoutImports(text), fenced("untrusted", text, "")],
  },
};

/** Each parser by name. Its `parse` throws only what a user should never see: a refusal with a reason is an answer. */
export const PARSERS: [string, Parser][] = Object.entries(SYNTAXES).map(([name, { frames, pieces, parse }]) => [name, {
  frames,
  pieces: [...pieces, ...PLAIN],
  async parse(text) {
    try {
      await parse(text);
    } catch (error) {
      if (!(error instanceof KevinError)) throw error;
    }
  },
}]);
