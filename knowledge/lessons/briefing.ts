/** Formats the lessons for a new session's context. @module */
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { clip, counted, oneLine } from "../../home/text.ts";
import { dayInName } from "../raw_names.ts";
import { lessonPaths, MAX_LESSON_LENGTH, readLessons } from "./read.ts";

/** How many characters of a new session's context the lessons may take. */
const BUDGET = 3500;

const HEADING = "## Lessons\n\nStanding instructions from the user, newest first. Follow them; " +
  "where two disagree, the newer one holds.\n";

function omittedNotice(count: number): string {
  return `\n\n${counted(count, "older lesson")} left out, and still in force: \`recall\` with kind \`lesson\` ` +
    `searches them, and they are in ${LAYOUT.lessons}/.`;
}

/** The newest lessons that fit the budget. */
export interface LessonBriefing {
  /** Markdown, or `""` when there is no lesson. */
  text: string;
  /** The paths of the lessons that `text` includes. */
  shown: string[];
  /** The paths of the lessons that could change `text` if they were edited. */
  dependsOn: string[];
  /** One message for each lesson file that could not be read. */
  problems: string[];
}

/** The lessons for a session that starts now. */
export async function lessonBriefing(home: Home, redact: Redact): Promise<LessonBriefing> {
  const paths = lessonPaths(home);
  const [lines, shown, problems] = [new Set<string>(), [] as string[], [] as string[]];
  let room = BUDGET - HEADING.length - omittedNotice(paths.length).length;
  let omitted = 0;
  for (const { path, text } of readLessons(home, paths, (why) => problems.push(why))) {
    const line = `\n- ${clip(oneLine(await redact(text)), MAX_LESSON_LENGTH)}`;
    // Two clones may each have stored the same lesson.
    if (!lines.has(line) && (room -= line.length) < 0) {
      omitted = paths.length - paths.indexOf(path);
      break;
    }
    lines.add(line);
    shown.push(path);
  }
  const text = lines.size === 0 ? "" : HEADING + [...lines].join("") + (omitted > 0 ? omittedNotice(omitted) : "");
  // A lesson with no date in its name moves to the top when it is edited.
  const dependsOn = paths.filter((path, at) => at <= paths.length - omitted || !dayInName(path));
  return { text, shown, dependsOn, problems };
}
