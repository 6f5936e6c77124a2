import { messageOf } from "../../home/error.ts";
import type { Finding } from "../../hosts/checkup.ts";

/** A finding that `--fix` can put right. `repair` may give something more to tell. */
export interface Repairable extends Finding {
  repair?(): unknown;
}

/** One thing that the doctor looks at. */
export interface Check {
  name: string;
  run(): Repairable[] | Promise<Repairable[]>;
}

/** A check's findings. One that throws has failed, and the others still run. */
export async function findingsOf({ name, run }: Check): Promise<Repairable[]> {
  try {
    return await run();
  } catch (error) {
    return [{ name, status: "fail", detail: messageOf(error), fix: "Put that right, and run `kevin doctor` again." }];
  }
}
