import * as z from "zod";
import { UsageError } from "../../home/error.ts";
import { type Action, defineAction } from "../../policy/action.ts";
import { defineSetting, hosts } from "../define_setting.ts";
import { listValue, parseTypedHosts } from "../host_list.ts";
import type { PackActions, SettingCommand } from "../pack.ts";
import { type SettingsEdit, setVariables } from "../settings_edit.ts";
import type { ApiClient } from "./api.ts";
import { API_VARIABLE, baseUrl, LOG_HOSTS_VARIABLE } from "./settings.ts";

const repo = z.string().regex(/^\w[\w-]{0,99}\/(?!\.\.?$)[\w.-]{1,100}$/, "must be owner/name").describe("owner/name");
const id = z.number().int().positive();
const name = z.string().min(1).max(255);
const offset = z.number().int().min(0).default(0).describe("a reply's next_offset");
const paging = { limit: z.number().int().min(1).max(1000).default(30), offset };
const state = z.enum(["open", "closed", "all"]).default("open");
const title = z.string().min(1).max(256);
const body = z.string().max(65_536).describe("markdown");
const labels = z.array(name).max(20).optional();

function tool<Shape extends z.ZodRawShape>(
  tool: string,
  effect: "read" | "add",
  description: string,
  shape: Shape,
  run: (api: ApiClient, input: z.output<z.ZodObject<Shape>>) => Promise<object>,
): Action {
  return defineAction({
    tool,
    description,
    input: z.object({ repo }).extend(shape) as z.ZodObject,
    effect,
    pack: "github",
    isOpenWorld: true,
    ...effect === "add" && { asks: true },
    async run({ repo, ...input }, { home, signal }): Promise<object> {
      const { openClient } = await import("./api.ts");
      return run(await openClient(home, repo as string, signal), input as z.output<z.ZodObject<Shape>>);
    },
    print: JSON.stringify,
  });
}

const actions: Action[] = [
  tool(
    "github_pr_list",
    "read",
    "List a GitHub repository's pull requests, the last updated first.",
    { state, base: name.optional().describe("only those into this branch"), ...paging },
    async (api, input) => (await import("./pulls.ts")).listPulls(api, input),
  ),
  tool(
    "github_pr_view",
    "read",
    "Read one part of a pull request: its overview, diff, comments and reviews, or checks.",
    { number: id, part: z.enum(["overview", "diff", "comments", "checks"]).default("overview"), offset },
    async (api, input) => (await import("./pulls.ts")).viewPull(api, input),
  ),
  tool(
    "github_issue_list",
    "read",
    "List a GitHub repository's issues, the last updated first.",
    { state, labels, assignee: name.optional(), ...paging },
    async (api, input) => (await import("./issues.ts")).listIssues(api, input),
  ),
  tool(
    "github_issue_view",
    "read",
    "Read an issue and its comments.",
    { number: id, offset },
    async (api, input) => (await import("./issues.ts")).viewIssue(api, input),
  ),
  tool(
    "github_run_list",
    "read",
    "List a GitHub repository's workflow runs, the newest first.",
    {
      branch: name.optional(),
      status: z.enum(["queued", "in_progress", "completed", "success", "failure", "cancelled", "timed_out"]).optional(),
      ...paging,
    },
    async (api, input) => (await import("./runs.ts")).listRuns(api, input),
  ),
  tool(
    "github_run_view",
    "read",
    "Read a workflow run: its jobs, their failed steps, and the end of the first failed job's log.",
    { run_id: id, offset },
    async (api, input) => (await import("./runs.ts")).viewRun(api, input),
  ),
  tool(
    "github_job_log",
    "read",
    "Read a workflow job's log. With no offset, the part that ends at its last error.",
    { job_id: id, offset: z.number().int().min(0).optional() },
    async (api, input) => (await import("./runs.ts")).jobLog(api, input.job_id, input.offset),
  ),
  tool(
    "github_pr_create",
    "add",
    "Open a pull request from a branch that is already pushed.",
    {
      title,
      body: body.optional(),
      head: name.describe("branch, or user:branch from a fork"),
      base: name.describe("the branch to merge into"),
      draft: z.boolean().optional(),
    },
    async (api, input) => (await import("./issues.ts")).createResource(api, ["pulls"], input),
  ),
  tool(
    "github_issue_create",
    "add",
    "Open a GitHub issue.",
    { title, body: body.optional(), labels },
    async (api, input) => (await import("./issues.ts")).createResource(api, ["issues"], input),
  ),
  tool(
    "github_comment",
    "add",
    "Comment on an issue or a pull request.",
    { number: id, body: body.min(1) },
    async (api, { number, body }) =>
      (await import("./issues.ts")).createResource(api, ["issues", number, "comments"], { body }),
  ),
];

const settings: SettingCommand[] = [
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
    edits: (policy, { hosts }) => [setVariables(policy, { [LOG_HOSTS_VARIABLE]: listValue(parseTypedHosts(hosts)) })],
  }),
];

export default { actions, settings } satisfies PackActions;
