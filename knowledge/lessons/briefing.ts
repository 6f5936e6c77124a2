/** Chooses and formats the lessons for a new session's context. @module */
import { LAYOUT } from "../../home/layout.ts";
import { clip, counted, oneLine } from "../../home/text.ts";
import { MANIFESTS } from "../../hosts/mod.ts";
import { appliesTo, type Lesson, MAX_LESSON_LENGTH } from "./read.ts";

/** How many characters of a new session's context the lessons take, unless the pinned ones need more. */
export const BUDGET = 3500;
/** The characters that the newest lessons still get when pinned ones fill the budget. */
const MIN_UNPINNED = 1500;
/** How many characters of the host's limit are kept for the rest of the context. */
const RESERVED = 3000;
const MAX_PROJECTS_NAMED = 8;

/** The context limit of the host that has the least room. */
export const SMALLEST_CONTEXT: number = Math.min(...MANIFESTS.map(({ contextLimit }) => contextLimit));

const HEADING = "## Lessons\n\nStanding instructions from the user, pinned ones and then the newest first, each with " +
  "its id. Follow them; where two disagree, the newer one holds.\n";

function olderNotice(count: number): string {
  return `\n\n${counted(count, "older lesson")} left out, and still in force: \`recall\` with kind \`lesson\` ` +
    `searches them, and they are in ${LAYOUT.lessons}/.`;
}

function pinnedNotice(count: number): string {
  return `\n\n${
    counted(count, "pinned lesson")
  } did not fit. Read them with \`kevin lessons list --pinned\` before you act.`;
}

/** Tells a session in the home which projects have lessons of their own. */
function projectsNotice(lessons: Lesson[]): string {
  const names = [...new Set(lessons.flatMap(({ project }) => project?.split(", ") ?? []))];
  const named = names.slice(0, MAX_PROJECTS_NAMED).map((name) => clip(name, 40)).join(", ");
  return named &&
    `\n\nThese projects have lessons of their own: ${named}${
        names.length > MAX_PROJECTS_NAMED ? " and others" : ""
      }. ` +
      "Before you work on one, read them with `kevin lessons list --project <name>`.";
}

/** A lesson as one item of a list. */
export function lessonLine({ text, short_id, pinned, project }: Lesson): string {
  const marks = [short_id, pinned && "pinned", project && `for ${clip(project, 60)}`].filter(Boolean);
  return `- ${clip(oneLine(text), MAX_LESSON_LENGTH)} [${marks.join(", ")}]`;
}

/** Takes a project's lessons and the general ones in turn, so that neither kind crowds the other out. */
function inTurn(lessons: Lesson[]): Lesson[] {
  const kinds = [lessons.filter(({ project }) => project), lessons.filter(({ project }) => !project)];
  return lessons.flatMap((_, at) => kinds.flatMap((kind) => kind[at] ?? []));
}

/** How many older lessons of each project, or of none, were not read. */
export type OmittedLessons = { project?: string; count: number }[];

/** The lessons that one session starts with. */
export interface LessonBriefing {
  /** Markdown, or `""` when there is no lesson. */
  text: string;
  /** The lessons that `text` includes. */
  shown: Lesson[];
  /** For the user, when pinned lessons are left out. */
  warning?: string;
}

/**
 * The pinned lessons and the newest ones for a session in this project, or in the home. `lessons` are newest first, and
 * `contextLimit` is the host's.
 */
export function lessonBriefing(
  lessons: Lesson[],
  project: string | undefined,
  contextLimit: number,
  omitted: OmittedLessons = [],
): LessonBriefing {
  const own = lessons.filter((lesson) => appliesTo(lesson, project));
  const unread = omitted.reduce((sum, group) => sum + (appliesTo(group, project) ? group.count : 0), 0);
  const footer = project === undefined ? projectsNotice(lessons) : "";
  const [texts, lines] = [new Set<string>(), new Map<Lesson, string>()];
  let length = HEADING.length + olderNotice(own.length + unread).length + footer.length;
  /** Adds lessons while the text stays within `limit`, and returns how many are left out. */
  const add = (group: Lesson[], limit: number): number => {
    for (const [at, lesson] of group.entries()) {
      // Two clones may each have stored the same lesson.
      const line = texts.has(lesson.text) ? "" : `\n${lessonLine(lesson)}`;
      if (length + line.length > limit) return group.length - at;
      length += line.length;
      texts.add(lesson.text);
      lines.set(lesson, line);
    }
    return 0;
  };
  const most = contextLimit - RESERVED - pinnedNotice(own.length + unread).length;
  const [pins, others] = [own.filter(({ pinned }) => pinned), own.filter(({ pinned }) => !pinned)];
  const unshown = add(pins, most);
  const older = unread + add(inTurn(others), Math.min(most, Math.max(BUDGET, length + MIN_UNPINNED)));
  const shown = [...pins, ...others].filter((lesson) => lines.has(lesson));
  const rest = shown.map((lesson) => lines.get(lesson)).join("") + (unshown > 0 ? pinnedNotice(unshown) : "") +
    (older > 0 ? olderNotice(older) : "") +
    footer;
  const warning =
    `${counted(unshown, "pinned lesson")} did not fit in what this host gives a session, so the agent is ` +
    "told to read them first. Shorten some, or run `kevin lessons unpin <id>`.";
  const text = own.length > 0 ? HEADING + rest : rest && `## Lessons${rest}`;
  return { text, shown, warning: unshown > 0 ? warning : undefined };
}
