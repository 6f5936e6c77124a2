/** Checks the model's change to one page, and turns it into changes to files. @module */
import { KevinError } from "../../home/error.ts";
import { locate, readText } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { LOADED_BUDGETS, PAGE_BUDGET } from "../budgets.ts";
import type { Lease } from "./leases.ts";
import type { PageRecord } from "./records.ts";
import { linksIn, type Resolve } from "../pages/links.ts";
import { isUntrusted } from "../notes/notes.ts";
import {
  dayIn,
  linePrint,
  linesNotIn,
  type Page,
  parsePage,
  replacedFacts,
  rewritePage,
  sourcesOf,
  textField,
  withReplaced,
} from "../pages/page.ts";
import { CONCEPT_PAGES, isCompiledPage, MEMORY_HISTORY, USER_PAGES } from "../pages/list.ts";
import type { Change } from "../transaction.ts";
import { LAYOUT } from "../../home/layout.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import { withoutImports } from "../../home/text.ts";
import { changedPage, type PageChange } from "./page_text.ts";

const FIELD_LIMITS = { title: 120, summary: 300 };
const NAME = /^(?:[^./\p{C}[\]#|^\\:*?"<>][^/\p{C}[\]#|^\\:*?"<>]{0,79}(?:\/|\.md$))+(?<=\.md)$/u;

/** A host loads a file of such a name as instructions, with its `@` imports, and on macOS in any case. */
const INSTRUCTIONS = /\/(?:claude(?:\.local)?|agents(?:\.override)?)\.md$/i;

/** What a write knows while it checks each change. */
export interface Writing {
  home: Home;
  lease: Lease;
  redact: Redact;
  /** Resolves links among the files that there will be. */
  resolve: Resolve;
}

/** A checked change to a page. */
export interface PagePlan {
  changes: Change[];
  record: PageRecord;
  /** The facts that it pushes out. */
  replaced: string[];
}

async function checkPath({ home, lease, redact, resolve }: Writing, path: string): Promise<void> {
  if (lease.untrusted && !path.startsWith(`${CONCEPT_PAGES}/`)) {
    throw new KevinError(`outside text may be written only under ${CONCEPT_PAGES}/`);
  }
  if (path !== LAYOUT.memory && !(isCompiledPage(path) && NAME.test(path))) {
    throw new KevinError(`a path is ${USER_PAGES}/<name>.md, ${CONCEPT_PAGES}/<name>.md or ${LAYOUT.memory}`);
  }
  if (INSTRUCTIONS.test(path)) {
    throw new KevinError("a host would load a file of that name as instructions. Put `about-` before the name");
  }
  if (await redact(path) !== path) throw new KevinError("its name holds a secret. Choose another");
  if (locate(home, path, "write") !== `${home.root}/${path}`) throw new KevinError("it is a link to another file");
  const twin = resolve(path, "").find((other) => other !== path);
  if (twin) throw new KevinError(`${twin} has the same name. Change that page`);
}

function checkOverwrite({ lease }: Writing, { path, content }: PageChange, before: string, current: Page): void {
  if (lease.untrusted && !isUntrusted(current.fields)) {
    throw new KevinError("outside text cannot change the user's own page. Write a page of another name");
  }
  if (content === undefined) return;
  const shown = lease.pages.find((page) => page.path === path);
  if (shown?.print === fingerprint(before)) return;
  const why = shown ? "it was edited after this item showed it" : "it exists, and this item did not show it";
  throw new KevinError(`${why}. Read it, and send \`edits\` in place of \`content\``);
}

function checkText({ resolve }: Writing, path: string, page: Omit<Page, "history">, current?: Page): void {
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

function memoryHistory(home: Home, replaced: string[], day: string): Change[] {
  if (replaced.length === 0) return [];
  const before = readText(home, MEMORY_HISTORY);
  const text = before ?? "# Earlier lines of the memory index\n";
  const page = parsePage(text, MEMORY_HISTORY);
  const after = rewritePage(text, MEMORY_HISTORY, { ...page, history: withReplaced(page.history, replaced, day) });
  return [{ path: MEMORY_HISTORY, before, after }];
}

/** Plans one page's change. A `KevinError` says what is wrong with it. */
export async function planPage(writing: Writing, given: PageChange): Promise<PagePlan> {
  // Some models fill in every field, with an empty value for one that they do not use.
  const change = {
    ...given,
    content: given.content || undefined,
    edits: given.edits?.length ? given.edits : undefined,
  };
  const { home, lease, redact } = writing;
  const { path } = change;
  await checkPath(writing, path);
  const before = readText(home, path);
  const current = before === undefined ? undefined : parsePage(before, path);
  if (current) checkOverwrite(writing, change, before!, current);
  else if (lease.pages.some((page) => page.path === path)) {
    throw new KevinError("it was deleted after this item showed it. Leave it out");
  }
  const page = await changedPage(change, current, redact);
  const isIndex = path === LAYOUT.memory;
  if (isIndex) page.body = withoutImports(page.body);
  checkText(writing, path, page, current);
  // Besides naming the page, a heading keeps git from merging two clones' frontmatter and first facts as one change.
  if (!isIndex && !current && !page.body.startsWith("# ")) page.body = `# ${page.fields.title}\n\n${page.body}`;

  const cited = citedSources(lease, change.sources);
  const day = cited.map(({ day }) => day).sort().at(-1)!;
  const replaced = await Promise.all(
    replacedFacts(await redact(current?.body ?? ""), await redact(page.body)).map(redact),
  );
  const described = ({ fields, body }: Omit<Page, "history">): string =>
    [fields.title, fields.summary, body].map(textField).join("\n");
  const lines = linesNotIn(described(page), current ? described(current) : "").map(linePrint);
  const record = { path, created: !current, from: cited.map(({ key }) => key), lines };
  const history = current?.history ?? [];
  if (isIndex) {
    const after = rewritePage(before ?? "", path, { fields: {}, body: page.body, history });
    return { changes: [{ path, before, after }, ...memoryHistory(home, replaced, day)], record, replaced };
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
  return { changes: [{ path, before, after }], record, replaced };
}
