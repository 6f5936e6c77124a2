/** Turns the picked files into a seed that is safe to hand over. @module */
import { basename } from "path";
import { realPath } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { readText } from "../../home/files.ts";
import { parseMarkdown, withFields } from "../../home/frontmatter.ts";
import { loadRedactor, type Redact } from "../../home/redaction/mod.ts";
import { withoutPrivate } from "../../home/redaction/private.ts";
import { readSecrets } from "../../home/secrets.ts";
import { enabledPacks } from "../../packs/mod.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import type { Policy } from "../../policy/policy.ts";
import { type ExportableFile, isRealPathSameKind } from "./exportable_files.ts";
import { KEY_NAME, type Seed } from "./seed.ts";

const [BEFORE, AFTER] = [String.raw`(?:file://|(?<![\w.~/-]))`, String.raw`(?![\p{L}\p{N}_-]|\.\w)`];
const ANY_USER = String.raw`(?:/home|/Users|[A-Z]:[\\/]+Users)[\\/]+[\p{L}\p{N}_-]+(?:\.[\p{L}\p{N}_-]+)*`;

/** Makes a function that rewrites this machine's paths: the home as `.`, and anyone's home directory as `~`. */
function pathRewriter({ home, userHome, extraDirectories }: Policy): (text: string) => string {
  const outside = extraDirectories.filter((folder) => !folder.startsWith(`${userHome}/`));
  const places: [path: string, standIn: string][] = [
    [home, "."],
    ...[userHome, realPath(userHome)].map((path): [string, string] => [path, "~"]),
    ...outside.map((folder): [string, string] => [folder, `<${basename(folder)}>`]),
  ];
  const patterns = places.filter(([path]) => path !== "/").sort(([a], [b]) => b.length - a.length)
    .flatMap(([path, standIn]) => [path, encodeURI(path)].map((written) => [RegExp.escape(written), standIn] as const));
  const rewrites = [...patterns, [ANY_USER, "~"] as const]
    .map(([pattern, standIn]) => [new RegExp(BEFORE + pattern + AFTER, "gu"), standIn] as const);
  return (text) => rewrites.reduce((text, [pattern, standIn]) => text.replace(pattern, () => standIn), text);
}

/** Replaces a page's sources that name this home's sessions and notes, which are not exported, with `seed`. */
function withoutSources(text: string, { kind, source }: ExportableFile): string {
  if (kind !== "concepts") return text;
  const { sources } = parseMarkdown(text, source).fields;
  const all = [sources ?? []].flat();
  const portable = all.filter((entry) => /^(?:https?:\/\/|(?:me|seed)$)/.test(String(entry)));
  return portable.length === all.length
    ? text
    : withFields(text, { sources: [...new Set([...portable, "seed"])] }, source);
}

/** Describes where a file's first secret is, without showing it. Returns `undefined` when there is none. */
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
function readForExport(home: HomeWithPolicy, file: ExportableFile): { text: string } | { reason: string } {
  if (!isRealPathSameKind(home, file)) return { reason: "it is a link to something that a seed does not hold" };
  try {
    const text = readText(home, file.source) ?? "";
    return text.includes("\0") ? { reason: "it is not text" } : { text };
  } catch (error) {
    // A skill may include images, which are skipped. Any other unreadable file stops the export.
    if (!(error instanceof KevinError) || file.kind !== "skills" || file.path.endsWith(".md")) throw error;
    return { reason: "it is not text, or the policy hides it" };
  }
}

/** Builds a seed from these files, with notes on what was changed or left out. Throws if any file holds a secret. */
export async function buildSeed(
  home: HomeWithPolicy,
  files: ExportableFile[],
  hasPacks: boolean,
): Promise<{ seed: Seed; notes: string[] }> {
  const redact = await loadRedactor(home, "store");
  const edits: [edit: (text: string, file: ExportableFile) => string, note: string][] = [
    [withoutPrivate, "private text was taken out"],
    [withoutSources, "its sources in this home were taken out"],
    [pathRewriter(home.policy), "this machine's paths were rewritten"],
  ];
  const seed: Seed = { files: new Map(), packs: [], keys: [] };
  const [notes, secrets]: [string[], string[]] = [[], []];
  for (const file of files) {
    const read = readForExport(home, file);
    if ("reason" in read) {
      notes.push(`${file.source} was left out: ${read.reason}.`);
      continue;
    }
    // This check comes before paths are rewritten, because a secret that holds a path would no longer match.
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
