import { readIfText } from "../../home/derived_files.ts";
import { documentName } from "../../home/documents.ts";
import { isUntrusted, isYes, keyFor, valuesOf } from "../../home/fields.ts";
import { fileInfo } from "../../home/files.ts";
import { parseLeniently } from "../../home/frontmatter.ts";
import type { Home } from "../../home/home.ts";
import { timeZone } from "../../home/identity.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { clip, oneLine } from "../../home/text.ts";
import { dayAt } from "../../home/time.ts";
import { redactPath } from "../../tasks/redact.ts";
import { linkKey, linksIn } from "./links.ts";
import type { PageEntry } from "./list.ts";
import { repairMergedPage } from "./merge_repair.ts";
import { dayIn, textField } from "./page.ts";

const ALLERGY = /all?[eé]rg|аллерг|过敏|過敏|アレルギ|알레르기|حساسية/i;
const HEALTH = new RegExp(
  `${ALLERGY.source}|intoleran|m[eé]di[ck]a|\\bdiet|diabet|asthma|epilep|c[eo]+liac|disabilit|emergency`,
  "i",
);

/**
 * Returns a function that gives the redacted entry of any markdown file, even one with missing or broken frontmatter.
 */
export async function pageDescriber(home: Home): Promise<(path: string) => Promise<PageEntry>> {
  const [redact, zone] = [await loadRedactor(home, "show"), timeZone(home)];
  return async (path) => {
    const { fields, body } = parseLeniently(repairMergedPage(readIfText(home, path) ?? ""), path);
    const saved = fileInfo(home, path)?.mtime?.getTime() ?? 0;
    const heading = (text: string): string => /^# +(.+)/m.exec(text)?.[1] ?? "";
    const given = textField(fields.title);
    const title = await redact(given || heading(await redact(body)));
    const shownPath = await redactPath(path, given || heading(body), title, redact);
    return {
      path: shownPath,
      title: clip(oneLine(title || documentName(shownPath)), 120),
      summary: clip(oneLine(await redact(textField(fields.summary))), 200),
      updated: dayIn(fields.updated) ?? dayIn(fields.created) ??
        dayAt(saved, zone),
      untrusted: isUntrusted(fields),
      isEssential: isYes(fields[keyFor(fields, "pinned")]) || ALLERGY.test(`${path} ${title}`),
      mentionsHealth: HEALTH.test(`${path} ${title} ${fields.summary} ${body}`),
      sources: valuesOf(fields.sources).length,
      links: [...new Set(linksIn(body).map(({ target }) => linkKey(target)))],
    };
  };
}
