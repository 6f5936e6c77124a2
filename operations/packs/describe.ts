import type { PackStatus } from "./status.ts";

/** A pack's state, for people. */
export function describePack({ name, summary, enabled, tools, keys, reach, settings }: PackStatus): string {
  const byRule = Map.groupBy(Object.keys(tools), (tool) => tools[tool]!);
  const rows: [string, string[]][] = [
    ...byRule,
    ["keys", keys.map(({ name, stored }) => stored === false ? `${name} (not set)` : name)],
    ["hosts", reach.network],
    ["runs", reach.programs],
    ["writes", reach.write],
    ["set", Object.entries(settings).map(([name, value]) => `${name}=${value}`)],
  ];
  return [
    `${name} (${enabled ? "on" : "off"}): ${summary}`,
    ...rows.filter(([, items]) => items.length > 0).map(([label, items]) => `  ${label.padEnd(8)}${items.join(", ")}`),
  ].join("\n");
}
