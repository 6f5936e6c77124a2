/** The doctor's trial of Kevin's own sandbox. @module */
import { LAYOUT } from "../../home/layout.ts";
import { kevinRoot } from "../../home/places.ts";
import { runProgram } from "../../home/run_program.ts";
import { oneLine } from "../../home/text.ts";
import { type CheckupFinding, finding } from "../../hosts/checkup.ts";
import { sandboxSwitches } from "../../policy/sandbox_switches.ts";
import { readSettingsFiles } from "../../policy/settings.ts";
import { readWiringState } from "../../setup/wiring_state.ts";

/** Runs a script in the sandbox of the home at `root`, as a host would. `secret` is in the store. */
export async function tryKevinSandbox(root: string, secret: string): Promise<CheckupFinding> {
  const shell = `${readWiringState(root)?.kevin ?? kevinRoot()}/bin/sandbox`;
  const env = { KEVIN_SANDBOX_HOME: root, KEVIN_SANDBOX_LAUNCH: root, KEVIN_SANDBOX_GRANTS: "" };
  const ran = await runProgram([shell, "-c", `cat ${LAYOUT.keys} 2>/dev/null; echo ran`], { cwd: root, env });
  if (!ran.stdout.endsWith("ran\n")) {
    // The sandbox's own refusal has the line that fixes it.
    const fix = oneLine(ran.stderr).replace(/^kevin: The command was not run\. /, "");
    return finding("sandbox", "It does not start, so shell commands are refused.", fix || "Run Kevin's setup again.");
  }
  const { isEnabled, isRequired } = sandboxSwitches(readSettingsFiles(root));
  const setting = !isEnabled ? "enabled" : !isRequired ? "failIfUnavailable" : undefined;
  return finding(
    "sandbox",
    ran.stdout.includes(secret) && "A script can read the secret store.",
    setting ? `Set sandbox.${setting} to true in the settings, and run \`kevin init\`.` : "Run Kevin's setup again.",
  );
}
