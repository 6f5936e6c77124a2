import { isWithin } from "../home/disk.ts";
import { LAYOUT } from "../home/layout.ts";
import { isWiredCopy } from "./built_in_rules.ts";
import { sandboxPattern } from "./path_rule.ts";
import { pathDenial, type Policy, stringsAt } from "./policy.ts";
import type { SettingsFile } from "./settings.ts";

/**
 * Returns a warning for each setting that lets a script in Claude Code's sandbox reach a path that the policy denies.
 */
export function sandboxGapWarnings(files: SettingsFile[], policy: Policy): string[] {
  return files.flatMap((file) => [
    ...stringsAt(file, "sandbox", "excludedCommands").map((command) =>
      `${file.source} runs \`${command}\` outside Claude Code's sandbox (sandbox.excludedCommands), ` +
      "so whatever that starts can read the secrets and write the policy."
    ),
    ...stringsAt(file, "sandbox", "filesystem", "allowRead").filter((path) => !isWiredCopy(path)).flatMap((path) => {
      // Allowing a parent folder does not expose a denied path inside it, so only the path itself is checked.
      const { base, glob } = sandboxPattern(path, policy);
      const named = glob === undefined ? base : `${base}/${glob}`;
      const isOpened = isWithin(base, `${policy.home}/${LAYOUT.secrets}`) ||
        pathDenial(policy, named, "read")?.isSandbox === false;
      return isOpened
        ? [
          `${file.source} lets a script on Claude Code read ${path} (sandbox.filesystem.allowRead), though it is denied.`,
        ]
        : [];
    }),
  ]);
}
