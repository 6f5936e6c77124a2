/** Checks the model's change to one page, and turns it into changes to files. @module */
import { isDocument, withoutExtension } from "../../home/documents.ts";
import { KevinError } from "../../home/error.ts";
import { isUntrusted } from "../../home/fields.ts";
import { locate, readText } from "../../home/files.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { withoutImports } from "../../home/text.ts";
import { LOADED_BUDGETS, PAGE_BUDGET } from "../budgets.ts";
import { type LinkResolver, linksIn } from "../pages/links.ts";
import { CONCEPT_PAGES, isCompiledPage, MEMORY_HISTORY, USER_PAGES } from "../pages/list.ts";
import {
  dayIn,
  EMPTY_MEMORY_HISTORY,
  lineFingerprint,
  linesNotIn,
  type ParsedPage,
  parsePage,
  replacedFacts,
  rewritePage,
  sourcesOf,
  textField,
  withReplaced,
} from "../pages/page.ts";
import { normalized } from "../raw_names.ts";
import type { FileChange } from "../transaction.ts";
import type { Lease } from "./leases.ts";
import { refuseOlderFacts } from "./newer_facts.ts";
import { changedPage, type PageChange } from "./page_text.ts";
import type { CompileProgress } from "./progress.ts";
import type { PageRecord } from "./records.ts";
import { refuseStaleSummary } from "./stale_summary.ts";

const FIELD_LIMITS = { title: 120, summary: 300 };
const VALID_PATH = /^(?:[^./\p{C}[\]#|^\\:*?"<>][^/\p{C}[\]#|^\\:*?"<>]{0,79}(?:\/|\.md$))+(?<=\.md)$/u;

/**
 * A host loads a file with one of these names as instructions, and follows its `@` imports. On macOS the name's case
 * does not matter.
 */
const INSTRUCTION_FILE = /\/(?:claude(?:\.local)?|agents(?:\.override)?)\.md$/i;

/** What `compile_write` needs to check each change. */
export interface WriteContext {
  home: Home;
  lease: Lease;
  redact: Redact;
  /** Resolves links against the files that will exist after the write. */
  resolve: LinkResolver;
  progress: CompileProgress;
  /** All the changes to pages in the write. */
  pageChanges: PageChange[];
}

/** A checked change to a page. */
export interface PagePlan {
  changes: FileChange[];
  record: PageRecord;
  /** The facts that the change removes from the page's body. */
  replaced: string[];
  /** The lines that it adds there. */
  added: string[];
  /** Whether anything was hidden in the model's text, so that the page is not as the model wrote it. */
  isAltered: boolean;
}

async function checkPath({ home, lease, redact, resolve }: WriteContext, path: string): Promise<void> {
  if (lease.untrusted && !path.startsWith(`${CONCEPT_PAGES}/`)) {
    throw new KevinError(`outside text may be written only under ${CONCEPT_PAGES}/`);
  }
  // A page that the user saved under another extension can be changed too.
  const name = isDocument(path) && resolve(path, "").includes(path) ? `${withoutExtension(path)}.md` : path;
  if (path !== LAYOUT.memory && !(isCompiledPage(path) && VALID_PATH.test(name))) {
    throw new KevinError(`a path is ${USER_PAGES}/<name>.md, ${CONCEPT_PAGES}/<name>.md or ${LAYOUT.memory}`);
  }
  if (INSTRUCTION_FILE.test(name)) {
    throw new KevinError("a host would load a file of that name as instructions. Put `about-` before the name");
  }
  if (await redact(path) !== path) throw new KevinError("its name holds a secret. Choose another");
  if (locate(home, path, "write") !== `${home.root}/${path}`) throw new KevinError("it is a link to another file");
  const sameName = resolve(path, "").find((other) => other !== path);
  if (sameName) throw new KevinError(`${sameName} has the same name. Change that page`);
}

function checkOverwrite(
  { lease }: WriteContext,
  { path, content }: PageChange,
  before: string,
  current: ParsedPage,
): void {
  if (lease.untrusted && !isUntrusted(current.fields)) {
    throw new KevinError("outside text cannot change the user's own page. Write a page of another name");
  }
  if (content === undefined) return;
  const shown = lease.pages.find((page) => page.path === path);
  if (shown?.print === fingerprint(before)) return;
  const why = shown ? "it was edited after this item showed it" : "it exists, and this item did not show it";
  throw new KevinError(`${why}. Read it, and send \`edits\` in place of \`content\``);
}

/** Refuses a page that has no text, is over its budget, or has a new link that leads nowhere. */
export function checkText(
  { resolve }: Pick<WriteContext, "resolve">,
  path: string,
  page: Omit<ParsedPage, "history">,
  current?: ParsedPage,
): void {
  const faults: string[] = [];
  for (const [key, limit] of path === LAYOUT.memory ? [] : Object.entries(FIELD_LIMITS)) {
    const value = textField(page.fields[key] ?? current?.fields[key]);
    const isRequired = !current || page.fields[key] !== undefined;
    if (value !== current?.fields[key] && isRequired && (value === "" || value.length > limit)) {
      faults.push(`its frontmatter needs a \`${key}\` of at most ${limit} characters`);
    }
  }
  if (page.body === "") faults.push("it has no text");
  const budget = LOADED_BUDGETS[path] ?? PAGE_BUDGET;
  if (page.body.length > Math.max(budget, current?.body.length ?? 0)) {
    faults.push(
      `it would have ${page.body.length} characters, over its budget of ${budget}. Move detail to another page`,
    );
  }
  const earlier = new Set(linksIn(current?.body ?? "").map(({ target }) => target));
  const broken = linksIn(page.body).filter(({ target }) => !earlier.has(target) && resolve(target, path).length === 0);
  if (broken.length > 0) {
    faults.push(
      `no page answers to ${broken.map(({ target }) => `[[${target}]]`).join(", ")}. Write it, or drop the link`,
    );
  }
  if (faults.length > 0) throw new KevinError(faults.join("; "));
}

/** The item's sources that have these numbers, or all of them. */
function citedSources({ sources }: Lease, numbers: number[] = []): Lease["sources"] {
  if (numbers.some((number) => !sources[number - 1])) {
    throw new KevinError(`\`sources\` go from 1 to ${sources.length}`);
  }
  return sources.filter((_, index) => numbers.length === 0 || numbers.includes(index + 1));
}

/** The change that keeps the lines which were taken out of the memory index. */
export function memoryHistoryChanges(home: Home, replaced: string[], day: string): FileChange[] {
  if (replaced.length === 0) return [];
  const before = readText(home, MEMORY_HISTORY);
  const text = before ?? EMPTY_MEMORY_HISTORY;
  const page = parsePage(text, MEMORY_HISTORY);
  const after = rewritePage(text, MEMORY_HISTORY, { ...page, history: withReplaced(page.history, replaced, day) });
  return [{ path: MEMORY_HISTORY, before, after }];
}

/** All the text that a change brings. */
function newTextOf({ content = "", edits = [], summary = "" }: PageChange): string {
  return [content, summary, ...edits.map((edit) => edit.new)].join("\n");
}

/** Checks what a change does to the facts that a page has. */
function checkFacts(
  { lease, progress, pageChanges }: WriteContext,
  change: PageChange,
  current: ParsedPage,
  page: Omit<ParsedPage, "history">,
  { replaced, added }: Pick<PagePlan, "replaced" | "added">,
): void {
  const { path, sources = [] } = change;
  const elsewhere = normalized(pageChanges.filter((other) => other.path !== path).map(newTextOf).join("\n"));
  // A fact that moves to another page is not lost.
  const lost = replaced.filter((fact) => !elsewhere.includes(fact));
  const [summary, newSummary] = [current.fields.summary, page.fields.summary ?? current.fields.summary].map(textField);
  const cited = { cited: citedSources(lease, sources), isCitedByName: sources.length > 0 };
  // A summary may be mended for the sake of an older line that goes.
  const overridden = lost.length > 0 ? lost : replacedFacts(summary!, newSummary!);
  refuseOlderFacts({ path, current, replaced: overridden, added, ...cited }, () => progress.recordsOfPage(path));
  if (path === LAYOUT.memory) return;
  refuseStaleSummary(current, page, lost, { isConfirmed: !!change.summary, mustConfirm: !!lease.run });
}

/** Plans one page's change. A `KevinError` says what is wrong with it. */
export async function planPage(context: WriteContext, given: PageChange): Promise<PagePlan> {
  // Some models fill in every field, with an empty value for one that they do not use.
  const change = {
    ...given,
    content: given.content || undefined,
    edits: given.edits?.length ? given.edits : undefined,
  };
  const { home, lease, redact } = context;
  const { path } = change;
  await checkPath(context, path);
  const before = readText(home, path);
  const current = before === undefined ? undefined : parsePage(before, path);
  if (current) checkOverwrite(context, change, before!, current);
  else if (lease.pages.some((page) => page.path === path)) {
    throw new KevinError("it was deleted after this item showed it. Leave it out");
  }
  const page = await changedPage(change, current, redact);
  const isIndex = path === LAYOUT.memory;
  if (isIndex) page.body = withoutImports(page.body);
  checkText(context, path, page, current);
  // The heading separates the frontmatter from the first facts. Without it, when two clones both create the page, git
  // merges those two parts as one hunk.
  if (!isIndex && !current && !page.body.startsWith("# ")) page.body = `# ${page.fields.title}\n\n${page.body}`;

  const cited = citedSources(lease, change.sources);
  const day = cited.map(({ day }) => day).sort().at(-1)!;
  const replaced = await Promise.all(
    replacedFacts(await redact(current?.body ?? ""), await redact(page.body)).map(redact),
  );
  const fullText = ({ fields, body }: Omit<ParsedPage, "history">): string =>
    [fields.title, fields.summary, body].map(textField).join("\n");
  const lines = linesNotIn(fullText(page), current ? fullText(current) : "").map(lineFingerprint);
  const since = cited.map(({ since = "" }) => since).sort()[0];
  const record = { path, created: !current, from: cited.map(({ key }) => key), lines, since };
  const [added, sent] = [linesNotIn(page.body, current?.body ?? ""), newTextOf(change)];
  const plan = { record, replaced, added, isAltered: await redact(sent) !== sent };
  if (current) checkFacts(context, change, current, page, plan);
  const history = current?.history ?? [];
  if (isIndex) {
    const after = rewritePage(before ?? "", path, { fields: {}, body: page.body, history });
    return { changes: [{ path, before, after }, ...memoryHistoryChanges(home, replaced, day)], ...plan };
  }
  const fields = {
    ...page.fields,
    updated: [day, dayIn(current?.fields.updated) ?? day].sort().at(-1),
    ...lease.untrusted && { untrusted: true },
    sources: [...new Set([...current ? sourcesOf(current) : [], ...cited.map(({ path }) => path)])],
  };
  const after = rewritePage(before ?? "", path, {
    fields,
    body: page.body,
    history: withReplaced(history, replaced, day),
  });
  return { changes: [{ path, before, after }], ...plan };
}
