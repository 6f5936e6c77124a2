import * as z from "zod";
import { KevinError, UsageError } from "../../home/error.ts";
import { type Action, defineAction } from "../../policy/action.ts";
import type { Policy } from "../../policy/policy.ts";
import { defineSetting, hosts } from "../define_setting.ts";
import { coversUrl, hostEntry, listItems, listValue, parseTypedHosts } from "../host_list.ts";
import type { PackActions, SettingCommand } from "../pack.ts";
import { type SettingsEdit, setVariables } from "../settings_edit.ts";
import { bindingVariable, HOSTS_VARIABLE, originOf, reachableHosts, secretBindings } from "./settings.ts";

const actions: Action[] = [
  defineAction({
    tool: "curl_run",
    description: "Send one HTTP request to a host on the user's list. A header's value may hold {{secret:NAME}}, " +
      "which is filled in if the user has bound that stored secret to the URL's origin. `pack_list` shows both.",
    input: z.object({
      url: z.string().max(8192),
      method: z.enum(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]).default("GET"),
      headers: z.record(z.string().max(100), z.string().max(8192)).default({}),
      body: z.string().max(1024 * 1024).optional(),
      offset: z.number().int().min(0).default(0).describe("a reply's next_offset; the request is sent again"),
    }),
    effect: "change",
    pack: "http",
    asks: true,
    isOpenWorld: true,
    run: async (input, { home, signal }) => (await import("./curl.ts")).curl(home, input, signal),
    print: JSON.stringify,
  }),
];

const name = z.string().regex(/^[A-Za-z_]\w{0,99}$/, "must be a secret's name").describe("a stored secret's name");

function entriesIn(list: string | undefined): string[] {
  return listItems(list).map((item) => hostEntry(item) ?? item);
}

function addHosts(policy: Policy, hosts: string[]): SettingsEdit {
  return setVariables(policy, {
    [HOSTS_VARIABLE]: listValue([...entriesIn(policy.env[HOSTS_VARIABLE]), ...parseTypedHosts(hosts)]),
  });
}

const settings: SettingCommand[] = [
  defineSetting({
    word: "allow",
    description: "Let curl_run reach these hosts.",
    input: { hosts },
    edits: (policy, { hosts }) => [addHosts(policy, hosts)],
  }),
  defineSetting({
    word: "remove",
    description: "Take hosts off the list.",
    input: { hosts },
    edits(policy, { hosts }): SettingsEdit[] {
      const [listed, unwanted] = [entriesIn(policy.env[HOSTS_VARIABLE]), hosts.flatMap(entriesIn)];
      const absent = unwanted.find((host) => !listed.includes(host));
      if (absent) throw new KevinError(`${absent} is not on the list, which has: ${listed.join(", ") || "nothing"}.`);
      return [setVariables(policy, { [HOSTS_VARIABLE]: listValue(listed.filter((host) => !unwanted.includes(host))) })];
    },
  }),
  defineSetting({
    word: "bind",
    description: "Let a stored secret be sent to one origin, and list its host.",
    input: { name, origin: z.string().describe("such as https://api.example.com") },
    edits(policy, { name, origin: typed }): SettingsEdit[] {
      const origin = originOf(typed.includes("://") ? typed : `https://${typed}`);
      if (!origin) {
        throw new UsageError("Give an origin with no path, user or wildcard, such as https://api.example.com.");
      }
      const unlisted = coversUrl(reachableHosts(policy), new URL(origin)) ? [] : [origin];
      return [setVariables(policy, { [bindingVariable(name)]: origin }), addHosts(policy, unlisted)];
    },
  }),
  defineSetting({
    word: "unbind",
    description: "Let a secret be sent nowhere.",
    input: { name },
    edits(policy, { name }): SettingsEdit[] {
      if (policy.env[bindingVariable(name)] === undefined) {
        throw new KevinError(
          `${name} is not bound. The bound secrets are: ${[...secretBindings(policy).keys()].join(", ") || "none"}.`,
        );
      }
      return [setVariables(policy, { [bindingVariable(name)]: undefined })];
    },
  }),
];

export default { actions, settings } satisfies PackActions;
