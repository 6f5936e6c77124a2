/** The spellings of the search command. The skill, the hook and the allow rules are all made from these. @module */

/** The variable through which the hook tells a search which trace is its own. */
export const TICKET_VARIABLE = "KEVIN_TRACE";

/** What follows the program. `--user` keeps the search to the user's own settings, whatever is put after it. */
export const COMMAND_WORDS: readonly string[] = ["search", "--user", "--stdin"];

/** A command with a place for one JSON request. */
export interface Form {
  before: string;
  after: string;
  /** What the request cannot hold in this form. */
  forbidden?: RegExp;
}

/** A path in single quotes, for a POSIX shell. */
export function singleQuoted(path: string): string {
  return `'${path.replaceAll("'", "'\\''")}'`;
}

/** The forms of the command that runs `program`. */
export function forms(program: string): Record<"oneLine" | "hereDocument" | "powerShell", Form> {
  const words = COMMAND_WORDS.join(" ");
  const command = `${singleQuoted(program)} ${words}`;
  return {
    oneLine: { before: `${command} <<< '`, after: "'", forbidden: /['\n]/ },
    hereDocument: { before: `${command} <<'JSON'\n`, after: "\nJSON" },
    powerShell: {
      // Without the first line, PowerShell 5.1 sends `?` for all but ASCII.
      before: "$OutputEncoding = [System.Text.UTF8Encoding]::new($false)\n@'\n",
      after: `\n'@ | & '${program.replace(/['\u2018-\u201B]/g, "$&$&")}' ${words}`,
    },
  };
}

/** The rules for the single-quoted, quoted and bare spellings, which keep the search working where hooks are off. */
export function allowRules(program: string): string[] {
  const spellings = [
    singleQuoted(program),
    `"${program.replace(/["$`\\]/g, "\\$&")}"`,
    program.replace(/[^\p{L}\p{N}_@%+=:,./-]/gu, "\\$&"),
  ];
  return spellings.map((spelling) => `Bash(${spelling.replace(/[\\()]/g, "\\$&")} ${COMMAND_WORDS.join(" ")}:*)`);
}
