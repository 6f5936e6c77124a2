import { existsSync } from "node:fs";
import { which } from "./which.ts";

/** What Claude Code's sandbox needs. It does not start in a home without them. */
export const SANDBOX: string[] = Deno.build.os === "linux" ? ["bwrap", "socat"] : [];

/**
 * Declares a test that needs system programs (names, or absolute paths). Where one is missing the test is skipped,
 * with the reason in its name; under `CI=true` it fails.
 */
export function testNeeding(programs: string[], name: string, fn: (t: Deno.TestContext) => void | Promise<void>): void {
  const missing = programs.filter((program) => !(program.startsWith("/") ? existsSync(program) : which(program)));
  if (missing.length === 0) return Deno.test(name, fn);
  Deno.test({
    name: `${name} (needs ${missing.join(", ")})`,
    ignore: Deno.env.get("CI") !== "true",
    fn: () => Promise.reject(new Error(`Not installed: ${missing.join(", ")}. CI skips no test; add it to .ci/run.`)),
  });
}
