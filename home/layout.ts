/** The version of the home's format that this Kevin reads and writes. */
export const FORMAT = 1;

/** Where things are in a home, relative to its root. */
export const LAYOUT = {
  manual: "AGENTS.md",
  soul: "SOUL.md",
  identity: "IDENTITY.md",
  user: "USER.md",
  settings: ".claude/settings.json",
  localSettings: ".claude/settings.local.json",
  knowledge: "knowledge",
  catalogue: "knowledge/index.md",
  memory: "knowledge/memory/index.md",
  sessions: "knowledge/raw/sessions",
  inbox: "knowledge/raw/inbox",
  lessons: "knowledge/raw/lessons",
  projects: "projects",
  taskSummary: "projects/TASKS.md",
  reports: "reports",
  reportIndex: "reports/index.md",
  /** The saved copy of the dashboard. */
  dashboard: "reports/dashboard.html",
  marker: ".state/home.json",
  /** What the reconciler last applied to committed files. */
  base: ".state/base",
  /** What the reconciler last applied to this machine's files. Ignored by git. */
  applied: ".state/applied",
  /** Kevin's records that cannot be derived and travel with the home. Committed, one file a record. */
  records: ".state/records",
  /** The records of all that the user has had Kevin forget. */
  forgotten: ".state/records/forgotten",
  /** The turns of each forgotten session, by id, so that no capture stores them again. */
  forgottenSessions: ".state/records/forgotten/sessions",
  /** One record for each spelling of a string that the user has had Kevin forget. */
  forgottenStrings: ".state/records/forgotten/strings",
  /** One record for each such string, which matches it in any spelling. */
  forgottenBlocks: ".state/records/forgotten/blocks",
  /** What merges have decided, for the next briefing on every machine. */
  mergeNotices: ".state/records/merges",
  /** Kevin's records that cannot be derived and stay on this machine. Ignored by git. */
  local: ".state/local",
  wiring: ".state/local/wiring.json",
  /** An empty file, dated when Kevin last added restrictions to the wiring by itself. */
  tightened: ".state/local/tightened",
  spellings: ".state/local/spellings.json",
  /** Derived files, safe to delete at any time. Ignored by git. */
  cache: ".state/cache",
  /** What each session has been given from memory. The prompt hook may write nowhere else. */
  given: ".state/cache/given",
  /** Hook failures and guard refusals. Ignored by git. */
  logs: ".state/logs",
  secrets: ".state/secrets",
  keys: ".state/secrets/.env",
  account: ".state/secrets/.env.claude.json",
  /** This file shows that the secret store is visible. Claude Code's sandbox shows an empty folder instead. */
  sentinel: ".state/secrets/README",
} as const;

/** The folders that the user and the agent write in. */
export const CONTENT_FOLDERS: readonly string[] = [LAYOUT.knowledge, LAYOUT.projects, LAYOUT.reports];

/** The folders in which Kevin's own code keeps state. */
export const STATE_FOLDERS: readonly string[] = [LAYOUT.records, LAYOUT.local, LAYOUT.cache, LAYOUT.logs];

/** The paths that decide how the agent is confined, besides the hosts' wiring folders. */
export const OWN_POLICY_PATHS: readonly string[] = [".mcp.json", ".state", ".git/hooks", ".git/config"];

/** The files that describe the agent and the user, in the order that the agent reads them. */
export const IDENTITY_STACK: readonly string[] = [LAYOUT.soul, LAYOUT.identity, LAYOUT.user];

/** The three indexes that every session loads. */
export const INDEXES: readonly string[] = [LAYOUT.catalogue, LAYOUT.memory, LAYOUT.taskSummary];

/** Whether Kevin makes this file from the others. Git ignores those. */
export function isDerived(path: string): boolean {
  return ([LAYOUT.catalogue, LAYOUT.taskSummary, LAYOUT.reportIndex, LAYOUT.dashboard] as string[]).includes(path);
}
