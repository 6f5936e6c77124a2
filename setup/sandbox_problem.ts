/** Whether this machine can run the sandbox, and what to do if not. @module */
import { textOrEmpty } from "../home/disk.ts";
import { runProgram } from "../home/run_program.ts";
import { clip, oneLine } from "../home/text.ts";
import { installCommand } from "./programs.ts";

/** The options without which a sandbox is none. Root would otherwise keep its powers, and could undo every mount. */
export const ISOLATION: readonly string[] = ["--unshare-user", "--unshare-ipc", "--cap-drop", "ALL"];

/** The program that is part of macOS. */
export const SANDBOX_EXEC = "/usr/bin/sandbox-exec";

/** The kernel's switches that forbid user namespaces, each with the value that does and one that does not. */
const SWITCHES = [
  ["kernel.apparmor_restrict_unprivileged_userns", "1", "0"],
  ["kernel.unprivileged_userns_clone", "0", "1"],
  ["user.max_user_namespaces", "0", "15000"],
] as const;

/** Why no sandbox can start, with the line that fixes it. `bwrap` is that program's path, if it is installed. */
export async function sandboxProblem(bwrap: string | undefined): Promise<string | undefined> {
  if (Deno.build.os === "darwin") {
    const { code, stderr } = await runProgram([SANDBOX_EXEC, "-p", "(version 1)(allow default)", "/usr/bin/true"]);
    return code === 0
      ? undefined
      : `The sandbox cannot start (${oneLine(stderr)}). Start the host outside any other sandbox.`;
  }
  if (!bwrap) return `The sandbox needs bubblewrap. In a terminal, run: ${installCommand(["bubblewrap"])}`;
  const trial = [bwrap, ...ISOLATION, "--unshare-net", "--ro-bind", "/", "/", "--dev", "/dev", "/bin/sh", "-c", ":"];
  const { code, stderr } = await runProgram(trial);
  if (code === 0) return undefined;
  const [name, , value] =
    SWITCHES.find(([name, off]) => textOrEmpty(`/proc/sys/${name.replace(".", "/")}`).trim() === off) ?? [];
  const fix = name
    ? `In a terminal, run: echo ${name}=${value} | sudo tee /etc/sysctl.d/60-user-namespaces.conf && sudo sysctl --system`
    : "Allow unprivileged user namespaces. For Docker, that is " +
      "`--security-opt seccomp=unconfined --security-opt apparmor=unconfined`.";
  return `The sandbox cannot start (${clip(oneLine(stderr), 200)}). ${fix}`;
}
