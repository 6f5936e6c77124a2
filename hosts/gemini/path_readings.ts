import { resolve } from "path";

/**
 * Each file that Gemini may take a path for. It drops NULs and a leading `@`, resolves
 * `..` before any link, and decodes `%` escapes at several points.
 */
export function readingsOf(path: string, cwd: string): string[] {
  const plain = path.replaceAll("\0", "");
  const readings = new Set([plain.replace(/^@[/\\]*(?=.)/, ""), plain].map((one) => resolve(cwd, one)));
  for (const reading of readings) {
    try {
      readings.add(resolve(decodeURIComponent(reading)));
    } catch {
      // Gemini too leaves a path as it is if its escapes are not valid.
    }
  }
  return [...readings];
}
