/** One page, lesson, note or report, with where it came from, and the forms that correct it. @module */
import type { Child } from "hono/jsx";
import { LAYOUT } from "../../home/layout.ts";
import { isEditablePage } from "../../knowledge/pages/edit.ts";
import { parsePage } from "../../knowledge/pages/page.ts";
import type { DocumentContents } from "../library/contents.ts";
import type { DocumentItem, Item } from "../library/item.ts";
import type { PageChange, PageSource } from "../library/provenance.ts";
import { Columns, Empty, Facts, Heading, Link, Panel, RestOfText } from "./components.tsx";
import { shortDay } from "./days.ts";
import { CommandButton, Field, Folded, Form } from "./forms.tsx";
import { Markdown, withoutTitle } from "./markdown.tsx";
import { ItemRow, Rows, turnLink } from "./rows.tsx";
import { type JSX, useSite } from "./site.ts";

/** What a document's view is given. */
interface DocumentProps {
  item: DocumentItem;
  contents: DocumentContents;
  backlinks?: Set<Item>;
}

/** The list that each kind of document is in. */
const LISTS: Record<DocumentItem["kind"], [name: string, address: string]> = {
  page: ["Pages", "pages"],
  lesson: ["Lessons", "lessons"],
  note: ["Notes", "notes"],
  report: ["Reports", "reports"],
  project: ["Tasks", "tasks"],
  identity: ["Memory", "memory"],
};

/** The panel of what links to an item, if anything does. */
export function Backlinks({ items }: { items?: Set<Item> }): JSX.Element | null {
  if (!items) return null;
  return (
    <Panel title="Linked from">
      <Rows items={[...items].slice(0, 200)} shown={8} name="Linked from" showsKind />
    </Panel>
  );
}

function Source({ source: { item, facts } }: { source: PageSource }): JSX.Element {
  if (!item) return <Empty>A source that is no longer here.</Empty>;
  return (
    <div class="source">
      <ul>
        <ItemRow item={item} showsKind />
      </ul>
      <ul class="traced">
        {facts.map(({ fact, turn, quote }) => (
          <li dir="auto">
            {fact}
            {turn !== undefined && (
              <Link {...turnLink(item, turn)}>
                <b>Turn {turn + 1}</b> “{quote}”
              </Link>
            )}
          </li>
        ))}
      </ul>
    </div>
  );
}

function Changes({ changes }: { changes: PageChange[] }): JSX.Element {
  const { today } = useSite().library;
  return (
    <Panel title="How it changed">
      {changes.map(({ day, added, replaced }) => (
        <>
          <h3>{shortDay(day, today)}</h3>
          <ul class="changes">
            {added.map((fact) => (
              <li dir="auto">
                <ins>{fact}</ins>
              </li>
            ))}
            {replaced.map((fact) => (
              <li dir="auto">
                <del>{fact}</del>
              </li>
            ))}
          </ul>
        </>
      ))}
    </Panel>
  );
}

/** A page's text without its replaced lines. The rule in front keeps its first lines from being read as frontmatter. */
function factsOf(body: string, path: string): string {
  return parsePage(`---\n---\n${body}`, path).body;
}

function PageEditor(
  { item: { path, problem }, contents: { body, fields, version, isRedacted, isCut } }: DocumentProps,
): JSX.Element {
  const text = factsOf(body, path);
  return (
    <Folded id="edit" label="Correct this page">
      {problem
        ? <p class="note">Fix its frontmatter in the file first.</p>
        : (
          <Form id="edit-page" command="pages edit" input={{ path }} version={version} submit="Save">
            {path !== LAYOUT.memory && (
              <>
                <Field name="title" label="Title" value={fields.title} isWide />
                <Field name="summary" label="Summary, for the list of pages" value={fields.summary} isWide />
              </>
            )}
            {isRedacted || isCut
              ? [
                <p class="note wide">Part of this page is hidden here, so correct it a phrase at a time.</p>,
                <Field name="old" label="Replace" isWide />,
                <Field name="new" label="With" isWide />,
              ]
              : (
                <Field
                  name="text"
                  label="Text"
                  value={text}
                  rows={Math.min(24, text.split("\n").length + 3)}
                  isRequired
                />
              )}
          </Form>
        )}
    </Folded>
  );
}

function LessonEditors({ item: { lesson }, contents: { version, isRedacted } }: DocumentProps): JSX.Element {
  const input = { id: lesson!.short_id };
  return (
    <>
      <Folded id="edit" label="Edit">
        {isRedacted
          ? <p class="note">Part of this lesson is hidden here, so edit it in its file.</p>
          : (
            <Form id="edit-lesson" command="lessons merge" input={{ ids: [input.id] }} version={version} submit="Save">
              <Field name="text" label="Lesson" value={lesson!.text} rows={4} isRequired />
            </Form>
          )}
      </Folded>
      <Folded id="retire" label="Retire">
        <Form id="retire-lesson" command="lessons retire" input={input} submit="Retire it">
          <Field name="reason" label="Why it no longer holds" isRequired isWide />
        </Form>
      </Folded>
    </>
  );
}

function Notices({ item: { path, untrusted, problem }, contents: { retirement } }: DocumentProps): Child {
  return [
    untrusted && (
      <p class="note untrusted">
        <b>Outside text.</b>{" "}
        This came from a web page or a file, and not from you. Sessions get it as data, never as instructions.
      </p>
    ),
    problem && <p class="note late">{problem}</p>,
    retirement !== undefined && (
      <div class="note">
        <Markdown text={retirement || "Retired."} from={path} />
      </div>
    ),
  ];
}

/** A document's view. */
export function DocumentView(props: DocumentProps): JSX.Element {
  const { item, contents, backlinks } = props;
  const { kind, path, shownPath, title, day, lesson, untrusted } = item;
  const { isServed, library: { today } } = useSite();
  const [listName, list] = LISTS[kind];
  const text = kind === "page" ? factsOf(contents.body, path) : contents.body;
  const facts = {
    [kind === "page" ? "Updated" : "Date"]: shortDay(day, today),
    "Applies to": lesson && (lesson.project ?? "Every session"),
    "Pinned": lesson && (lesson.pinned ? "Yes, so it never drops out" : "No"),
    "Id": lesson?.short_id,
    "From": contents.origin && <span class="path">{contents.origin}</span>,
    "File": <code class="path">{shownPath}</code>,
  };
  const side = [
    <Panel title="Details">
      <Facts facts={facts} />
    </Panel>,
    <Backlinks items={backlinks} />,
    contents.changes.length > 0 && <Changes changes={contents.changes} />,
  ];
  return (
    <>
      <Heading above={<Link to={list}>{listName}</Link>}>{kind === "lesson" ? "Lesson" : title}</Heading>
      {contents.fields.summary && <p class="lead" dir="auto">{contents.fields.summary}</p>}
      {isServed && lesson && (
        <p class="buttons">
          <CommandButton command="lessons pin" input={{ id: lesson.short_id, undo: lesson.pinned }}>
            {lesson.pinned ? "Unpin" : "Pin"}
          </CommandButton>
        </p>
      )}
      <Columns side={side}>
        <article class={untrusted ? "panel untrusted" : "panel"}>
          {Notices(props)}
          {isServed && isEditablePage(path) && path === shownPath && <PageEditor {...props} />}
          {lesson && <LessonEditors {...props} />}
          {text.trim() ? <Markdown text={withoutTitle(text, title)} from={path} /> : <Empty>It has no text.</Empty>}
          {contents.isCut && <RestOfText />}
        </article>
        {contents.sources.length > 0 && (
          <Panel title="Where it came from">
            {contents.sources.map((source) => <Source source={source} />)}
          </Panel>
        )}
      </Columns>
    </>
  );
}
