import * as z from "zod";
import type { Policy } from "../../policy/policy.ts";
import { type Action, defineAction } from "../action.ts";
import { describePack } from "./describe.ts";
import type { PackStatus } from "./status.ts";

type Configure = typeof import("./configure.ts");

const hosts = z.array(z.string().max(2000)).min(1).describe("such as api.example.com, localhost:8080 or *.example.com");
const name = z.string().regex(/^[A-Za-z_]\w{0,99}$/, "must be a secret's name").describe("a stored secret's name");
const folder = z.string().min(1).describe("a folder");

function setting<Shape extends z.ZodRawShape>(
  words: string,
  description: string,
  shape: Shape,
  change: (configure: Configure, policy: Policy, input: z.output<z.ZodObject<Shape>>) => Promise<void>,
): Action {
  return defineAction({
    command: `pack ${words}`,
    description,
    input: z.object(shape) as z.ZodObject,
    positional: Object.keys(shape),
    effect: "change",
    async run(input, { home }): Promise<PackStatus> {
      await change(await import("./configure.ts"), home.policy, input as z.output<z.ZodObject<Shape>>);
      return (await import("./status.ts")).currentStatus(home.root, words.split(" ")[0]!);
    },
    print: (pack) =>
      `${describePack(pack)}\n\n${
        pack.enabled
          ? "Restart any running session for this to take effect."
          : `Turn it on with \`kevin pack enable ${pack.name}\`.`
      }`,
  });
}

/** The commands that set where a pack reaches. None has a tool. */
export const CONFIGURE_ACTIONS: Action[] = [
  setting("github url", "Set the base URL of GitHub's API, the only place that the token goes.", {
    url: z.string().describe("such as https://github.example.com/api/v3"),
  }, (configure, policy, { url }) => configure.setGitHubUrl(policy, url)),
  setting(
    "github log-hosts",
    "Set the hosts that a job's log may redirect to.",
    { hosts },
    (configure, policy, { hosts }) => configure.setLogHosts(policy, hosts),
  ),
  setting(
    "http allow",
    "Let curl_run reach these hosts.",
    { hosts },
    (configure, policy, { hosts }) => configure.allowHosts(policy, hosts),
  ),
  setting(
    "http remove",
    "Take hosts off the list.",
    { hosts },
    (configure, policy, { hosts }) => configure.removeHosts(policy, hosts),
  ),
  setting("http bind", "Let a stored secret be sent to one origin, and list its host.", {
    name,
    origin: z.string().describe("such as https://api.example.com"),
  }, (configure, policy, { name, origin }) => configure.bindSecret(policy, name, origin)),
  setting(
    "http unbind",
    "Let a secret be sent nowhere.",
    { name },
    (configure, policy, { name }) => configure.unbindSecret(policy, name),
  ),
  setting(
    "worktree add",
    "Grant a repository. It becomes an extra directory, which the agent can edit.",
    { folder },
    (configure, policy, { folder }) => configure.addRepository(policy, folder),
  ),
  setting(
    "worktree remove",
    "Take back a repository's grant.",
    { folder },
    (configure, policy, { folder }) => configure.removeRepository(policy, folder),
  ),
  setting(
    "worktree root",
    "Set the folder under which worktrees are made.",
    { folder },
    (configure, policy, { folder }) => configure.setWorktreeRoot(policy, folder),
  ),
];
