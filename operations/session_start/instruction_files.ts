import { relative } from "path";
import { ifAccessible, isWithin } from "../../home/disk.ts";
import { fileInfo } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import type { HostManifest } from "../../hosts/manifest.ts";

/**
 * The instruction files to send for a host that loads none in a home. For each folder from the root down to the launch
 * folder, that is the last of the host's names that has any text.
 */
export function skippedInstructionFiles(home: Home, host: HostManifest, launchFolder: string): string[] {
  if (!host.skipsInstructions) return [];
  const skipped = host.skipsInstructions === true ? host.instructionFiles : host.skipsInstructions;
  const names = isWithin(launchFolder, home.root) ? relative(home.root, launchFolder).split("/").filter(Boolean) : [];
  return ["", ...names.map((_, depth) => `${names.slice(0, depth + 1).join("/")}/`)].flatMap((folder) =>
    skipped.map((name) => folder + name).findLast((path) => ifAccessible(() => fileInfo(home, path))?.size) ?? []
  );
}
