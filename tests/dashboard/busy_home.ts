/** A made-up home in daily use, for the dashboard's tests and its screenshot. @module */
import { fingerprint } from "../../home/fingerprint.ts";
import { writeSyncState } from "../../home/sync_state.ts";
import { logRefusal } from "../../policy/guard/refusal_log.ts";
import { formatBlock, formatHeader } from "../../sessions/format.ts";
import { sessionPath } from "../../sessions/names.ts";
import type { ScratchHome } from "../support/home.ts";
import { inDays, writeTask } from "../tasks/sample.ts";

const TASKS: [project: string, id: string, title: string, fields: object][] = [
  ["billing-api", "ba-014", "Stop double charges when a webhook is retried", {
    priority: "P0",
    status: "active",
    due: inDays(-1),
    labels: "[bug]",
  }],
  ["household", "ho-006", "Send the meter readings", { due: inDays(-3), repeat: "every month" }],
  ["conference-talk", "ct-003", "Submit the abstract", { priority: "P1", due: `${inDays(0)}T17:00` }],
  ["billing-api", "ba-016", "Review the invoice export", { due: inDays(0), labels: "[review]" }],
  ["billing-api", "ba-015", "Move refunds to the new queue", {
    priority: "P1",
    status: "blocked",
    blocked_by: "[ba-012]",
  }],
  ["conference-talk", "ct-004", "Record the demo", { status: "active", due: inDays(9) }],
  ["billing-api", "ba-012", "Add idempotency keys", { priority: "P1", status: "done", closed: inDays(0) }],
  ["household", "ho-007", "Renew the home insurance", { priority: "P1", due: inDays(1) }],
  ["billing-api", "ba-017", "Load-test the payment endpoint", { due: inDays(4), labels: "[performance]" }],
  ["garden", "ga-002", "Order seeds for the raised beds", { priority: "P3", due: inDays(5) }],
  ["conference-talk", "ct-005", "Book the train and hotel", {
    status: "blocked",
    blocked_by: "the programme",
    due: inDays(24),
  }],
  ["garden", "ga-003", "Build a cold frame", { priority: "P3" }],
  ...[1, 2, 3, 4, 5, 6, 7].map((n): typeof TASKS[number] => {
    const [project, prefix] = [["billing-api", "ba"], ["household", "ho"], ["conference-talk", "ct"]][n % 3]!;
    return [project!, `${prefix}-10${n}`, "Earlier work", { status: "done", closed: inDays(-n) }];
  }),
];

const DOUBLE_CHARGES = `
## Description

The provider retries a webhook when we answer slowly, and \`handleCharge\` runs twice. See [[webhook-retries]].

## Checklist

- [x] Reproduce it with a replayed delivery
- [ ] Store each event's id before charging
- [ ] Refund the **three** affected customers

## Thread

- **${inDays(-2)} 10:12 Ada** Support has three reports so far. Don’t deploy on Friday.
- **${inDays(-1)} 16:40 Kevin** Reproduced: the second delivery arrives while the first still holds no lock.
`;

const MORNING = `Fix the double charge, then the abstract.

## First

1. [[ba-014]] is a day late, and customers are affected.
2. The abstract closes **tonight**. The outline is in [[talk-outline]].

| Project | Open | Late |
| --- | --: | --: |
| billing-api | 4 | 1 |
| household | 2 | 1 |
`;

const PROMPTS = [
  "Why is the refund queue backing up?",
  "Draft the outline for the talk",
  "Review the invoice export for rounding errors",
  "What should go in the raised beds this spring?",
  "Add a load test for the payment endpoint",
];

/** Stores a session whose turns alternate from the user's, and returns its path. */
export function writeTurns(
  home: ScratchHome,
  host: string,
  started: string,
  texts: string[],
  project?: string,
): string {
  // The id is a UUID, as a host's is. Kevin must open a session with any other name to learn what it is.
  const id = fingerprint(host + started).repeat(2).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  const header = { id, host, started, cwd: "/home/ada/code", project };
  const blocks = texts.map((text, at) =>
    formatBlock({ kind: at % 2 ? "assistant" : "user", mark: { id: fingerprint(header.id + at) }, time: started, text })
  );
  home.write(sessionPath(header), formatHeader(header) + blocks.join(""));
  return sessionPath(header);
}

/** Compiles two sessions into a page, the second of which corrects the first. */
async function compileWebhooks(home: ScratchHome): Promise<void> {
  const path = "knowledge/concepts/webhook-retries.md";
  const compile = async (change: object) =>
    await home.tool("compile_write", { item: (await home.tool("compile_next")).item, pages: [{ path, ...change }] });
  writeTurns(home, "claude", `${inDays(-9)}T14:05:00+00:00`, [
    "How long does the provider keep retrying a webhook?",
    "It retries a failed delivery for 24 hours, with backoff. Each delivery carries the same event id.",
    "Then our handler has to answer within five seconds. Put slow work on the queue.",
    'Agreed. I moved the receipt mail to the queue:\n\n```ts\nawait queue.add("receipt", { id });\n```',
  ], "billing-api");
  await compile({
    content: "---\ntitle: Webhook retries\nsummary: Deliveries can repeat, so handlers must be idempotent\n---\n" +
      "- The provider retries a failed delivery for 24 hours.\n- Each delivery carries the same event id.\n" +
      "- Our handler must answer within five seconds, so slow work goes on the queue.\n",
  });
  writeTurns(home, "codex", `${inDays(-1)}T16:20:00+00:00`, [
    "A customer was charged twice. Find out why.",
    "The second delivery came two days after the first, when its id had left our cache.",
    "Support confirmed that the provider now retries a failed delivery for three days.",
    "Then the ids must be kept for longer than that. I will store them in Postgres.",
  ], "billing-api");
  await compile({ edits: [{ old: "for 24 hours", new: "for three days" }] });
}

/** Fills a home whose time zone is UTC. */
export async function makeBusy(home: ScratchHome): Promise<void> {
  await compileWebhooks(home);
  for (const [project, id, title, fields] of TASKS) {
    writeTask(home, project, id, { title, ...fields }, id === "ba-014" ? DOUBLE_CHARGES : "");
  }
  for (let day = 0; day < 30; day++) {
    const count = day % 7 === 4 || day % 7 === 5 ? day % 2 : 2 + day * 7 % 5;
    for (let n = 0; n < count; n++) {
      const [host, prompt] = [(n + day) % 3 === 2 ? "codex" : "claude", PROMPTS[(n + day) % PROMPTS.length]!];
      const project = /talk|beds/.test(prompt) ? undefined : "billing-api";
      writeTurns(home, host, `${inDays(-day)}T0${n}:00:00+00:00`, [prompt, "Here is what I found."], project);
    }
  }
  const pages = [
    ["talk-outline", "Talk outline", "Three failures, and what each one taught", "The first is [[webhook-retries]]."],
    ["raised-beds", "Raised beds", "What grew where, and the spring plan", "Beans follow the potatoes."],
  ];
  for (const [age, [name, title, summary, text]] of pages.entries()) {
    home.write(
      `knowledge/concepts/${name}.md`,
      `---\ntitle: ${title}\nsummary: ${summary}\nupdated: ${inDays(-2 - age * 2)}\n---\n${text}\n`,
    );
  }
  await home.tool("lesson", { text: "Never push to main without asking", pin: true });
  await home.tool("lesson", { text: "Write amounts in cents, never as floats", project: "billing-api" });
  await home.tool("capture", { title: "Growing basil", text: "Pinch out the tips each week.", untrusted: true });
  await home.tool("report_write", { title: "Weekly review", body: "Billing moved; the talk stalled", day: inDays(-4) });
  await home.tool("report_write", {
    title: "Evening briefing",
    body: "Found why retries charge twice",
    day: inDays(-1),
  });
  await home.tool("report_write", { title: "Morning briefing", body: MORNING });
  logRefusal(home.open(), { host: "codex", decision: "ask", rule: "Bash(git push *)", program: "git" });
  logRefusal(home.open(), { host: "claude", decision: "deny", rule: "Read(**/.env)", program: "cat" });
  writeSyncState(home.open(), { completed: new Date().toISOString() });
}
