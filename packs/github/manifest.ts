import { grantFor } from "../host_list.ts";
import type { Pack } from "../pack.ts";
import { apiUrl, logHosts, TOKEN_SECRET } from "./settings.ts";

export const githubPack: Pack = {
  name: "github",
  summary: "Read pull requests, issues and workflow runs; open a pull request or an issue, or comment.",
  tools: {
    github_pr_list: "allow",
    github_pr_view: "allow",
    github_issue_list: "allow",
    github_issue_view: "allow",
    github_run_list: "allow",
    github_run_view: "allow",
    github_job_log: "allow",
    github_pr_create: "ask",
    github_issue_create: "ask",
    github_comment: "ask",
  },
  keys: () => ({ [TOKEN_SECRET]: "a personal access token for the repositories that the agent may use" }),
  powers(policy) {
    const api = apiUrl(policy);
    return api ? { network: [grantFor(api), ...logHosts(policy)] } : {};
  },
};
