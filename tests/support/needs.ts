import { existsSync } from "node:fs";
import { which } from "./which.ts";

/** What Claude Code's sandbox needs. It does not start in a home without them. */
export const SANDBOX: string[] = Deno.build.os === "linux" ? ["bwrap", "socat"] : [];

/** The programs that only `.ci/run` provides, since macOS has no such package. */
const LINUX_ONLY = ["bwrap", "busybox", "chromium", "searx-run"];

/**
 * Declares a test that needs system programs (names, or absolute paths). Where one is missing the test is skipped,
 * with the reason in its name; under `CI=true` it fails, unless the program is one for Linux only.
 */
export function testNeeding(programs: string[], name: string, fn: (t: Deno.TestContext) => void | Promise<void>): void {
  const missing = programs.filter((program) => !(program.startsWith("/") ? existsSync(program) : which(program)));
  if (missing.length === 0) return Deno.test(name, fn);
  const isForLinux = Deno.build.os !== "linux" && missing.some((program) => LINUX_ONLY.includes(program));
  Deno.test({
    name: `${name} (needs ${missing.join(", ")}${isForLinux ? ", on Linux" : ""})`,
    ignore: isForLinux || Deno.env.get("CI") !== "true",
    fn: () => Promise.reject(new Error(`Not installed: ${missing.join(", ")}. CI skips no test; add it to .ci/run.`)),
  });
}
