import * as z from "zod";
import { KevinError, UsageError } from "../../home/error.ts";
import type { Policy } from "../../policy/policy.ts";
import { hostEntry, listItems, listValue, reaches, typedHosts } from "../host_list.ts";
import { defineSetting, type SettingCommand } from "../pack.ts";
import { type SettingsEdit, setVariables } from "../settings_edit.ts";
import { bindings, bindingVariable, HOSTS_VARIABLE, originOf, reachableHosts } from "./settings.ts";

const hosts = z.array(z.string().max(2000)).min(1).describe("such as api.example.com, localhost:8080 or *.example.com");
const name = z.string().regex(/^[A-Za-z_]\w{0,99}$/, "must be a secret's name").describe("a stored secret's name");

function entriesIn(list: string | undefined): string[] {
  return listItems(list).map((item) => hostEntry(item) ?? item);
}

function addHosts(policy: Policy, hosts: string[]): SettingsEdit {
  return setVariables(policy, {
    [HOSTS_VARIABLE]: listValue([...entriesIn(policy.env[HOSTS_VARIABLE]), ...typedHosts(hosts)]),
  });
}

/** The commands that set where the http pack reaches. */
export const HTTP_SETTINGS: SettingCommand[] = [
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
      const unlisted = reaches(reachableHosts(policy), new URL(origin)) ? [] : [origin];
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
          `${name} is not bound. The bound secrets are: ${[...bindings(policy).keys()].join(", ") || "none"}.`,
        );
      }
      return [setVariables(policy, { [bindingVariable(name)]: undefined })];
    },
  }),
];
