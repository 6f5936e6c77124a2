import * as z from "zod";
import { counted } from "../../home/text.ts";
import { type Action, defineAction } from "../../policy/action.ts";
import type { CheckResult } from "./doctor.ts";

interface DoctorReport {
  ok: boolean;
  checks: CheckResult[];
}

function print({ checks }: DoctorReport): string {
  const line = ({ name, status, detail, fix, isFixed }: CheckResult): string =>
    `  ${(isFixed ? "fixed" : { pass: "ok", warn: "warn", fail: "FAIL" }[status]).padEnd(5)} ${name}` +
    `${detail && `: ${detail}`}${fix ? `\n        ${fix}` : ""}`;
  const count = (wanted: string): number => checks.filter(({ status }) => status === wanted).length;
  return [
    ...[...Map.groupBy(checks, ({ area }) => area)].flatMap(([area, results]) => [area, ...results.map(line), ""]),
    `${counted(count("fail"), "failure")}, ${counted(count("warn"), "warning")}.`,
  ].join("\n");
}

/** `kevin doctor`. */
export const DOCTOR_ACTIONS: Action[] = [
  defineAction({
    command: "doctor",
    description: "Check the home and run each host's wiring against a canary secret. Exits 1 on a failure.",
    input: z.object({ fix: z.boolean().default(false).describe("apply the safe repairs") }),
    effect: "change",
    changesPolicy: "fix",
    async run({ fix }, call): Promise<DoctorReport> {
      const { runDoctor } = await import("./doctor.ts");
      const checks = await runDoctor(call.root ?? call.home.root, await call.tools(), fix);
      return { ok: checks.every(({ status }) => status !== "fail"), checks };
    },
    print,
    exitCode: ({ ok }) => ok ? 0 : 1,
  }),
];
