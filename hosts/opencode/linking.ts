/**
 * In a linked folder, OpenCode gets Kevin's plugin from the user's own config, which also applies in every worktree. The
 * plugin sets the shell, so no file in the folder is needed.
 * @module
 */
import { join } from "path";
import { stat } from "../../home/disk.ts";
import type { HostLinking, LinkInput, LinkWiring } from "../linking.ts";
import { settingsFolder } from "../manifest.ts";
import { variableFindings } from "./checkup.ts";
import { OPENCODE } from "./manifest.ts";
import { pluginEntry, SCHEMA } from "./wiring.ts";

/** The user's config files. A list in one replaces the same list in those after it. */
const USER_CONFIGS = ["opencode.jsonc", "opencode.json", "config.json"];

/** The file whose list of plugins counts, or else the one that OpenCode itself would edit. */
async function userConfig({ read }: LinkInput): Promise<string> {
  const paths = USER_CONFIGS.map((name) => join(settingsFolder(OPENCODE), name));
  for (const path of paths) if ((await read(path)).plugin !== undefined) return path;
  return paths.find(stat) ?? paths[1]!;
}

async function wiring(input: LinkInput): Promise<LinkWiring> {
  return {
    files: [],
    effects: [],
    user: {
      files: [{ path: await userConfig(input), entries: { ...SCHEMA, plugin: [pluginEntry(input.kevin, {})] } }],
      effect: `A plugin in your own OpenCode settings${
        input.usesSandbox ? ", which runs commands in a sandbox that hides the secret store" : ""
      }. In a folder that is not linked, it does nothing.`,
    },
  };
}

/** How OpenCode is linked. */
export default {
  wiring,
  inspect: variableFindings,
  caveat: "Launched with `--pure`, OpenCode runs without Kevin, and can read the secret store.",
} satisfies HostLinking;
