/**
 * In a linked folder, OpenCode gets Kevin's plugin from the user's own config, which also applies in every worktree. The
 * plugin sets the shell, so no file in the folder is needed.
 * @module
 */
import type { HostLinking, LinkInput, LinkWiring } from "../linking.ts";
import { variableFindings } from "./checkup.ts";
import { pluginEntry, SCHEMA, userConfig } from "./user_files.ts";

function wiring(input: LinkInput): LinkWiring {
  return {
    files: [],
    effects: [],
    user: {
      files: [{ path: userConfig(), entries: { ...SCHEMA, plugin: [pluginEntry(input.kevin, {})] } }],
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
