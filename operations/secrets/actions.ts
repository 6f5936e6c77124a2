import { basename } from "path";
import * as z from "zod";
import { KevinError, UsageError } from "../../home/error.ts";
import { readSecrets, writeSecret } from "../../home/secrets.ts";
import { type Action, defineAction } from "../../policy/action.ts";
import type { EarlierAppearances } from "./store_key.ts";

// Extra arguments are joined to the name and refused here. They may be the secret, and the argument parser's own error
// would print them.
const name = z.string()
  .regex(/^[A-Za-z_]\w{0,127}$/, "give only a name, such as GITHUB_TOKEN. The value is asked for, or read from stdin")
  .describe("the key's name");

function printEarlier({ appearances, isRedacted, left = [] }: EarlierAppearances): string {
  if (appearances.length === 0) return "";
  if (left.length > 0) {
    return ["\nThese files could not be rewritten, and still hold it:", ...left.map(({ path }) => `  ${path}`)].join(
      "\n",
    );
  }
  return isRedacted
    ? "\nRedacted it. Git's history and the hosts' transcripts may still hold it."
    : "\nIt was left in those files. To redact it, run this again with --yes.";
}

/** The commands for keys and accounts. None is a tool, and none prints a value. */
export const SECRET_ACTIONS: Action[] = [
  defineAction({
    command: "secret set",
    description: "Store a key. Its value is typed without echo, or read from standard input.",
    input: z.object({ name }),
    positional: ["name"],
    joinsWords: true,
    effect: "change",
    changesPolicy: true,
    async run({ name }, call): Promise<{ name: string } & EarlierAppearances> {
      const { askValue, offerToRedact } = await import("./store_key.ts");
      const { home } = call;
      const value = await askValue(call, `The value of ${name}`);
      await writeSecret(home, name, value);
      return { name, ...await offerToRedact(call, name, value) };
    },
    print: (result) => `Stored ${result.name}.${printEarlier(result)}`,
  }),
  defineAction({
    command: "secret list",
    description: "List the names of the stored keys.",
    input: z.object({}),
    effect: "read",
    run: (_, { home }) => [...readSecrets(home).keys()].sort(),
    print: (names) => names.join("\n") || "No keys are stored. Add one with `kevin secret set NAME`.",
  }),
  defineAction({
    command: "secret remove",
    description: "Remove a stored key.",
    input: z.object({ name }),
    positional: ["name"],
    joinsWords: true,
    effect: "change",
    changesPolicy: true,
    async run({ name }, { home }): Promise<{ name: string }> {
      if (!readSecrets(home).has(name)) throw new KevinError("No key has that name. See `kevin secret list`.");
      await writeSecret(home, name, undefined);
      return { name };
    },
    print: ({ name }) => `Removed ${name}.`,
  }),
  defineAction({
    command: "account set",
    description:
      "Store the token from `claude setup-token`, for `agent` to start Claude Code with. It is typed without echo, or read from standard input.",
    input: z.object({
      subscription: z.string().max(60).regex(
        /^(?!.*sk-ant-)/,
        "that is a token. Give only a label; the token is asked for",
      )
        .optional().describe("a label for the account (default: the home's name)"),
    }),
    positional: ["subscription"],
    joinsWords: true,
    effect: "change",
    changesPolicy: true,
    async run(input, call): Promise<{ subscription: string } & EarlierAppearances> {
      const [{ askValue, offerToRedact }, { storeAccount, TOKEN_VARIABLE }] = await Promise.all([
        import("./store_key.ts"),
        import("../../hosts/claude/account.ts"),
      ]);
      const subscription = input.subscription || basename(call.home.root);
      // A terminal wraps the long token, so a copy of it may contain line breaks.
      const token = (await askValue(call, "The token from `claude setup-token`")).replace(/\s+/g, "");
      if (token.startsWith("sk-ant-api")) {
        throw new UsageError("That is an API key. Run `claude setup-token` for a subscription's token.");
      }
      await storeAccount(call.home, token, subscription);
      return { subscription, ...await offerToRedact(call, TOKEN_VARIABLE, token) };
    },
    print: (result) =>
      `Stored the account "${result.subscription}". Start Claude Code here with \`agent\`.${printEarlier(result)}`,
  }),
];
