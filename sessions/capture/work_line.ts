/** Summarises the work between two turns in one line, with no tool's output but a subagent's report. @module */
import type { Redact } from "../../home/redaction/mod.ts";
import { clip, oneLine } from "../../home/text.ts";
import { REPORT_PREFIX } from "../format.ts";
import type { WorkStep } from "./drafts.ts";

const GROUPS: [label: string, kind: WorkStep["kind"], maxItems: number][] = [
  ["skill", "skill", 4],
  ["changed", "changed", 20],
  ["user ran", "typed", 8],
  ["ran", "ran", 8],
  ["used", "used", 8],
];
const MAX_FAILURES = 8;
const MAX_SUBJECT_LENGTH = 160;
const MAX_REPORT_LENGTH = 32_000;

async function formatGroup(
  label: string,
  steps: WorkStep[],
  maxItems: number,
  cwd: string,
  redact: Redact,
): Promise<string[]> {
  const subjects = [
    ...new Set(steps.map(({ kind, subject }) => {
      return kind === "changed" && cwd && subject.startsWith(`${cwd}/`) ? subject.slice(cwd.length + 1) : subject;
    })),
  ].filter((subject) => /\S/.test(subject));
  const shown: string[] = [];
  for (const subject of subjects.slice(0, maxItems)) {
    const [first = "", more] = (await redact(subject)).trim().split("\n", 2);
    shown.push(
      `\`${clip(oneLine(more === undefined ? first : `${first} …`), MAX_SUBJECT_LENGTH).replaceAll("`", "'")}\``,
    );
  }
  const rest = subjects.length > maxItems ? ` and ${subjects.length - maxItems} more` : "";
  return shown.length > 0 ? [`${label} ${shown.join(", ")}${rest}`] : [];
}

/** Builds a line such as: changed `a.md`; ran `ls`; failed `npm test`. Paths under `cwd` are made relative to it. */
export async function workLine(steps: WorkStep[], cwd: string, redact: Redact): Promise<string> {
  // A report is always the only step of its line.
  if (steps[0]?.kind === "report") {
    return REPORT_PREFIX + clip(oneLine(await redact(steps[0].subject)), MAX_REPORT_LENGTH);
  }
  const parts = steps.filter(({ kind }) => kind === "verdict").map(({ subject }) => `the user ${subject} the plan`);
  for (const [label, kind, maxItems] of GROUPS) {
    parts.push(
      ...await formatGroup(label, steps.filter((step) => step.kind === kind && !step.hasFailed), maxItems, cwd, redact),
    );
  }
  parts.push(...await formatGroup("failed", steps.filter((step) => step.hasFailed), MAX_FAILURES, cwd, redact));
  return parts.join("; ");
}

/** The name of the skill (as `/name`) or the tool of Kevin's that a step used. A `kevin` command counts as its tool. */
export function toolOrSkillName({ kind, subject, isOwn }: WorkStep): string | undefined {
  if (kind === "skill") return `/${subject}`;
  if (isOwn) return subject;
  const command = kind === "ran" &&
    /(?:^|[;&|]) ?(?:[\w./~-]{0,200}\/)?kevin (recall|sessions show|compile next)\b/.exec(subject);
  return command ? command[1]!.replace("sessions show", "session_get").replace(" ", "_") : undefined;
}

/** Kevin's tools and the skills that these steps used, joined by commas. */
export function usesOf(steps: WorkStep[]): string {
  const names = steps.filter(({ hasFailed }) => !hasFailed).map((step) => toolOrSkillName(step) ?? "");
  return [...new Set(names)].filter((name) => /^\/?[a-z][a-z_-]{0,63}$/.test(name)).join(",");
}
