import { messageOf } from "../../home/error.ts";
import type { CheckupFinding } from "../../hosts/checkup.ts";

/** The advice for a finding that has a `repair`. */
export const RUN_FIX = "Run `kevin doctor --fix`.";

/** A finding that `--fix` may be able to repair. If `repair` returns a string, it is added to the report. */
export interface RepairableFinding extends CheckupFinding {
  repair?(): unknown;
}

/** One of the doctor's checks. */
export interface Check {
  name: string;
  run(): RepairableFinding[] | Promise<RepairableFinding[]>;
}

/** Runs a check. An error becomes a failed finding, so that the other checks still run. */
export async function runCheck({ name, run }: Check): Promise<RepairableFinding[]> {
  try {
    return await run();
  } catch (error) {
    return [{ name, status: "fail", detail: messageOf(error), fix: "Put that right, and run `kevin doctor` again." }];
  }
}
