/** How OpenCode ends the text of a skill that the user has called with a slash. Their own words follow it. */
const SKILL_ENDING =
  /\n\nBase directory for this skill: .*\/(.+)\nRelative paths in this skill \(.*\) are relative to this base directory\./;

/** A prompt as the user typed it, and the skill that it called, whose text OpenCode puts in its place. */
export function typedPrompt(text: string): { text: string; skill?: string } {
  const found = SKILL_ENDING.exec(text);
  if (!found) return { text };
  return { text: `/${found[1]} ${text.slice(found.index + found[0].length).trim()}`.trim(), skill: found[1] };
}
