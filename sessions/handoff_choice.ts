/** Chooses the sessions that a new one is told about, by their substance and project as well as their date. @module */
import { utf8Bytes } from "../home/byte_budget.ts";
import { cachePerFile } from "../home/file_cache.ts";
import { fingerprint } from "../home/fingerprint.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { DAY_MS } from "../home/time.ts";
import { changesFiles } from "./format.ts";
import { readSessionTail } from "./read.ts";
import { endedAt, projectsOf, type Session, type Turn, withoutUndone } from "./session.ts";

/** How many of the newest sessions are considered. */
export const CANDIDATES = 40;

const SHOWN = 3;
/** A session's score halves in this time. */
const HALF_LIFE_MS = 3 * DAY_MS;
/** Once a project has a place, its other sessions score this share, so that a second project gets one too. */
const SAME_PROJECT = 0.6;

/** What the choice needs to know of a session. It is cached, so its names are fingerprints. */
interface Summary {
  id: string;
  project: string;
  ended: number;
  /** About how many bytes of it are worth knowing. It is 0 for a slight session, and -1 when there are no turns. */
  substance: number;
}

type Candidate = Summary & { path: string };

function changedFiles({ work }: Turn): boolean {
  return work.some(changesFiles);
}

/** Whether a session was only a greeting, a test or a quick question, and changed nothing. */
function isSlight(turns: Turn[]): boolean {
  const isSmallTalk = ({ text }: Turn): boolean =>
    utf8Bytes(text) < 24 || (text.length < 100 && /[?？]\s*$/.test(text));
  const prompts = turns.filter(({ role }) => role === "user");
  const length = turns.reduce((sum, { text }) => sum + text.length, 0);
  return length < 600 && prompts.length <= 3 && prompts.every(isSmallTalk) && !turns.some(changedFiles);
}

/** The user's words count in full and a reply for a tenth, since a long answer to a passing question decides nothing. */
function substanceOf(turns: Turn[]): number {
  if (isSlight(turns)) return 0;
  return turns.reduce((sum, turn) => {
    const size = Math.min(utf8Bytes(turn.text), 1500);
    const words = turn.role === "user" ? 40 + Math.min(size, 400) : size / 10;
    return sum + words + (changedFiles(turn) ? 400 : turn.work.length > 0 ? 60 : 0);
  }, 0);
}

function readEnding(home: Home, path: string): Session | undefined {
  const stored = readSessionTail(home, path);
  const session = stored && withoutUndone(stored);
  return session?.turns.length ? session : undefined;
}

function summarise(session: Session | undefined): Summary {
  if (!session) return { id: "", project: "", ended: 0, substance: -1 };
  const project = projectsOf(session)[0];
  return {
    id: fingerprint(session.id),
    project: project ? fingerprint(project) : "",
    ended: Date.parse(endedAt(session)),
    substance: substanceOf(session.turns),
  };
}

/** The summaries of these files. Only those that have changed since the last start are opened. */
async function candidatesAt(home: Home, paths: string[], project: string | undefined): Promise<Candidate[]> {
  const cache = `${LAYOUT.cache}/sessions/summaries${project ? `-${fingerprint(project)}` : ""}.json`;
  const summaries = await cachePerFile(home, cache, paths, (path) => summarise(readEnding(home, path)));
  return [...summaries].map(([path, summary]) => ({ ...summary, path })).filter(({ substance }) => substance >= 0);
}

/** The newest of these, then those with the best scores. They are given and returned newest first. */
function best(candidates: Candidate[]): Candidate[] {
  const chosen = candidates.slice(0, 1);
  const score = ({ substance, ended, project }: Candidate): number =>
    Math.log1p(substance / 150) * 0.5 ** ((chosen[0]!.ended - ended) / HALF_LIFE_MS) *
    (project && chosen.some((other) => other.project === project) ? SAME_PROJECT : 1);
  while (chosen.length < Math.min(SHOWN, candidates.length)) {
    chosen.push(candidates.filter((one) => !chosen.includes(one)).reduce((a, b) => score(b) > score(a) ? b : a));
  }
  return candidates.filter((one) => chosen.includes(one));
}

/**
 * The sessions to hand over, from the files at `paths`. Slight ones come last, and only in places that are left over.
 * `resumed` is the id of a session that the model already has.
 */
export async function chooseForHandoff(
  home: Home,
  paths: string[],
  { project, resumed }: { project?: string; resumed?: string },
): Promise<Session[]> {
  const newestFirst = (await candidatesAt(home, paths, project)).sort((a, b) => b.ended - a.ended);
  const resumedId = resumed && fingerprint(resumed);
  const distinct = [...Map.groupBy(newestFirst, ({ id }) => id)].flatMap(([id, [first]]) =>
    id === resumedId ? [] : [first!]
  );
  const chosen = [
    ...best(distinct.filter(({ substance }) => substance > 0)),
    ...distinct.filter(({ substance }) => substance === 0),
  ];
  return chosen.slice(0, SHOWN).flatMap(({ path }) => readEnding(home, path) ?? []);
}
