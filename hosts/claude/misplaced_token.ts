/** Moves a token out of `settings.local.json`, where Claude Code ignores it and the agent can read it. @module */
import { basename, join } from "path";
import { readFile, realPath, replaceFile } from "../../home/disk.ts";
import { bareHome } from "../../home/home.ts";
import { isObject, parseObject, valueAt } from "../../home/json.ts";
import { LAYOUT } from "../../home/layout.ts";
import { editJsonText } from "../../home/merge/json_text.ts";
import { readAccount, writeSecret } from "../../home/secrets.ts";
import { LABEL_VARIABLE, storeAccount, TOKEN_VARIABLE } from "./account.ts";

/** Whether the local settings hold a token. */
export function hasMisplacedToken(root: string): boolean {
  const text = readFile(join(root, LAYOUT.localSettings)) ?? "";
  return typeof valueAt(parseObject(text, LAYOUT.localSettings), "env", TOKEN_VARIABLE) === "string";
}

/** Stores the token, and only then removes it from the settings. Returns a message for the user. */
export async function moveToken(root: string): Promise<string> {
  const home = bareHome(root);
  const path = realPath(join(root, LAYOUT.localSettings));
  const text = readFile(path) ?? "";
  const settings = parseObject(text, LAYOUT.localSettings);
  const { [TOKEN_VARIABLE]: token, [LABEL_VARIABLE]: label, ...env } = isObject(settings.env) ? settings.env : {};
  const stored = readAccount(home).get(TOKEN_VARIABLE);
  const hasOtherToken = stored !== undefined && stored !== token;
  const chosenLabel = String(label ?? readAccount(home).get(LABEL_VARIABLE) ?? basename(root));
  if (hasOtherToken) await writeSecret(home, `${TOKEN_VARIABLE}_PREVIOUS`, String(token));
  else await storeAccount(home, String(token), chosenLabel);
  replaceFile(path, editJsonText(text, { ...settings, env }));
  return hasOtherToken
    ? `${LAYOUT.account} has another token, which stays. The one from the settings is the secret ${TOKEN_VARIABLE}_PREVIOUS.`
    : `Moved ${TOKEN_VARIABLE} to ${LAYOUT.account}. Start Claude Code with \`agent\` to use it.`;
}
