/** A subagent's row in the agent panel. The setting `subagentStatusLine` would do too, with a warning at each launch. @module */
import type { AgentInfo, On } from "claude-code";

function plain(text: string): string {
  return text.replace(/[\s\p{Cc}\u202A-\u202E\u2066-\u2069]+/gu, " ").trim();
}

function row(agent: AgentInfo): string {
  const { model, effort, tokenCount, contextWindowSize, cost } = agent;
  return [
    agent.label,
    model && model.replace(/^claude-/, "") + (effort ? ` (${effort})` : ""),
    contextWindowSize && `${Math.round(100 * tokenCount / contextWindowSize)}% context`,
    cost?.usd && `$${cost.usd.toFixed(2)}`,
  ].filter((part) => part).map((part) => plain(String(part))).join(" · ");
}

/** Adds each subagent's model, context and cost to what its row says of its work. */
export function showAgentRows(on: On): void {
  on(
    "ui.render",
    { component: "AgentRow" },
    (_, e, next) => next({ ...e, props: { ...e.props, label: row(e.props) } }),
  );
}
