/** Claude Code's part of the files that a home commits to git. @module */
import { IDENTITY_STACK, INDEXES, LAYOUT } from "../../home/layout.ts";
import type { DesiredItem } from "../wiring.ts";

const IMPORTS = [LAYOUT.manual, ...IDENTITY_STACK, ...INDEXES].map((path) => `@../${path}`).join("\n");

/** Claude Code loads the manual, the identity files and the indexes through the imports in this file. */
export const INSTRUCTIONS: DesiredItem = {
  kind: "template",
  path: ".claude/CLAUDE.md",
  whenFound: "append",
  text: `${IMPORTS}

## Memory in Claude Code

Auto-memory is off in this folder, and nothing goes in a \`CLAUDE.md\` or under \`~/.claude\`. Every correction, preference, project fact and reference belongs in \`knowledge/\`, where the other hosts find it too: corrections and preferences through Kevin's \`lesson\` tool, facts and references through \`capture\`.
`,
};

const PLACEHOLDERS_BESIDE =
  ".bash_profile .bashrc .gitconfig .gitmodules .idea .profile .ripgreprc .vscode .zprofile .zshrc".split(" ");
const PLACEHOLDERS_INSIDE =
  "agents commands hooks launch.json loop.md output-styles routines scheduled_tasks.json skills workflows"
    .split(" ").map((name) => `.claude/${name}`);

/** The names at which the sandbox mounts placeholders in the launch folder, if nothing is there. */
export const PLACEHOLDERS: string[] = [
  ...PLACEHOLDERS_BESIDE,
  ".mcp.json",
  LAYOUT.settings,
  LAYOUT.localSettings,
  ...PLACEHOLDERS_INSIDE,
];

/** Claude Code's lines in the home's `.gitignore`. */
export const IGNORE_LINES = `# Claude Code's sandbox mounts placeholders at these names, which \`git add\` cannot read
${PLACEHOLDERS_BESIDE.join("\n")}
*/**/.mcp.json
*/**/.claude/settings*.json
!/.state/base/.claude/settings.json
${PLACEHOLDERS_INSIDE.map((path) => `**/${path}`).join("\n")}
# Real folders of those names stay tracked
!**/.claude/*/
/.claude/worktrees/
`;
