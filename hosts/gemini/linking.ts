/**
 * Linked folders share one extension, which is turned on for them alone. Each has a rules file, which Gemini finds by
 * the same entries of the user's settings as the home's.
 * @module
 */
import { join } from "path";
import { shellWord } from "../../home/text.ts";
import { type CheckupFinding, finding } from "../checkup.ts";
import type { HostLinking, LinkInput, LinkWiring } from "../linking.ts";
import { settingsFindings } from "./checkup.ts";
import { extensionFile, hooksFile } from "./extension.ts";
import { linkedRules } from "./rules.ts";
import { readToken } from "./stamp.ts";
import { enablement, isTrusted, rulesPath, userFile } from "./user_files.ts";

const NAME = "kevin-linked";

function wiring({ folders, home, kevin }: LinkInput): LinkWiring {
  const token = readToken(home);
  return {
    files: (token ? folders : []).map((folder) => ({
      path: join(folder, rulesPath(token)),
      entries: { rule: linkedRules(folder) },
      gives: "kevin",
    })),
    effects: ["Gemini CLI's rules there, which let Kevin's tools run unasked."],
    user: {
      files: [
        enablement(NAME, folders),
        { path: userFile(`extensions/${NAME}/gemini-extension.json`), entries: extensionFile(NAME, kevin) },
        { path: userFile(`extensions/${NAME}/hooks/hooks.json`), entries: hooksFile(kevin) },
      ],
      effect: "An extension for Gemini CLI, which is on only in linked folders.",
    },
    isPerWorktree: true,
  };
}

function inspect({ folder }: LinkInput): CheckupFinding[] {
  return [
    finding(
      "trust",
      !isTrusted(folder) && `Gemini CLI does not trust ${folder} yet, so it has none of Kevin's tools there.`,
      `Run \`cd ${shellWord(folder)} && gemini\`, and trust the folder.`,
      "warn",
    ),
    ...settingsFindings(folder, NAME),
  ];
}

/** How Gemini is linked. */
export default {
  wiring,
  inspect,
  caveat: "With `-e` or for an editor (ACP), Gemini CLI runs no guard there, and a script can read the secret store.",
} satisfies HostLinking;
