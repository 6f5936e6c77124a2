/** The one line that stands for the work between two turns. It holds no tool's output. @module */
import type { Redact } from "../../home/redaction/mod.ts";
import { clip, oneLine } from "../../home/text.ts";
import type { Step } from "./drafts.ts";

const GROUPS: [label: string, kind: Step["kind"], most: number][] = [
  ["skill", "skill", 4],
  ["changed", "changed", 20],
  ["user ran", "typed", 8],
  ["ran", "ran", 8],
  ["used", "used", 8],
];
const MOST_FAILURES = 8;
const MAX_SUBJECT = 160;

async function listed(label: string, steps: Step[], most: number, cwd: string, redact: Redact): Promise<string[]> {
  const subjects = [
    ...new Set(steps.map(({ kind, subject }) => {
      return kind === "changed" && cwd && subject.startsWith(`${cwd}/`) ? subject.slice(cwd.length + 1) : subject;
    })),
  ].filter((subject) => /\S/.test(subject));
  const shown: string[] = [];
  for (const subject of subjects.slice(0, most)) {
    const [first = "", more] = (await redact(subject)).trim().split("\n", 2);
    shown.push(`\`${clip(oneLine(more === undefined ? first : `${first} …`), MAX_SUBJECT).replaceAll("`", "'")}\``);
  }
  const rest = subjects.length > most ? ` and ${subjects.length - most} more` : "";
  return shown.length > 0 ? [`${label} ${shown.join(", ")}${rest}`] : [];
}

/** Such as: changed `a.md`; ran `ls`; failed `npm test`. Files under `cwd` are named from there. */
export async function workLine(steps: Step[], cwd: string, redact: Redact): Promise<string> {
  const parts: string[] = [];
  for (const [label, kind, most] of GROUPS) {
    parts.push(
      ...await listed(label, steps.filter((step) => step.kind === kind && !step.hasFailed), most, cwd, redact),
    );
  }
  parts.push(...await listed("failed", steps.filter((step) => step.hasFailed), MOST_FAILURES, cwd, redact));
  return parts.join("; ");
}

function ownName({ kind, subject, isOwn }: Step): string | undefined {
  if (kind === "skill") return `/${subject}`;
  if (isOwn) return subject;
  const command = kind === "ran" &&
    /(?:^|[;&|]) ?(?:[\w./~-]{0,200}\/)?kevin (recall|sessions show|compile next)\b/.exec(subject);
  return command ? command[1]!.replace("sessions show", "session_get").replace(" ", "_") : undefined;
}

/** Kevin's tools and the skills among some work, with commas between. A `kevin` command counts as its tool. */
export function usesOf(steps: Step[]): string {
  const names = steps.filter(({ hasFailed }) => !hasFailed).map((step) => ownName(step) ?? "");
  return [...new Set(names)].filter((name) => /^\/?[a-z][a-z_-]{0,63}$/.test(name)).join(",");
}
