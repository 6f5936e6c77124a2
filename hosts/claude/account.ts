import type { Home } from "../../home/home.ts";
import { isObject, parseObject } from "../../home/json.ts";
import { LAYOUT } from "../../home/layout.ts";
import { editJsonText } from "../../home/merge/json_text.ts";
import { updateStoreFile } from "../../home/secrets.ts";

/** The variable that holds a `claude setup-token` token. */
export const TOKEN_VARIABLE = "CLAUDE_CODE_OAUTH_TOKEN";

/** The variable that holds the account's label, which is shown to the user. */
export const LABEL_VARIABLE = "AGENT_SUBSCRIPTION";

/** Stores the account that `agent` starts Claude Code on. Anything else in the file stays. */
export function storeAccount(home: Home, token: string, subscription: string): Promise<void> {
  return updateStoreFile(home, LAYOUT.account, (text) => {
    const file = parseObject(text, LAYOUT.account);
    // The empty values mask a key set in the environment or in other settings, which would be billed instead.
    const own = {
      [TOKEN_VARIABLE]: token,
      [LABEL_VARIABLE]: subscription,
      ANTHROPIC_API_KEY: "",
      ANTHROPIC_AUTH_TOKEN: "",
    };
    return editJsonText(text, { ...file, env: { ...isObject(file.env) ? file.env : {}, ...own } });
  });
}
