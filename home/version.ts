import config from "../deno.json" with { type: "json" };

/** This Kevin's version. */
export const VERSION: string = config.version;

/** Negative when version `a` is older than `b`, positive when newer, zero when they are the same. */
export function compareVersions(a: string, b: string): number {
  const [left, right] = [a, b].map((version) => version.split(".", 3).map((part) => parseInt(part) || 0));
  return [0, 1, 2].map((index) => (left![index] ?? 0) - (right![index] ?? 0)).find((step) => step !== 0) ?? 0;
}
