import { isWithin } from "../home/disk.ts";
import { LAYOUT } from "../home/layout.ts";
import { sandboxPattern } from "./path_rule.ts";
import { pathDenial, type Policy, stringsAt } from "./policy.ts";
import type { Settings } from "./settings.ts";

/** A warning for each setting that lets a script past Claude Code's sandbox to a path that the policy denies. */
export function sandboxGaps(files: Settings[], policy: Policy): string[] {
  return files.flatMap((file) => [
    ...stringsAt(file, "sandbox", "excludedCommands").map((command) =>
      `${file.source} runs \`${command}\` outside Claude Code's sandbox (sandbox.excludedCommands), ` +
      "so whatever that starts can read the secrets and write the policy."
    ),
    ...stringsAt(file, "sandbox", "filesystem", "allowRead").flatMap((path) => {
      // A folder above a denied path does not open it.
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
