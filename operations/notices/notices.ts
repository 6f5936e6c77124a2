/** Works out which reminders to show the user, and postpones them. @module */
import { readIfText } from "../../home/derived_files.ts";
import { ifAccessible } from "../../home/disk.ts";
import { locate, writeText } from "../../home/files.ts";
import { type Home, readMarker } from "../../home/home.ts";
import { FORMAT, LAYOUT } from "../../home/layout.ts";
import { readSyncState } from "../../home/sync_state.ts";
import { counted } from "../../home/text.ts";
import { compareVersions, VERSION } from "../../home/version.ts";
import { dayInFileName } from "../../home/written_date.ts";
import { type Notice, NOTICE_SKILLS, type NoticeSkill } from "./notice.ts";

/** How many days a home may go without a sync. */
const SYNC_DAYS = 3;

function upgradeNeeded(home: Home): string | undefined {
  const marker = readMarker(home.root);
  if (!marker) return undefined;
  if (compareVersions(marker.version, VERSION) < 0) {
    return `Upgrade needed: this home is older than Kevin ${VERSION}.`;
  }
  return marker.format < FORMAT ? "Upgrade needed: this home is in an older format." : undefined;
}

/** Whether any session, note or lesson is dated this day or earlier, going by its file name. */
function hasMaterialUpTo(home: Home, day: string): boolean {
  return [LAYOUT.sessions, LAYOUT.inbox, LAYOUT.lessons].some((folder) => {
    const found = ifAccessible(() => Deno.readDirSync(locate(home, folder, "read"))) ?? [];
    return Iterator.from(found).some(({ name }) => name.slice(0, day.length) <= day && dayInFileName(name));
  });
}

function syncOverdue(home: Home, now: Temporal.ZonedDateTime): string | undefined {
  const { running, completed } = readSyncState(home);
  if (running) return `Sync is unfinished, at step ${running.number} of ${running.total} (${running.step}).`;
  const today = now.toPlainDate();
  if (!completed) {
    const isOverdue = hasMaterialUpTo(home, today.subtract({ days: SYNC_DAYS }).toString());
    return isOverdue ? "Sync is overdue: it has not run on this machine." : undefined;
  }
  const last = Temporal.Instant.fromEpochMilliseconds(Date.parse(completed)).toZonedDateTimeISO(now.timeZoneId);
  const { days } = today.since(last.toPlainDate());
  return days >= SYNC_DAYS ? `Sync is overdue: it last ran ${counted(days, "day")} ago.` : undefined;
}

const CHECKS: Record<NoticeSkill, (home: Home, now: Temporal.ZonedDateTime) => string | undefined> = {
  upgrade: upgradeNeeded,
  sync: syncOverdue,
};

/** The file that holds the day on which a notice was last postponed. */
function postponedPath(skill: NoticeSkill): string {
  return `${LAYOUT.local}/postponed/${skill}`;
}

/** The notices that apply now and were not postponed today, most urgent first. `now` is in the user's time zone. */
export function currentNotices(
  home: Home,
  now: Temporal.ZonedDateTime,
  among: readonly NoticeSkill[] = NOTICE_SKILLS,
): Notice[] {
  return among.flatMap((skill) => {
    const text = CHECKS[skill](home, now);
    return text && readIfText(home, postponedPath(skill))?.trim() !== now.toPlainDate().toString()
      ? { skill, text }
      : [];
  });
}

/** Hides a notice on this machine until the user's next midnight. */
export function postponeNotice(home: Home, skill: NoticeSkill, now: Temporal.ZonedDateTime): void {
  writeText(home, postponedPath(skill), `${now.toPlainDate()}\n`);
}
