/** Has the first sessions of a new home begin the interview in the `init` skill. @module */
import { readIfText } from "../home/derived_files.ts";
import { fileInfo } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { DAY_MS } from "../home/time.ts";
import type { Briefing, StartingSession } from "../hosts/briefing.ts";
import { HOSTS } from "../hosts/mod.ts";
import { CANDIDATES } from "../sessions/handoff_choice.ts";
import { readHeader } from "../sessions/names.ts";
import { recentPaths } from "../sessions/recent.ts";

/** A user who lets this many sessions in the home pass, or this much time, does not want the interview. */
const MAX_SESSIONS = 3;
const MAX_AGE_MS = 14 * DAY_MS;

/** The paragraph of a new `USER.md` that says what belongs there. */
export const STARTER_ADVICE = /(?<!\s)\s*^Keep here only what matters.*`knowledge\/user\/`\./m;
/** The other lines that set-up writes there. */
const STARTER_LINE = /^\s*(?:$|# |- (?:Name|Time zone):)/;

function isNew(home: Home, now: Temporal.ZonedDateTime): boolean {
  const made = fileInfo(home, LAYOUT.user)?.mtime?.getTime() ?? 0;
  if (now.epochMilliseconds - made > MAX_AGE_MS) return false;
  const lines = readIfText(home, LAYOUT.user)?.replace(STARTER_ADVICE, "").split("\n");
  if (!lines?.every((line) => STARTER_LINE.test(line))) return false;
  // In a fresh clone of an old home, the files are new and the pages are not.
  if (readIfText(home, LAYOUT.catalogue)?.includes("[[")) return false;
  // A session's folder is named for its day, in whatever time zone.
  const firstFolder = `${LAYOUT.sessions}/${new Date(made - DAY_MS).toISOString().slice(0, 10)}`;
  const since = recentPaths(home, CANDIDATES).values().filter((path) => path > firstFolder).map((path) =>
    readHeader(home, path)
  )
    .filter((header) => header && !header.project && Date.parse(header.started) >= made - 1000);
  return since.drop(MAX_SESSIONS - 1).next().done === true;
}

/** Tells the model to begin the interview, and the user that it will. It reads the catalogue, so that comes first. */
export function interviewAtStart({ home, host, now }: StartingSession): Briefing {
  if (!isNew(home, now)) return {};
  return {
    banner: ["This home is new. Say hello, and your agent will ask a few questions about you and your goals."],
    context:
      "## This home is new\n\nYou know nothing of the user yet. In your first reply, without being asked, begin " +
      `the interview in Kevin's \`init\` skill (${HOSTS[host].skillPrefix}init): ask what they work on, their goals, ` +
      "how they like to be answered, and which repositories to link. If their first message asks for something, do " +
      "that first. If they decline, or did in an earlier session, drop it.",
  };
}
