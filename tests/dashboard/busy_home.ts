/** A made-up home in daily use, for the dashboard's tests and its screenshot. @module */
import { writeSyncState } from "../../home/sync_state.ts";
import { logRefusal } from "../../policy/guard/refusal_log.ts";
import type { ScratchHome } from "../support/home.ts";
import { inDays, writeSession, writeTask } from "../tasks/sample.ts";

const TASKS: [project: string, id: string, title: string, fields: object][] = [
  ["billing-api", "ba-014", "Stop double charges when a webhook is retried", {
    priority: "P0",
    status: "active",
    due: inDays(-1),
    labels: "[bug]",
  }],
  ["household", "ho-006", "Send the meter readings", { due: inDays(-3) }],
  ["conference-talk", "ct-003", "Submit the abstract", { priority: "P1", due: inDays(0) }],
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

/** Fills a home whose time zone is UTC. */
export async function makeBusy(home: ScratchHome): Promise<void> {
  for (const [project, id, title, fields] of TASKS) writeTask(home, project, id, { title, ...fields });
  for (let day = 0; day < 30; day++) {
    const count = day % 7 === 4 || day % 7 === 5 ? day % 2 : 2 + day * 7 % 5;
    for (let n = 0; n < count; n++) {
      writeSession(
        home,
        (n + day) % 3 === 2 ? "codex" : "claude",
        `${inDays(-day)}T0${n}:00:00+00:00`,
        "Look at the queue",
        "It is drained.",
      );
    }
  }
  const pages = [
    ["webhook-retries", "Webhook retries", "Deliveries can repeat for three days"],
    ["talk-outline", "Talk outline", "Three failures, and what each one taught"],
    ["raised-beds", "Raised beds", "What grew where, and the spring plan"],
  ];
  for (const [age, [name, title, summary]] of pages.entries()) {
    home.write(
      `knowledge/concepts/${name}.md`,
      `---\ntitle: ${title}\nsummary: ${summary}\nupdated: ${inDays(-age * 2)}\n---\n${summary}.\n`,
    );
  }
  await home.tool("report_write", { title: "Weekly review", body: "Billing moved; the talk stalled", day: inDays(-4) });
  await home.tool("report_write", {
    title: "Evening briefing",
    body: "Found why retries charge twice",
    day: inDays(-1),
  });
  await home.tool("report_write", { title: "Morning briefing", body: "Fix the double charge, then the abstract" });
  logRefusal(home.open(), { host: "codex", decision: "ask", rule: "Bash(git push *)", program: "git" });
  logRefusal(home.open(), { host: "claude", decision: "deny", rule: "Read(**/.env)", program: "cat" });
  writeSyncState(home.open(), { completed: new Date().toISOString() });
}
