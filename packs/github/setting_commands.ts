import * as z from "zod";
import { UsageError } from "../../home/error.ts";
import { listValue, typedHosts } from "../host_list.ts";
import { defineSetting, type SettingCommand } from "../pack.ts";
import { type SettingsEdit, setVariables } from "../settings_edit.ts";
import { API_VARIABLE, baseUrl, LOG_HOSTS_VARIABLE } from "./settings.ts";

const hosts = z.array(z.string().max(2000)).min(1).describe("such as api.example.com, localhost:8080 or *.example.com");

/** The commands that set where the github pack reaches. */
export const GITHUB_SETTINGS: SettingCommand[] = [
  defineSetting({
    word: "url",
    description: "Set the base URL of GitHub's API, the only place that the token goes.",
    input: { url: z.string().describe("such as https://github.example.com/api/v3") },
    edits(policy, input): SettingsEdit[] {
      const url = baseUrl(input.url);
      if (!url) {
        throw new UsageError("Give an https URL with no query or user, such as https://github.example.com/api/v3.");
      }
      return [setVariables(policy, { [API_VARIABLE]: url.href.replace(/\/$/, "") })];
    },
  }),
  defineSetting({
    word: "log-hosts",
    description: "Set the hosts that a job's log may redirect to.",
    input: { hosts },
    edits: (policy, { hosts }) => [setVariables(policy, { [LOG_HOSTS_VARIABLE]: listValue(typedHosts(hosts)) })],
  }),
];
