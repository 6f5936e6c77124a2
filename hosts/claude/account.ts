import { join } from "path";
import { ifAccessible, readFile } from "../../home/disk.ts";
import type { Home } from "../../home/home.ts";
import { isObject, parseObject } from "../../home/json.ts";
import { parseJson } from "../../home/json_value.ts";
import { LAYOUT } from "../../home/layout.ts";
import { editJsonText } from "../../home/merge/json_text.ts";
import { updateStoreFile } from "../../home/secrets.ts";
import { KEY_VARIABLES, PROVIDER_SWITCHES } from "./manifest.ts";

/** The variable that holds a `claude setup-token` token. */
export const TOKEN_VARIABLE = "CLAUDE_CODE_OAUTH_TOKEN";

/** The variable that holds the account's label, which is shown to the user. */
export const LABEL_VARIABLE = "AGENT_SUBSCRIPTION";

/** These empty values mask a key or a provider in the environment or in other settings, which would be billed instead. */
const MASKS = {
  apiKeyHelper: "",
  env: Object.fromEntries([...KEY_VARIABLES, ...PROVIDER_SWITCHES].map((name) => [name, ""])),
};

/** Stores the account that `agent` starts Claude Code on. Anything else in the file stays. */
export function storeAccount(home: Home, token: string, subscription: string): Promise<void> {
  return updateStoreFile(home, LAYOUT.account, (text) => {
    const file = parseObject(text, LAYOUT.account);
    const own = { [TOKEN_VARIABLE]: token, [LABEL_VARIABLE]: subscription, ...MASKS.env };
    return editJsonText(text, { ...file, ...MASKS, env: { ...isObject(file.env) ? file.env : {}, ...own } });
  });
}

/** Adds the masks that a stored account lacks. A value that the user has put in the file stays. */
export async function addMissingMasks(home: Home): Promise<void> {
  const stored = parseJson(ifAccessible(() => readFile(join(home.root, LAYOUT.account))) ?? "");
  if (!isObject(stored)) return;
  await updateStoreFile(home, LAYOUT.account, (text) => {
    const file = parseObject(text, LAYOUT.account);
    return editJsonText(text, { ...MASKS, ...file, env: { ...MASKS.env, ...isObject(file.env) ? file.env : {} } });
  });
}
