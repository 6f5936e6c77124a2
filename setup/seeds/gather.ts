/** Turns the picked files into a seed that is safe to hand over. @module */
import { KevinError } from "../../home/error.ts";
import { readText } from "../../home/files.ts";
import { parseMarkdown, withFields } from "../../home/frontmatter.ts";
import { loadRedactor, type Redact } from "../../home/redaction/mod.ts";
import { withoutPrivate } from "../../home/redaction/private.ts";
import { readSecrets } from "../../home/secrets.ts";
import { enabledPacks } from "../../packs/mod.ts";
import type { GovernedHome } from "../../policy/open_home.ts";
import { pathRewriter } from "./machine_paths.ts";
import { isGenuine, type Offered } from "./offer.ts";
import { KEY_NAME, type Seed } from "./seed.ts";

/** A page's sources name the sessions and notes that it was compiled from, which stay behind. */
function withoutSources(text: string, { kind, source }: Offered): string {
  if (kind !== "concepts") return text;
  const { sources } = parseMarkdown(text, source).fields;
  const all = [sources ?? []].flat();
  const portable = all.filter((entry) => /^(?:https?:\/\/|(?:me|seed)$)/.test(String(entry)));
  return portable.length === all.length
    ? text
    : withFields(text, { sources: [...new Set([...portable, "seed"])] }, source);
}

/** Where a file first has something that the redactor would take out. */
async function findSecret(text: string, original: string, source: string, redact: Redact): Promise<string | undefined> {
  const name = await redact(source);
  if (name !== source) return `the name of ${name}`;
  const clean = await redact(text);
  if (clean === text) return undefined;
  const after = clean.split("\n");
  const line = text.split("\n").find((line, at) => line !== after[at]);
  const number = original.split("\n").indexOf(line ?? "") + 1;
  return number > 0 ? `${source}, line ${number}` : source;
}

/** A file's text, or why it is left out. */
function exportable(home: GovernedHome, file: Offered): { text: string } | { reason: string } {
  if (!isGenuine(home, file)) return { reason: "it is a link to something that a seed does not hold" };
  try {
    const text = readText(home, file.source) ?? "";
    return text.includes("\0") ? { reason: "it is not text" } : { text };
  } catch (error) {
    // A skill may come with pictures. Any other file that cannot be read is one that the user should hear about.
    if (!(error instanceof KevinError) || file.kind !== "skills" || file.path.endsWith(".md")) throw error;
    return { reason: "it is not text, or the policy hides it" };
  }
}

/** The seed of these files, and what was changed or left out on the way. Throws when any holds a secret. */
export async function gather(
  home: GovernedHome,
  files: Offered[],
  hasPacks: boolean,
): Promise<{ seed: Seed; notes: string[] }> {
  const redact = await loadRedactor(home, "store");
  const edits: [edit: (text: string, file: Offered) => string, note: string][] = [
    [withoutPrivate, "private text was taken out"],
    [withoutSources, "its sources in this home were taken out"],
    [pathRewriter(home.policy), "this machine's paths were rewritten"],
  ];
  const seed: Seed = { files: new Map(), packs: [], keys: [] };
  const [notes, secrets]: [string[], string[]] = [[], []];
  for (const file of files) {
    const read = exportable(home, file);
    if ("reason" in read) {
      notes.push(`${file.source} was left out: ${read.reason}.`);
      continue;
    }
    // Before paths are rewritten, which could change a stored value beyond recognition.
    const found = await findSecret(withoutPrivate(read.text), read.text, file.source, redact);
    if (found) secrets.push(found);
    seed.files.set(
      file.path,
      edits.reduce((text, [edit, note]) => {
        const edited = edit(text, file);
        if (edited !== text) notes.push(`${file.source}: ${note}.`);
        return edited;
      }, read.text),
    );
  }
  if (secrets.length > 0) {
    throw new KevinError(
      `No seed was written. This looks like a secret, or is text that was forgotten:\n  ${
        secrets.slice(0, 20).join("\n  ")
      }\n` +
        "Remove it, put it inside <private> tags, or leave the file out with --exclude.",
    );
  }
  if (!hasPacks) return { seed, notes };
  const names = [...readSecrets(home).keys()].filter((name) => KEY_NAME.test(name)).sort();
  const redacted = await Promise.all(names.map(redact));
  const keys = names.filter((name, at) => name === redacted[at]);
  return { seed: { ...seed, packs: enabledPacks(home.policy).map(({ name }) => name), keys }, notes };
}
