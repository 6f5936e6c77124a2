import * as z from "zod";
import { type Action, defineAction } from "../../policy/action.ts";

/** `kevin completion`. */
export const COMPLETION_ACTIONS: Action[] = [
  defineAction({
    command: "completion",
    description: "Print a shell's script for Tab completion. Add it to ~/.bashrc or ~/.zshrc, or save it as " +
      "~/.config/fish/completions/kevin.fish. It stays current when Kevin is upgraded.",
    input: z.object({ shell: z.enum(["bash", "zsh", "fish"]).describe("the shell") }),
    positional: ["shell"],
    effect: "read",
    run: async ({ shell }) => ({ script: (await import("./scripts.ts")).completionScript(shell) }),
    print: ({ script }) => script,
  }),
];
