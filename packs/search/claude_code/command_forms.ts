/** The forms of the search command. The skill, the hook and the allow rules all derive from these. @module */

/** The variable that passes a search its ticket: the name of the file where the hook left its trace. */
export const TICKET_VARIABLE = "KEVIN_TRACE";

/** The command's arguments. `--user` stops it from using a home's settings, whatever flags are added. */
export const COMMAND_WORDS: readonly string[] = ["search", "--user", "--stdin"];

/** The text that goes before and after the JSON request in a command. */
export interface CommandForm {
  before: string;
  after: string;
  /** Matches the characters that a request cannot contain in this form. */
  forbidden?: RegExp;
}

/** A path in single quotes, for a POSIX shell. */
export function singleQuoted(path: string): string {
  return `'${path.replaceAll("'", "'\\''")}'`;
}

export function commandForms(program: string): Record<"oneLine" | "hereDocument" | "powerShell", CommandForm> {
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

/** Allow rules for the single-quoted, double-quoted and bare path, so that search works when hooks are off. */
export function allowRules(program: string): string[] {
  const spellings = [
    singleQuoted(program),
    `"${program.replace(/["$`\\]/g, "\\$&")}"`,
    program.replace(/[^\p{L}\p{N}_@%+=:,./-]/gu, "\\$&"),
  ];
  return spellings.map((spelling) => `Bash(${spelling.replace(/[\\()]/g, "\\$&")} ${COMMAND_WORDS.join(" ")}:*)`);
}
