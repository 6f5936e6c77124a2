/** A subagent's row in the agent panel. Setting `subagentStatusLine` instead would warn at each launch. @module */
import type { AgentInfo, On } from "claude-code";

function withoutControls(text: string): string {
  return text.replace(/[\s\p{Cc}\u202A-\u202E\u2066-\u2069]+/gu, " ").trim();
}

function rowLabel(agent: AgentInfo): string {
  const { model, effort, tokenCount, contextWindowSize, cost } = agent;
  return [
    agent.label,
    model && model.replace(/^claude-/, "") + (effort ? ` (${effort})` : ""),
    contextWindowSize && `${Math.round(100 * tokenCount / contextWindowSize)}% context`,
    cost?.usd && `$${cost.usd.toFixed(2)}`,
  ].filter((part) => part).map((part) => withoutControls(String(part))).join(" · ");
}

/** Adds each subagent's model, context use and cost to the label of its row. */
export function showAgentRows(on: On): void {
  on(
    "ui.render",
    { component: "AgentRow" },
    (_, e, next) => next({ ...e, props: { ...e.props, label: rowLabel(e.props) } }),
  );
}
